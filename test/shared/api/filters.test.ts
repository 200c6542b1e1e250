import { apiKey, childrenOf } from '../../../nodes/shared/fields/field';
import { API } from '../../../nodes/shared/model/api';
import { agreesWith } from '../../../nodes/shared/model/filters';
import { SEED } from '../../../sandbox/clinic';
import { operations } from '../../support/catalog';
import { byId, rowsOf, step } from '../../support/steps';
import { useClinic } from '../../support/useClinic';

const ids = (records) => records.map(({ id }) => id).sort();
const { okafor, lindqvist } = SEED.clinicians;
const [MINE, OTHER] = [SEED.patients.sian, SEED.patients.wei];
const NINE = '2040-07-02T09:00:00Z';
const link = (id) => `https://clinic.example/v1/records/${id}`;

describe('a listed record', () => {
	// prettier-ignore
	const cases: Array<[list: string, query: object, kept: object[], dropped: object[]]> = [
		['bookings', { clinician_id: okafor },
			[{ clinician: { id: okafor.toUpperCase() } }, { clinician: null, links: { clinician: link(okafor) } }, { clinician: 7 }],
			[{ clinician: { id: lindqvist } }, { clinician: null, links: { clinician: null } }]],
		['bookings', { status: 'confirmed' }, [{ status: 'Confirmed' }], [{ status: 'canceled' }, { status: null }]],
		['bookings', { status: 'confirmed,arrived' }, [{ status: 'arrived' }], [{ status: 'canceled' }]],
		['bookings', { start_time_from: NINE, start_time_to: NINE },
			[NINE, '2040-07-02T09:00:00.900Z', '2040-07-02T10:00:00+01:00', 'soon'].map((start_time) => ({ start_time })),
			['2040-07-02T08:59:59Z', '2040-07-02T09:00:01Z', null].map((start_time) => ({ start_time }))],
		['bookings', { start_time_to: '2040-07-02' }, [{ start_time: NINE }], []],
		['bookings', { updated_since: NINE }, [{ updated_at: NINE }, { updated_at: null }], [{ updated_at: '2040-07-02T08:59:59Z' }]],
		['agenda', { 'clinician_ids[]': okafor }, [{ clinician_id: okafor }, { clinician_id: null }], [{ clinician_id: lindqvist }]],
		['agenda', { start_date: '2040-07-02', end_date: '2040-07-02' },
			[
				{ start_time: '2040-07-01T23:00:00Z', end_time: '2040-07-01T23:30:00Z' },
				{ start_time: '2040-07-02T22:59:00Z', end_time: '2040-07-02T23:30:00Z' },
				{ start_time: '2040-06-01T00:00:00Z', end_time: '2040-08-01T00:00:00Z' },
				{ start_time: '2040-06-01T00:00:00Z', end_time: null },
			],
			[
				{ start_time: '2040-06-01T00:00:00Z', end_time: '2040-07-01T23:00:00Z' },
				{ start_time: '2040-07-02T23:00:00Z', end_time: '2040-07-02T23:30:00Z' },
			]],
		['slots', { clinician_id: okafor, service_variant_id: MINE, end_date: '2040-07-01' },
			[{ clinician_id: okafor, service_variant_id: MINE }],
			[{ clinician_id: lindqvist }, { service_variant_id: OTHER }, { start_time: NINE }]],
		['patients', { 'ids[]': [MINE, okafor] }, [{ id: MINE }], [{ id: OTHER }]],
		['patients', { first_name: 'zoe', last_name: 'OBrien' },
			[{ first_name: 'Zoë', last_name: "O'Brien" }], [{ first_name: 'Zoey' }, { last_name: null }]],
		['patients', { email: 'jo.ash@example.com' }, [{ email: 'Jo.Ash@Example.com ' }], [{ email: 'joash@example.com' }, { email: null }]],
		['patients', { date_of_birth: '1980-02-01' }, [{ date_of_birth: '1980-02-01' }], [{ date_of_birth: '1980-01-02' }]],
		['patients', { phone_number: '+442079460123' },
			[{ phone_number: '+44 7700 900123', phone: '02079460123', phone_country_dial_code: 'GB' }, { phone_number: 'ask at desk' }],
			[{ phone_number: '+44 7700 900123', phone: null }, { phone_number: null }]],
		['letters', { patient_id: MINE },
			[{ links: { patient: link(MINE) } }, { links: { patient: 'https://clinic.example/me' } }],
			[{ links: { patient: link(OTHER) } }, { links: { patient: null } }]],
		['invoices', { booking_id: MINE }, [{ booking_ids: [OTHER, MINE] }], [{ booking_ids: [OTHER] }, { booking_ids: [] }]],
		['invoices', { status: 'open' }, [{ status: 'unpaid' }], []],
		['payments', { paid_at_from: NINE, paid_at_to: NINE }, [{ paid_at: NINE }], [{ paid_at: '2040-07-03T09:00:00Z' }, { paid_at: '2040-07-01T09:00:00Z' }, { paid_at: null }]],
		['testResults', { status: 'draft', created_since: NINE }, [{ status: 'draft', created_at: NINE }], [{ status: 'reviewed' }, { created_at: '2040-07-01T09:00:00Z' }]],
		['tasks', { is_completed: false }, [{ completed_at: null }], [{ completed_at: NINE }]],
		['tasks', { is_completed: true }, [{ completed_at: NINE }], [{ completed_at: null }]],
		['tasks', { staff_member_id: MINE }, [{ assignees: [{ assignee_id: OTHER }, { assignee_id: MINE }] }], [{ assignees: [{ assignee_id: OTHER }] }, { assignees: [] }]],
		['services', { is_bookable_online: false }, [{ is_bookable_online: false }], [{ is_bookable_online: true }]],
		['organizations', { name: 'surgury st johns' }, [{ name: "St. John's Surgery" }], [{ name: 'Park Surgery' }]],
		['organizations', { postcode: 'w1a1', organization_type: 'gp_practice' },
			[{ postcode: 'SW1A 1AA', organization_type: 'gp_practice' }], [{ postcode: 'N1 9GU' }, { organization_type: 'pharmacy' }]],
	];

	it.each(cases)('of %s is dropped only if it contradicts %j', (list, query, kept, dropped) => {
		const agrees = agreesWith(API[list].list.filters, { ...query });
		const lacksTheField = {};

		expect([lacksTheField, ...kept, ...dropped].filter(agrees)).toEqual([lacksTheField, ...kept]);
	});
});

