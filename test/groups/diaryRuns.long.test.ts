import { SEED } from '../../sandbox/clinic';
import { FORBIDDEN } from '../support/mishaps';
import { byId, rowsOf, step } from '../support/steps';
import { useClinic } from '../support/useClinic';
import { retryExecution } from '../support/workflows';
import {
	at,
	book,
	cancel,
	change,
	CONTINUE,
	day,
	EACH_PATIENT,
	forWei,
	leave,
	open,
	starts,
	utc,
	variant,
	withPatients,
} from './diary';

const { patients, variants, clinicians } = SEED;

describe.each([false, true])('between the rows of a run (dry run: %s)', (dryRun) => {
	const options = { dryRun };

	it('the first of two that clash is booked', async () => {
		const { run } = await open();
		const rows = withPatients(['10:00', '10:15', '10:30'].map((time) => ({ at: at(time) })));
		const each = book({ patientId: EACH_PATIENT, startTime: '={{ $json.at }}', options });

		expect(starts(await run(each, { rows, settings: CONTINUE }))).toEqual([
			utc('09:00'),
			expect.stringContaining('The clinician has another visit'),
			utc('09:30'),
		]);
	});

	it('a visit may take the time that an earlier row has left', async () => {
		const { run, add } = await open();
		const rows = [
			{ id: add(), at: at('14:00') },
			{ id: add({ patient_id: patients.wei, start_time: utc('10:00') }), at: at('10:00') },
			{ id: add({ patient_id: patients.amara, start_time: utc('11:00') }), at: at('14:00') },
		];
		const each = change('={{ $json.id }}', { startTime: '={{ $json.at }}' }, options);

		expect(starts(await run(each, { rows, settings: CONTINUE }))).toEqual([
			utc('13:00'),
			utc('09:00'),
			expect.stringContaining('not free'),
		]);
	});

	it('Only a Free Slot takes the time that an earlier row has left', async () => {
		const { run, add } = await open();
		const rows = [
			{ id: add(), at: at('14:00') },
			{ id: add({ patient_id: patients.wei, start_time: utc('10:00') }), at: at('10:00') },
		];
		const each = change(
			'={{ $json.id }}',
			{ startTime: '={{ $json.at }}' },
			{ dryRun, onlyFreeSlot: true },
		);

		expect(starts(await run(each, { rows }))).toEqual([utc('13:00'), utc('09:00')]);
	});

	it('the same leave is created once', async () => {
		const { run } = await open();
		const block = step('availabilityPeriod.create', {
			additionalFields: leave(day(), day()),
			options,
		});
		const { json } = await run(block, { rows: rowsOf(2) });

		expect(json.map(({ was_created }) => was_created === false)).toEqual([false, true]);
	});

	it("a loop's second pass meets its first", async () => {
		const { run } = await open();

		expect((await run(book({ options }), { loop: true })).error.message).toContain(
			'already booked',
		);
	});
});

