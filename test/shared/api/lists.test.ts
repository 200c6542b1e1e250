import { dayWindows, DAY_MS, timeWindows } from '../../../nodes/shared/api/windows';
import { timestamp } from '../../../nodes/shared/values/dates';
import { byId, rowsOf, step } from '../../support/steps';
import { useClinic } from '../../support/useClinic';
import { runStep } from '../../support/workflows';

const ids = (records) => records.map(({ id }) => id);
const page = (body) =>
	({ kind: 'reply', status: 200, body: { object: 'list', data: [{ id: 'a' }], ...body } }) as const;
const smiths = (parameters) =>
	step('patient.getAll', { filters: { lastName: 'Smithson' }, ...parameters });

async function with250Smiths(options?) {
	const setup = await useClinic(options);
	rowsOf(250).forEach(({ index }) =>
		setup.clinic.act.addPatient({ first_name: `P${index}`, last_name: 'Smithson' }),
	);
	return setup;
}

describe('pages', () => {
	it.each([
		[{ returnAll: true }, 250, 3],
		[{ limit: 7 }, 7, 1],
		[{ limit: 100 }, 100, 1],
		[{ limit: 200 }, 200, 2],
		[{ limit: 201 }, 201, 3],
		[{ returnAll: '={{ "No" }}', limit: '={{ "3" }}' }, 3, 1],
	])(
		'reads %j as %i records in %i requests, with the filter on each',
		async (paging, records, requests) => {
			const { run, sent } = await with250Smiths({ quirks: { cursorOnLastPage: true } });
			const { json } = await run(smiths(paging));

			expect(new Set(ids(json)).size).toBe(records);
			expect(json).toHaveLength(records);
			expect(sent('GET').map(({ query }) => query.last_name)).toEqual(
				Array(requests).fill('Smithson'),
			);
		},
	);

	it('resumes at a failed page', async () => {
		const { clinic, run, sent } = await with250Smiths();
		clinic.faults.add({ kind: 'gatewayHtml', skip: 1 });
		const { json } = await run(smiths({ returnAll: true }));

		const cursors = sent('GET').map(({ query }) => query.cursor);
		expect(json).toHaveLength(250);
		expect(cursors).toEqual([undefined, cursors[1], cursors[1], expect.any(String)]);
	});

	it.each([
		['more pages but no cursor', [page({ has_more: true, next_cursor: null })]],
		['the same cursor again', [{ ...page({ has_more: true, next_cursor: 'x' }), times: 2 }]],
		[
			'a circle of cursors',
			['x', 'y', 'x'].map((next_cursor) => page({ has_more: true, next_cursor })),
		],
		['no data', [page({ data: null })]],
	])('fails on a list with %s, never giving a short result', async (_, faults) => {
		const { clinic, run } = await useClinic();
		faults.forEach((fault) => clinic.faults.add(fault));
		const { error } = await run(step('lead.getAll', { returnAll: true }));

		expect(error.message).toContain('The API sent a list that');
	});

	describe('with a cursor that expires during a wait', () => {
		const quirks = { cursorLifetimeMs: 30_000 };
		const statuses = (requests) => requests.map(({ status }) => status);

		it('goes on where it was, every time', async () => {
			const { clinic, credentials, sent } = await with250Smiths({ quirks });
			const { json } = await runStep(
				{ ...credentials, requestsPerMinute: 1 },
				smiths({ returnAll: true }),
			);

			const all = clinic.data.patients.all().filter(({ last_name }) => last_name === 'Smithson');
			expect(ids(json).sort()).toEqual(ids(all).sort());
			expect(statuses(sent('GET'))).toEqual([200, 400, 200, 400, 200]);
		});

		it.each([1, 2])(
			'loses no booking when number %i of a page of 3 has moved meanwhile',
			async (moved) => {
				const { clinic, clock, run } = await useClinic({ quirks: { ...quirks, maxPageSize: 3 } });
				const booked = rowsOf(8).map((_, day) =>
					clinic.act.addBooking({ start_time: `2040-01-1${day}T09:00:00Z` }),
				);
				clinic.faults.add({ kind: 'rateLimit', skip: 1 });
				clock.frozen = true;
				const reading = run(
					step('booking.getAll', {
						startTimeFrom: '2040-01-01',
						startTimeTo: '2040-01-25',
						returnAll: true,
					}),
				);
				await clock.untilSleeping();
				clinic.act.rescheduleBooking(booked[moved].id, '2040-01-15T12:00:00Z');
				clock.frozen = false;

				expect(ids((await reading).json).sort()).toEqual(ids(booked).sort());
			},
		);

		it('fails when the place is lost again and again', async () => {
			const { credentials } = await with250Smiths({ quirks: { ...quirks, maxPageSize: 1 } });
			const { error } = await runStep(
				{ ...credentials, requestsPerMinute: 1 },
				smiths({ returnAll: true }),
			);

			expect(error.message).toContain('could not be read to its end');
		});
	});

	it('delivers 120,000 records for an input item and more in all, and refuses a longer list', async () => {
		const { clinic, run } = await useClinic();
		const records = (count) => page({ data: rowsOf(count, (index) => ({ id: `${index}` })) });
		const getAll = step('lead.getAll', { returnAll: true, simplify: false });
		[120_000, 20_000].forEach((count) => clinic.faults.add(records(count)));
		const delivered = await run(getAll, { rows: rowsOf(2) });
		clinic.faults.add(records(120_001));
		const refused = await run(getAll);

		expect(delivered.error).toBeUndefined();
		expect(delivered.json.length).toBe(140_000);
		expect(refused.error.message).toContain('more than 120,000 records');
	}, 60_000);

	it("drops other patients' records when the server ignores the filter", async () => {
		const { clinic, run } = await useClinic({ quirks: { ignoreFilters: ['patient_id'] } });
		const [mine, other] = [clinic.act.addPatient({}), clinic.act.addPatient({})];
		const own = [mine, other, mine]
			.map(({ id }) => clinic.act.addTestResult({ patient_id: id }))
			.filter(({ patient_id }) => patient_id === mine.id);
		const { json } = await run(
			step('testResult.getAll', { limit: 2, filters: { patientId: byId(mine.id) } }),
		);

		expect(ids(json).sort()).toEqual(ids(own).sort());
	});

	it('sends Extra Query with every page, and keeps text as text', async () => {
		const { run, sent } = await with250Smiths();
		await run(
			step('patient.getAll', {
				returnAll: true,
				options: { extraQuery: '{"last_name": "Smithson"}' },
			}),
		);
		await run(step('patient.getAll', { filters: { lastName: 'A&limit=1 #?+' } }));

		expect(sent('GET').map(({ query }) => query.last_name)).toEqual([
			...Array(3).fill('Smithson'),
			'A&limit=1 #?+',
		]);
	});

	it('looks up more than 25 ids in several requests', async () => {
		const { clinic, run, sent } = await with250Smiths();
		const wanted = ids(clinic.data.patients.all().slice(0, 60));
		const { json } = await run(
			step('patient.getAll', { returnAll: true, filters: { ids: wanted.join(', ') } }),
		);

		expect(ids(json).sort()).toEqual(wanted.sort());
		expect(sent('GET')).toHaveLength(3);
	});
});

