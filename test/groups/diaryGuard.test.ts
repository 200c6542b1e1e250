import { KIND, SEED } from '../../sandbox/clinic';
import { FORBIDDEN } from '../support/mishaps';
import { byId, rowsOf, step } from '../support/steps';
import { useClinic } from '../support/useClinic';
import { retryExecution, runStep } from '../support/workflows';
import {
	at,
	book,
	cancel,
	change,
	CONTINUE,
	day,
	EACH_PATIENT,
	leave,
	open,
	shown,
	SKIP,
	utc,
	withPatients,
} from './diary';

const { patients, variants, clinicians, services } = SEED;
const forWei = (parameters = {}) => book({ patientId: byId(patients.wei), ...parameters });
const variant = (name) => ({ serviceVariantId: byId(variants[name]) });
const away = (...times: [string, string]) =>
	step('availabilityPeriod.create', { additionalFields: leave(...times) });
const nearest = (...times) => `in London time: ${times.map((time) => shown(time)).join('; ')}`;
const starts = ({ json }) => json.map((item) => (item.body ?? item).start_time ?? item.error);

describe("the clinician's other visits", () => {
	it.each(['09:45', '10:00', '10:29'])('are in the way at %s', async (time) => {
		const { run, add, writes } = await open();
		add();
		const { error } = await run(forWei({ startTime: at(time) }));

		expect(error.message).toContain(
			`The clinician has another visit from ${shown('10:00')} to 10:30`,
		);
		expect(error.message).toMatch(/nearest free times.*09:30.*10:30/);
		expect(error.description).toContain('Skip Diary Checks');
		expect(JSON.stringify([error.message, error.description])).not.toMatch(/Siân|Brien/);
		expect(writes()).toEqual([]);
	});

	it('leave room right before and right after', async () => {
		const { run, add } = await open();
		add();
		const rows = [
			{ patient: patients.wei, at: at('09:30') },
			{ patient: patients.amara, at: at('10:30') },
		];
		const booked = await run(book({ patientId: EACH_PATIENT, startTime: '={{ $json.at }}' }), {
			rows,
		});

		expect(starts(booked)).toEqual([utc('08:30'), utc('09:30')]);
	});

	it('are in the way when they run over midnight', async () => {
		const { run, add } = await open();
		add({ start_time: utc('22:30', -1), end_time: utc('01:00') });

		expect((await run(forWei({ startTime: at('01:30') }))).error.message).toContain('not free');
		expect((await run(forWei({ startTime: at('02:00') }))).error).toBeUndefined();
	});

	it.each(['canceled', 'did_not_attend'])(
		'give up their time when %s, though the agenda shows them',
		async (status) => {
			const { run, add, clinic } = await open();
			const id = add();
			const agenda = step('agenda.getAll', {
				clinicianId: byId(clinicians.okafor),
				startDate: day(),
				endDate: day(),
				simplify: false,
			});
			const data = (await run(agenda)).json.map((item) => ({
				...item,
				booking: item.booking && { ...(item.booking as object), status },
			}));
			clinic.act.edit('bookings', id, { status } as never);
			clinic.faults.add({
				kind: 'reply',
				path: '/v1/clinician_agenda',
				status: 200,
				body: { data },
			});

			expect(data.filter(({ booking }) => booking)).toHaveLength(1);
			expect(starts(await run(book()))).toEqual([utc('09:00')]);
		},
	);

	it('are no obstacle to another clinician, even where the API ignores its filters', async () => {
		const { run, add } = await open({ ignoreFilters: ['patient_id', 'clinician_id'] });
		add();

		expect((await run(forWei(variant('skinConsultation')))).error).toBeUndefined();
	});
});

it("refuses an overlap with the patient's visit to another clinician, and offers times that suit both", async () => {
	const { run, add } = await open();
	add({ service_variant_id: variants.skinFollowUp });
	const { error } = await run(book());

	expect(error.message).toContain(`The patient has another visit from ${shown('10:00')} to 10:15`);
	expect(error.message).toContain(nearest('09:00', '09:30', '10:30'));
	expect((await run(book({ startTime: at('10:15') }))).error).toBeUndefined();
});