describe('writers at the same moment', () => {
	const okafor = { clinicianId: byId(clinicians.okafor) };
	const skin = { service_variant_id: variants.skinFollowUp, patient_id: patients.amara };

	it.each([
		['two bookings with one clinician', () => [book(), forWei()]],
		['two bookings of one patient', () => [book(), book(variant('skinFollowUp'))]],
		['a booking and a move to a named clinician', (add) => [forWei(), change(add(skin), okafor)]],
		[
			'two moves to a named clinician',
			(add) => [
				change(add(skin), okafor),
				change(add({ ...skin, patient_id: patients.wei, start_time: utc('13:00') }), {
					...okafor,
					startTime: at('10:00'),
				}),
			],
		],
		[
			'a booking and a move by variant',
			(add) => [forWei(), change(add(skin), variant('followUp'))],
		],
	])('take turns: %s', async (_, stepsOf) => {
		const { run, add, clinic, writes } = await open();
		// Without the lock, every read would come before the first write is stored.
		for (const method of ['POST', 'PATCH'])
			clinic.faults.add({ kind: 'dropBefore', method, path: /^\/v1\// });
		const results = await Promise.all(stepsOf(add).map((each) => run(each)));

		expect(results.filter(({ error }) => error?.message.includes('not free'))).toHaveLength(1);
		expect(writes().filter(({ status }) => status < 300 && status > 0)).toHaveLength(1);
	});
});

describe('a write that is made again', () => {
	it.each([{}, { timing: 'nextFreeSlot', fromDate: day() }])(
		'gets its own visit by its Idempotency Key: %j',
		async (when) => {
			const { run, sent } = await open();
			const keyed = (idempotencyKey) => run(book({ ...when, options: { idempotencyKey } }));
			const [{ id }] = (await keyed('row 1')).json;

			expect((await keyed('row 1')).json).toMatchObject([{ id, was_replayed: true }]);
			expect((await keyed('row 2')).error.message).toContain('already booked');
			expect(sent('POST')).toHaveLength(1);
		},
	);

	it.each([{}, { clinician_id: null }])(
		'takes a visit that is just like its own for that, where n8n has restarted since: %j',
		async (fields) => {
			const { run, add } = await open();
			const id = add(fields);
			const options = { idempotencyKey: 'row 1' };

			expect((await run(book({ options }))).json).toMatchObject([{ id, was_replayed: true }]);
			add({ start_time: utc('09:00', 1) });
			expect((await run(book({ startTime: at('15:00', 1), options }))).error.message).toContain(
				'already booked',
			);
		},
	);

	it('is refused again if it was refused, and goes through once the time is free', async () => {
		const { run, add, credentials } = await open();
		const id = add();
		const refused = await run(book());
		expect((await retryExecution(credentials, refused, book())).error.message).toContain(
			'already booked',
		);

		await run(cancel(id));
		expect(starts(await retryExecution(credentials, refused, book()))).toEqual([utc('09:00')]);
	});

	it("does not take the patient's canceled visit for the one that an unconfirmed try made", async () => {
		const { run, add, clinic, credentials, stored } = await open();
		clinic.act.cancelBooking(add());
		clinic.faults.add({ kind: 'gatewayHtml', method: 'POST', path: '/v1/bookings', times: 8 });
		const { json } = await retryExecution(credentials, await run(book()), book());

		expect(stored(json[0].id)).toMatchObject({ start_time: utc('09:00'), canceled_at: null });
	});

	it('checks again after a try that the API refused', async () => {
		const { run, add, clinic, credentials } = await open();
		clinic.faults.add({ ...FORBIDDEN, method: 'POST', path: '/v1/bookings' });
		const failed = await run(book());
		add({ patient_id: patients.wei });

		expect((await retryExecution(credentials, failed, book())).error.message).toContain('not free');
	});
});

describe('under the real rate limits', () => {
	const daily = book({ startTime: '={{ $json.at }}' });
	const days = (count) => rowsOf(count).map(({ index }) => ({ at: at('10:00', index) }));

	it('75 bookings take no longer than their writes must', async () => {
		const { run, clinic } = await useClinic();
		const started = Date.now();

		expect((await run(daily, { rows: days(75) })).json).toHaveLength(75);
		expect(Date.now() - started).toBeLessThan(1.05 * 120_000);
		expect(clinic.requests.filter(({ status }) => status === 429)).toEqual([]);
	});

	it('six jobs for one clinician do not queue for the limit ahead of a caller', async () => {
		const { run, clock, sent } = await useClinic();
		const started = Date.now();
		const unchecked = book({ startTime: '={{ $json.at }}', options: { skipDiaryChecks: true } });
		const jobs = rowsOf(6).map((_, job) =>
			run(unchecked, { rows: days(102).slice(job * 17, job * 17 + 17), workflowId: `job ${job}` }),
		);
		await clock.until(() => sent('POST').length >= 20);
		const called = Date.now();
		await run(forWei({ startTime: at('15:00') }), { workflowId: 'caller' });
		await Promise.all(jobs);

		const [own] = sent('POST').filter(({ body }) => body.patient_id === patients.wei);
		expect(own.at - called).toBeLessThan(8000);
		expect(sent('POST')).toHaveLength(103);
		expect(sent('POST').at(-1).at - started).toBeLessThan(1.05 * 180_000);
	});

	it('a job that waits for its next write does not keep a caller from the same clinician', async () => {
		const { run, clock, sent } = await useClinic();
		clock.frozen = true;
		const job = run(daily, { rows: days(40) });
		await clock.untilSleeping();
		const written = sent('POST').length;
		const { json } = await run(forWei({ startTime: at('15:00') }), { workflowId: 'caller' });

		expect(json).toHaveLength(1);
		expect(sent('POST')).toHaveLength(written + 1);
		clock.frozen = false;
		await job;
	});
});