describe('date ranges', () => {
	const start = Date.parse('2040-01-01T00:00:00Z');

	it.each([
		['30 days for the practice', false, 4],
		['90 days for one patient', true, 2],
	])(
		'lists bookings in windows of %s, with no gap and no repeat',
		async (_, onePatient, requests) => {
			const { clinic, run, sent } = await useClinic();
			const patient = clinic.act.addPatient({});
			const offsets = [
				0,
				30 * DAY_MS - 1000,
				30 * DAY_MS,
				30 * DAY_MS + 1000,
				90 * DAY_MS,
				100 * DAY_MS,
			];
			const booked = offsets.map((offset) =>
				clinic.act.addBooking({ patient_id: patient.id, start_time: timestamp(start + offset) }),
			);
			const { json } = await run(
				step('booking.getAll', {
					startTimeFrom: timestamp(start),
					startTimeTo: timestamp(start + 100 * DAY_MS),
					returnAll: true,
					filters: onePatient ? { patientId: byId(patient.id) } : {},
				}),
			);

			expect(ids(json)).toEqual(ids(booked));
			expect(sent('GET')).toHaveLength(requests);
		},
	);

	it('reads no further window once the limit is reached', async () => {
		const { clinic, run, sent } = await useClinic();
		clinic.act.addBooking({ start_time: timestamp(start + DAY_MS) });
		await run(
			step('booking.getAll', { startTimeFrom: '01/01/2040', startTimeTo: '31/12/2040', limit: 1 }),
		);

		expect(sent('GET')).toHaveLength(1);
	});

	it('takes one day as that whole London day, and a recall status with no window', async () => {
		const { run, sent } = await useClinic();
		await run(step('booking.getAll', { startTimeFrom: '2027-07-01', startTimeTo: '2027-07-01' }));
		const recalls = await run(
			step('booking.getAll', { filters: { status: 'overdue_for_recall' } }),
		);

		expect(sent('GET')[0].query).toMatchObject({
			start_time_from: '2027-06-30T23:00:00Z',
			start_time_to: '2027-07-01T22:59:59Z',
		});
		expect(recalls.json[0].status).toBe('overdue_for_recall');
	});

	it('leaves no fraction of a second between two windows of time', () => {
		expect(timeWindows('2027-01-01T00:00:00Z', '2027-02-10T00:00:00Z', 30)).toEqual([
			['2027-01-01T00:00:00Z', '2027-01-30T22:00:00Z'],
			['2027-01-30T22:00:00Z', '2027-02-10T00:00:00Z'],
		]);
	});

	it('splits days into windows of 45 that meet exactly', () => {
		expect(dayWindows('2027-01-01', '2027-04-01', 45)).toEqual([
			['2027-01-01', '2027-02-14'],
			['2027-02-15', '2027-03-31'],
			['2027-04-01', '2027-04-01'],
		]);
	});

	it('lists an agenda item that spans two windows once', async () => {
		const { clinic, run, sent } = await useClinic();
		const absence = {
			type: 'unavailability',
			start_time: '2040-02-10T00:00:00Z',
			end_time: '2040-02-20T00:00:00Z',
		};
		clinic.faults.add({ ...page({ data: [absence] }), times: 2 });
		const { json } = await run(
			step('agenda.getAll', {
				clinicianId: byId(clinic.data.clinicians.all()[0].id),
				startDate: '2040-01-01',
				endDate: '2040-03-01',
				simplify: false,
			}),
		);

		expect(json).toEqual([absence]);
		expect(sent('GET').map(({ query }) => query.start_date)).toEqual(['2040-01-01', '2040-02-15']);
	});
});