it('refuses a time in leave, but not one outside working hours', async () => {
	const { run } = await open();
	await run(away(day(-7), at('13:00')));
	const { error } = await run(book({ startTime: at('12:45') }));

	expect(error.message).toContain(
		`The clinician is away from ${shown('00:00', -7)} to ${shown('13:00')}`,
	);
	expect(error.message).toContain(nearest('13:00', '13:30', '14:00'));
	expect((await run(book({ startTime: at('13:00') }))).error).toBeUndefined();
	expect((await run(forWei({ startTime: at('20:00') }))).error).toBeUndefined();
});

it('offers the times after a long leave', async () => {
	const { run } = await open();
	await run(away(day(-30), day(55)));

	expect((await run(book())).error.message).toContain(shown('09:00', 56));
});

describe('one patient and service', () => {
	it('are pointed to Update for another time that day', async () => {
		const { run, add } = await open();
		add();
		const { error } = await run(book({ startTime: at('15:00') }));

		expect(error.message).toMatch(/^The patient is already booked.*nearest free times/);
		expect(error.description).toContain('move that visit with Update');
	});

	it('are booked once when Slot > Find is wired into Create', async () => {
		const { run, sent } = await open();
		const filters = { notBefore: day() };
		const slots = await run(
			step('slot.find', { serviceId: byId(services.consultation), limit: 11, filters }),
		);
		const fromSlot = book({
			serviceVariantId: byId('={{ $json.service_variant_id }}'),
			startTime: '={{ $json.start_time }}',
		});
		const { json } = await run(fromSlot, { rows: slots.json, settings: CONTINUE });

		expect(
			json.filter(({ error }) => String(error).includes('already booked for this service')),
		).toHaveLength(10);
		expect(sent('POST')).toHaveLength(1);
	});

	it("go by London's day, and leave room for another service", async () => {
		const { run, add } = await open();
		add({ start_time: utc('23:15', -1) });

		expect((await run(book({ startTime: at('23:00') }))).error.message).toContain('already booked');
		expect((await run(book({ startTime: at('23:00', -1) }))).error).toBeUndefined();
		expect((await run(book(variant('followUp')))).error).toBeUndefined();
	});
});

it('refuses a visit with no clinician, but not a recall', async () => {
	const { run } = await open();
	const jab = variant('vaccination');
	const additionalFields = { clinicianId: byId(clinicians.okafor) };

	expect((await run(book(jab))).error.message).toContain("nobody's diary");
	expect((await run(book({ ...jab, additionalFields }))).error).toBeUndefined();
	expect(
		(await run(book({ ...jab, timing: 'recall', recallDueDate: day() }))).error,
	).toBeUndefined();
});

it.each([
	['lasts more than 31 days', { additionalFields: { endTime: at('10:30', 365) } }],
	['start is not a time', { options: { extraFields: { start_time: 'at ten' } } }],
])('refuses a visit that cannot be checked: %s', async (cause, parameters) => {
	const { run, sent } = await open();

	expect((await run(book(parameters))).error.message).toContain(cause);
	expect(sent('GET', /agenda|bookings/)).toEqual([]);
});

it('books a class with Skip Diary Checks, and then needs no scope for the diary', async () => {
	const { clinic, run, sent } = await open();
	await run(away(day(), day()));
	const client = clinic.addClient({ scopes: ['bookings.create', 'services.read'] });
	const { error } = await runStep(client, book());
	expect(error.description).toMatch(/scope "(clinician_agenda|bookings)\.read".*Skip Diary Checks/);

	await runStep(client, book({ options: SKIP }), { rows: rowsOf(2) });
	await runStep(client, book({ ...variant('vaccination'), options: SKIP }));
	expect(sent('POST', '/v1/bookings').map(({ status }) => status)).toEqual([201, 201, 201]);
});

