import { operations } from '../support/catalog';
import { step } from '../support/steps';
import { day, at, utc, open, leave } from './diary';

describe('an availability period', () => {
	const create = (additionalFields) => step('availabilityPeriod.create', { additionalFields });
	const endOf = (later) => `${day(later)}T22:59:59Z`;

	it.each(['create', 'update', 'delete'])('says on %s that its id must be kept', (operation) => {
		const { fields } = operations.find(({ name }) => name === `availabilityPeriod.${operation}`);
		const notices = fields.filter(({ type }) => type === 'notice');

		expect(notices).toMatchObject([{ displayName: expect.stringContaining('Keep the ID') }]);
	});

	it.each([
		['picked days', leave(at('00:00', -1), at('00:00', 3)), utc('23:00', -2), endOf(3)],
		['one day', leave(day(), day()), utc('23:00', -1), endOf(0)],
		[
			'one day in another zone',
			leave(`${day()}T00:00:00-04:00`, `${day()}T00:00:00-04:00`),
			utc('23:00', -1),
			endOf(0),
		],
		['leave from an afternoon', leave(at('13:00'), day(3)), utc('12:00'), endOf(3)],
		[
			'work until midnight',
			leave(at('18:00'), at('00:00', 1), 'availability'),
			utc('17:00'),
			utc('23:00'),
		],
	])('covers %s', async (_, fields, start_time, end_time) => {
		const { run } = await open();
		expect((await run(create(fields))).json).toMatchObject([{ start_time, end_time }]);
	});

	it('repeats every second week by choice, and never every two seconds', async () => {
		const { run } = await open();
		const every = (recurringIntervalInSeconds) => {
			const times = {
				recurringStartDate: day(),
				recurringStartTime: '09:00',
				recurringEndTime: '5pm',
			};
			const rule = { recurringStrategy: 'simple', recurringIntervalInSeconds, ...times };
			return run(create({ ...leave('', '', 'availability'), recurrence: { rule } }));
		};
		for (const choice of [1_209_600, '={{ "every second week" }}']) {
			expect((await every(choice)).json).toMatchObject([
				{ recurring_interval_in_seconds: 1_209_600 },
			]);
		}
		expect((await every('={{ 2 }}')).error.description).toContain('Every Second Week');
	});
});
