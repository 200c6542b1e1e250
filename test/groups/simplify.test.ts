import { SEED } from '../../sandbox/clinic';
import { CASES } from '../shared/triggers/cases';
import { useTriggers } from '../shared/triggers/useTriggers';
import { operations } from '../support/catalog';
import { byId, step } from '../support/steps';
import { useClinic } from '../support/useClinic';

const MOBILE = { mobile: '07700900555', mobile_country_dial_code: 'GB' };
const LANDLINE = { phone: '02079460555', phone_country_dial_code: 'GB' };
const BOTH = { phone_number: '+447700900555', mobile: '+447700900555', phone: '+442079460555' };

describe.each([
	['patient', 'addPatient', 'patientCreated'],
	['lead', 'addLead', 'leadCreated'],
])('a simplified %s', (resource, add, event) => {
	it.each([
		['both numbers', { ...MOBILE, ...LANDLINE }, BOTH],
		[
			'a landline alone',
			{ mobile: null, ...LANDLINE },
			{ ...BOTH, phone_number: BOTH.phone, mobile: null },
		],
		[
			'a number that cannot be dialled, as it is',
			{ ...MOBILE, phone: 'ext 12' },
			{ ...BOTH, phone: 'ext 12' },
		],
	])('shows %s', async (_, held, shown) => {
		const { clinic, run } = await useClinic();
		const { id } = clinic.act[add](held);
		const { json } = await run(step(`${resource}.get`, { [`${resource}Id`]: byId(id) }));

		expect(json).toMatchObject([shown]);
		expect(json[0]).not.toHaveProperty('object');
	});

	it('shows both numbers in an event', async () => {
		const { act, start, minutes } = await useTriggers();
		const trigger = await start(event);
		act[add]({ ...MOBILE, ...LANDLINE });
		await minutes(1, trigger);

		expect(trigger.items).toMatchObject([BOTH]);
	});
});

describe('created_at', () => {
	const created_at = '2026-03-02T09:00:00Z';

	it('is kept by every Simplify, but for an agenda, whose bookings have it', () => {
		const record = { id: SEED.patients.sian, created_at };
		const simplified = operations
			.filter(({ endpoint }) => endpoint.simplify)
			.map(({ name, endpoint }) => ({
				name,
				json: endpoint.simplify({ ...record, booking: record }),
			}));
		const lacking = simplified.filter(({ json }) => json.created_at !== created_at);

		expect(simplified.length).toBeGreaterThan(25);
		expect(lacking).toMatchObject([{ name: 'agenda.getAll', json: { booking: { created_at } } }]);
	});

	const events = Object.keys(CASES).filter((event) => !CASES[event].isRemoval);

	it.each(events)('is in the item of %s', async (event) => {
		const { clinic, start, prepare, minutes } = await useTriggers();
		const { happen, table, polls = 1 } = CASES[event];
		const id = prepare(event);
		const trigger = await start(event);
		await minutes(1, trigger);
		happen(clinic, id);
		await minutes(polls, trigger);

		expect(trigger.items).toMatchObject([{ created_at: clinic.data[table].get(id).created_at }]);
	});
});
