import { operations } from '../support/catalog';
import { byId, rowsOf, step } from '../support/steps';
import { day, at, utc, open, leave, ROOM, SKIP } from './diary';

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

describe('a period that the agenda already shows', () => {
	const create = (additionalFields, options = {}) =>
		step('availabilityPeriod.create', { additionalFields, options });
	const weekly = (rule = {}, fields = {}) => ({
		...leave('', ''),
		...fields,
		recurrence: {
			rule: {
				recurringStartDate: day(),
				recurringStartTime: '12:00',
				recurringEndTime: '13:00',
				...rule,
			},
		},
	});
	const week = leave(day(), day(6));

	it.each([
		['a week of leave', week],
		['three months of leave', leave(day(), day(90))],
		['an evening of work', leave(at('18:00'), at('20:00'), 'availability')],
		['a weekly break', weekly()],
		['a monthly break', weekly({ recurringStrategy: 'advanced', recurringNthDayInMonth: 2 })],
		['a break with a gap', weekly({ recurringEndDate: day(70) }, { recurringDatesToSkip: day(7) })],
	])('is not created twice: %s', async (_, fields) => {
		const { run, writes } = await open();
		const [first, second] = await Promise.all([
			run(create(fields), { rows: rowsOf(2) }),
			run(create(fields)),
		]);

		expect([...first.json, ...second.json].map(({ was_created }) => was_created).sort()).toEqual([
			false,
			false,
			true,
		]);
		expect(writes()).toHaveLength(1);
		expect((await run(create(fields, { dryRun: true }))).json).toMatchObject([
			{ dry_run: true, was_created: false },
		]);
		expect((await run(create(fields, SKIP))).json).toMatchObject([{ was_created: true }]);
	});

	it.each([
		['is longer', week, leave(day(), day(7))],
		['lies within it', week, leave(day(1), day(2))],
		['is of the other type', week, { ...week, availabilityType: 'availability' }],
		['has a room', week, { ...week, roomId: byId(ROOM) }],
		['is switched off', week, { ...week, isActive: false }],
		['goes on for longer', weekly({ recurringEndDate: day(70) }), weekly()],
		['repeats more often', weekly({ recurringIntervalInSeconds: 1_209_600 }), weekly()],
	])('is no reason to leave out one that %s', async (_, first, second) => {
		const { run } = await open();
		await run(create(first));

		expect((await run(create(second))).json).toMatchObject([{ was_created: true }]);
	});
});