it('has a check for every filter that a list offers and sends', () => {
	const sent = operations
		.filter(({ endpoint }) => 'filters' in endpoint)
		.filter(({ name }) => /\.(getAll|search)$/.test(name))
		.flatMap(({ name, endpoint, fields }) =>
			childrenOf(fields.find((field) => field.name === 'filters') ?? fields[0])
				.filter(({ wire }) => !wire?.local)
				.map((field) => ({ name, key: apiKey(field), endpoint })),
		);

	expect(sent.length).toBeGreaterThan(20);
	expect(sent.filter(({ key, endpoint }) => !(key in endpoint['filters']))).toEqual([]);
});

describe('a server that ignores filters', () => {
	const ignoreFilters = [
		...new Set(
			Object.values(API).flatMap((each) => ('list' in each ? Object.keys(each.list.filters) : [])),
		),
	];
	const ever = {
		startTimeFrom: '={{ $now.minus(40, "days") }}',
		startTimeTo: '={{ $now.plus(9, "days") }}',
	};

	it.each([
		['booking.getAll', ever, {}],
		['booking.getAll', ever, { clinicianId: byId(okafor), status: 'confirmed' }],
		['booking.getAll', ever, { patientId: byId(MINE) }],
		['patient.getAll', {}, { lastName: 'SMITH' }],
		['invoice.getAll', {}, { bookingId: byId(SEED.bookings.past) }],
		['note.getAll', {}, { patientId: byId(MINE) }],
		['testResult.getAll', {}, { status: 'awaiting_review' }],
		['service.getAll', {}, { isBookableOnline: false }],
		['organization.search', {}, { name: 'river', organizationType: 'gp_practice' }],
	])('gives %s the same records as one that heeds them', async (name, fields, filters) => {
		const list = step(name, { ...fields, filters, returnAll: true });
		const heeded = await (await useClinic()).run(list);
		const ignored = await (await useClinic({ quirks: { ignoreFilters } })).run(list);

		expect(heeded.json.length).toBeGreaterThan(0);
		expect(ids(ignored.json)).toEqual(ids(heeded.json));
	});

	it("fills Limit with one clinician's visits from later pages", async () => {
		const { clinic, run } = await useClinic({ quirks: { ignoreFilters, maxPageSize: 4 } });
		const book = (clinician_id, day) =>
			clinic.act.addBooking({ clinician_id, start_time: `2040-07-0${day}T09:00:00Z` });
		rowsOf(10).forEach(() => book(lindqvist, 1));
		const own = [2, 3, 4].map((day) => book(okafor, day));
		const { json } = await run(
			step('booking.getAll', {
				startTimeFrom: '2040-07-01',
				startTimeTo: '2040-07-09',
				limit: 2,
				filters: { clinicianId: byId(okafor) },
			}),
		);

		expect(ids(json)).toEqual(ids(own.slice(0, 2)));
	});

	it("shows in an agenda only that clinician's entries of those days", async () => {
		const { clinic, run } = await useClinic();
		const own = { clinician_id: okafor, start_time: NINE, end_time: '2040-07-02T10:00:00Z' };
		const nextDay = { start_time: '2040-07-03T09:00:00Z', end_time: '2040-07-03T10:00:00Z' };
		const data = [{ ...own, clinician_id: lindqvist }, own, { ...own, ...nextDay }];
		clinic.faults.add({ kind: 'reply', status: 200, body: { data } });
		const { json } = await run(
			step('agenda.getAll', {
				clinicianId: byId(okafor),
				startDate: '2040-07-02',
				endDate: '2040-07-02',
				simplify: false,
			}),
		);

		expect(json).toEqual([own]);
	});

	it('keeps a record whose field is of a type that cannot be read', async () => {
		const { clinic, run } = await useClinic();
		clinic.faults.add({ kind: 'reply', status: 200, body: { data: [{ id: 'a', status: 7 }] } });
		const { json } = await run(step('testResult.getAll', { filters: { status: 'draft' } }));

		expect(ids(json)).toEqual(['a']);
	});
});