it('books nothing when the diary cannot be read', async () => {
	const { clinic, run, writes } = await open();
	clinic.faults.add({ kind: 'gatewayHtml', path: '/v1/clinician_agenda', times: 99 });

	expect((await run(book())).error.description).not.toContain('unconfirmed');
	expect(writes()).toEqual([]);
});

it('costs two reads for each booking', async () => {
	const { run, sent } = await open();
	const rows = rowsOf(5).map(({ index }) => ({ at: at('10:00', index) }));
	await run(book({ startTime: '={{ $json.at }}' }), { rows });

	expect(sent('POST')).toHaveLength(5);
	expect(sent('GET', /^\/v1\/(?!services)/)).toHaveLength(10);
});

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

describe('Only a Free Slot', () => {
	const options = { onlyFreeSlot: true };

	it.each([KIND, {}])(
		'takes a time off the grid that a cancellation has freed, once',
		async (quirks) => {
			const { run, add } = await open(quirks);
			const wanted = { startTime: at('10:10'), options };
			expect((await run(forWei(wanted))).error.message).toContain('not a free slot');

			await run(cancel(add({ start_time: utc('09:10') })));
			expect(starts(await run(forWei(wanted)))).toEqual([utc('09:10')]);
			expect((await run(book(wanted))).error.message).toContain('not a free slot');
		},
	);

	it('takes no freed time that is too short, or that is now in leave', async () => {
		const { run, add } = await open();
		await run(cancel(add({ start_time: utc('19:00'), service_variant_id: variants.followUp })));
		await run(cancel(add({ start_time: utc('09:10') })));
		await run(away(at('09:00'), at('12:00')));

		expect((await run(book({ startTime: at('20:00'), options }))).error.message).toContain(
			'not a free slot',
		);
		expect((await run(book({ startTime: at('10:10'), options }))).error.message).toContain(
			'is away',
		);
	});
});

describe('Next Free Slot', () => {
	const next = book({ timing: 'nextFreeSlot', fromDate: day() });

	it("passes over the patient's visit to another clinician", async () => {
		const { run, add } = await open();
		add({ service_variant_id: variants.skinFollowUp, start_time: utc('08:00') });

		expect(starts(await run(next))).toEqual([utc('08:30')]);
	});

	it('passes over a slot that the API offers although it is taken', async () => {
		const { run, add, clinic } = await open();
		add({ patient_id: patients.wei, start_time: utc('08:00') });
		const body = { start_time: utc('08:00'), end_time: utc('08:30') };
		clinic.faults.add({ kind: 'reply', path: '/v1/next_availability_slot', status: 200, body });

		expect(starts(await run(next))).toEqual([utc('08:30')]);
	});

	it.each([false, true])(
		"books no second visit on a later day when the first took its day's last gap (dry run: %s)",
		async (dryRun) => {
			const { run } = await open();
			await run(away(at('09:30'), day(2)));
			const twice = book({
				timing: 'nextFreeSlot',
				fromDate: '={{ $json.from }}',
				options: { dryRun },
			});
			const rows = [day(), day(), day(1)].map((from) => ({ from }));

			expect(starts(await run(twice, { rows, settings: CONTINUE }))).toEqual([
				utc('08:00'),
				expect.stringMatching(/already booked.*Not Before/),
				utc('08:00', 3),
			]);
		},
	);

	it('books a patient whose visit for the service is further off', async () => {
		const { run, add } = await open();
		add({ start_time: utc('09:00', 1) });

		expect(starts(await run(next))).toEqual([utc('08:00')]);
	});

	it('books no second visit while the first is to come, and a later day once it has begun', async () => {
		const { run, clock } = await open();
		await run(next);
		expect((await run(next)).error.message).toContain(
			`already booked for this service on ${shown('09:00')}`,
		);

		clock.advance(Date.parse(utc('08:20')) - Date.now());
		expect(starts(await run(next))).toEqual([utc('08:00', 1)]);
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
