import { SEED } from '../../sandbox/clinic';
import { tryOut } from '../shared/testRuns/editor';
import { FORBIDDEN } from '../support/mishaps';
import { byId, rowsOf } from '../support/steps';
import { retryExecution, runStep } from '../support/workflows';
import { addPeriod, COURSE, createSeries, WEDNESDAYS } from './awkwardDiary';
import { CONTINUE, DAY, EACH_PATIENT, open, SKIP, starts } from './diary';

const { patients, variants } = SEED;
const BOOKINGS = { method: 'POST', path: '/v1/bookings' };
const REFUSAL = {
	kind: 'reply',
	status: 422,
	body: { error: { message: 'The room is closed' } },
	...BOOKINGS,
} as const;
const NEXT_FREE = { timing: 'nextFreeSlot', fromDate: WEDNESDAYS[0] };
const NINE_O_CLOCK = COURSE.map((time) => time.replace('T09', 'T08').replace('T10', 'T09'));

async function openSeries(quirks?) {
	const rig = await open(quirks);
	const before = rig.clinic.data.bookings.size;
	const booked = () =>
		rig.clinic.data.bookings
			.all()
			.slice(before)
			.filter(({ patient_id }) => patient_id === patients.sian)
			.map(({ start_time }) => start_time);
	return { ...rig, booked };
}

describe.each([false, true])('a series (dry run: %s)', (dryRun) => {
	const options = { dryRun };

	it('keeps its London hour and its length across a change of the clocks', async () => {
		const { run, booked } = await openSeries();
		const additionalFields = { endTime: `${WEDNESDAYS[0]} 10:50` };
		const result = await run(createSeries({ additionalFields, options }));

		expect(starts(result)).toEqual(COURSE);
		expect(result.json.map((item) => (item.body ?? item).end_time)).toEqual(
			COURSE.map((time) => time.replace(':00:00', ':50:00')),
		);
		expect(result.json.map(({ visit_number }) => visit_number)).toEqual([1, 2, 3, 4]);
		expect(booked()).toEqual(dryRun ? [] : COURSE);
	});

	it('books none if any is in the way, and names each', async () => {
		const { run, add, clinic, writes } = await openSeries();
		add({ patient_id: patients.wei, start_time: COURSE[1] });
		addPeriod(clinic, `${WEDNESDAYS[3]}T00:00:00Z`, `${WEDNESDAYS[3]}T23:00:00Z`);
		const { error } = await run(createSeries({ options }));

		expect(error.message).toMatch(
			/^Visit 2: .*has another visit.*nearest free times.* Visit 4: .*is away.* No visit was booked/,
		);
		expect(writes()).toEqual([]);
	});

	it('that starts in working hours does not run into the weekend', async () => {
		const { run, writes } = await openSeries();
		const { error } = await run(createSeries({ everyDays: 1, count: 6, options }));

		expect(error.message).toMatch(
			/^Visit 4: The visit on Sat .*working hours\. Visit 5: The visit on Sun .*hours\. No visit was/,
		);
		expect(writes()).toEqual([]);
	});

	it.each([
		['starts outside them', { startTime: `${WEDNESDAYS[0]} 19:00` }, {}],
		['skips the checks', {}, SKIP],
	])('is not held to working hours if it %s', async (_, start, more) => {
		const { run } = await openSeries();
		const daily = { everyDays: 1, count: 6, ...start, options: { ...options, ...more } };

		expect((await run(createSeries(daily))).json).toHaveLength(6);
	});

	it('may go on beyond the hours that have been entered', async () => {
		const { run, clinic } = await openSeries();
		for (const { id } of clinic.data.availabilityPeriods.all()) clinic.act.removePeriod(id);
		for (const day of WEDNESDAYS.slice(0, 2))
			addPeriod(clinic, `${day}T08:00:00Z`, `${day}T16:00:00Z`, {
				availability_type: 'availability',
			});

		expect(starts(await run(createSeries({ options })))).toEqual(COURSE);
	});

	it('that is refused holds no time against the next item, and one that is booked does', async () => {
		const { run, add } = await openSeries();
		add({ service_variant_id: variants.physiotherapy, start_time: COURSE[3] });
		const rows = [patients.sian, patients.wei, patients.amara, patients.wei].map((patient) => ({
			patient,
		}));
		const each = createSeries({ patientId: EACH_PATIENT, options });
		const { json } = await run(each, { rows, settings: CONTINUE });

		expect(json.map((item) => item.error ?? item.was_created)).toEqual([
			expect.stringMatching(/^Visit 4: .*The patient has another visit/),
			...[true, true, true, true],
			expect.stringMatching(/^Visit 1: .*The clinician has another visit/),
			...[false, false, false, false],
		]);
	});

	it('passes over a visit that the patient has, but not one of another variant', async () => {
		const { run, add } = await openSeries();
		const id = add({ start_time: COURSE[1] });
		const video = { serviceVariantId: byId(variants.videoConsultation), options };
		const { error } = await run(createSeries(video));
		const { json } = await run(createSeries({ options }));

		expect(error.message).toContain('Visit 2: The patient is already booked');
		expect(json.map(({ was_created }) => was_created)).toEqual([true, false, true, true]);
		expect(json[1].id).toBe(id);
	});

	it('in the next free slot takes the first time that suits every visit', async () => {
		const { run, add } = await openSeries();
		add({ patient_id: patients.wei, start_time: NINE_O_CLOCK[2] });
		add({ service_variant_id: variants.skinFollowUp, start_time: `${WEDNESDAYS[3]}T09:30:00Z` });

		expect(starts(await run(createSeries({ ...NEXT_FREE, options })))).toEqual(COURSE);
	});
});

describe('a series that stops midway', () => {
	it.each([
		['at a set time', {}, COURSE],
		['without the checks', { options: SKIP }, COURSE],
		['in the next free slot', NEXT_FREE, NINE_O_CLOCK],
	])('says which visits stand, and a retry finishes: %s', async (_, parameters, times) => {
		const { run, clinic, credentials, booked } = await openSeries({ rememberRefusals: true });
		clinic.faults.add({ ...REFUSAL, skip: 2 });
		const failed = await run(createSeries(parameters));

		expect(failed.error.message).toMatch(
			/^The series stopped at visit 3, .*room is closed.* These visits stand: Wed [^;]+; Wed [^;]+ \(item 1/,
		);
		expect(booked()).toEqual(times.slice(0, 2));

		const retried = await retryExecution(credentials, failed, createSeries(parameters));
		expect(starts(retried)).toEqual(times);
		expect(retried.json.map((item) => [item.was_created, item.was_replayed])).toEqual([
			...Array(2).fill([true, true]),
			...Array(2).fill([true, undefined]),
		]);
		expect(booked()).toEqual(times);
	});

	it('is finished by a new run too', async () => {
		const { run, clinic, booked } = await openSeries();
		clinic.faults.add({ ...FORBIDDEN, ...BOOKINGS, skip: 1 });
		await run(createSeries());

		expect(starts(await run(createSeries()))).toEqual(COURSE);
		expect(booked()).toEqual(COURSE);
	});

	it.each([{}, { options: SKIP }])(
		'books a visit once whose answer was lost: %j',
		async (given) => {
			const { run, loseReply, credentials, booked } = await openSeries({ forgetsKeysAfterMs: 0 });
			loseReply('POST');
			const failed = await run(createSeries(given));

			expect(failed.error.message).toContain('It is not certain whether Wed');
			expect(starts(await retryExecution(credentials, failed, createSeries(given)))).toEqual(
				COURSE,
			);
			expect(booked()).toEqual(COURSE);
		},
	);

	it.each([
		[{ options: SKIP }, COURSE],
		[NEXT_FREE, NINE_O_CLOCK],
	])('is finished after a crash that lost its state: %j', async (parameters, times) => {
		const { run, clinic, booked } = await openSeries();
		const origin = { establishedAt: Date.now(), resumeToken: 'same' };
		clinic.faults.add({ ...FORBIDDEN, ...BOOKINGS, skip: 2 });
		await run(createSeries(parameters), { origin });

		expect(starts(await run(createSeries(parameters), { origin }))).toEqual(times);
		expect(booked()).toEqual(times);
	});

	it('is finished after its first visit has taken place', async () => {
		const { run, clinic, clock, credentials, booked } = await openSeries();
		clinic.faults.add({ ...FORBIDDEN, ...BOOKINGS, skip: 1 });
		const failed = await run(createSeries());
		clock.advance(Date.parse(COURSE[0]) + 3_600_000 - Date.now());

		expect(starts(await retryExecution(credentials, failed, createSeries()))).toEqual(COURSE);
		expect(booked()).toEqual(COURSE);
	});

	it('leaves an earlier item whole under Retry On Fail', async () => {
		const { run, clinic, sent } = await openSeries();
		clinic.faults.add({ ...FORBIDDEN, ...BOOKINGS, skip: 5 });
		const rows = [10, 11].map((hour, at) => ({ hour, patient: [patients.sian, patients.wei][at] }));
		const each = createSeries({
			patientId: EACH_PATIENT,
			startTime: `=${WEDNESDAYS[0]} {{ $json.hour }}:00`,
		});
		const { json } = await run(each, { rows, settings: { retryOnFail: true, maxTries: 2 } });

		expect(new Set(json.map(({ id }) => id)).size).toBe(8);
		expect(sent('POST').filter(({ status }) => status === 201)).toHaveLength(8);
	});
});

it('books a series once for two runs at the same moment', async () => {
	const { run, booked } = await openSeries();
	const runs = await Promise.all(rowsOf(2).map(() => run(createSeries())));

	expect(runs.map(starts)).toEqual([COURSE, COURSE]);
	expect(booked()).toEqual(COURSE);
});

it('gives each of several runs at the same moment a next free slot of its own', async () => {
	const { run } = await openSeries();
	const runs = await Promise.all(
		[patients.sian, patients.wei, patients.amara].map((id) =>
			run(createSeries({ ...NEXT_FREE, patientId: byId(id) })),
		),
	);

	expect(runs.map(starts).sort()).toEqual([
		NINE_O_CLOCK,
		NINE_O_CLOCK.map((time) => time.replace(':00:00', ':30:00')),
		COURSE,
	]);
});

it('refuses a repeated request for the next free slot', async () => {
	const { run, booked } = await openSeries();
	await run(createSeries(NEXT_FREE));

	expect((await run(createSeries(NEXT_FREE))).error.message).toContain('already booked');
	expect(booked()).toEqual(NINE_O_CLOCK);
});

it('books a series once under its Idempotency Key, and no other series under that key', async () => {
	const { run, clock, booked } = await openSeries({ forgetsKeysAfterMs: 7_200_000 });
	const options = { ...SKIP, idempotencyKey: 'referral 7' };
	await run(createSeries({ options }));
	expect(starts(await run(createSeries({ options })))).toEqual(COURSE);
	clock.advance(86_400_000);

	expect((await run(createSeries({ options }))).json).toEqual([{ already_written: true }]);
	expect((await run(createSeries({ options, count: 5 }))).error.message).toContain('other values');
	expect(booked()).toEqual(COURSE);
});

it('needs no scope for the diary with Skip Diary Checks', async () => {
	const { clinic } = await openSeries();
	const client = clinic.addClient({ scopes: ['bookings.create', 'services.read'] });

	expect((await runStep(client, createSeries())).error.description).toContain('Skip Diary Checks');
	expect(starts(await runStep(client, createSeries({ options: SKIP })))).toEqual(COURSE);
});

it('gives a test run a booking and a summary for each visit, and stores none', async () => {
	const { credentials, writes } = await openSeries();
	const { json } = await tryOut(credentials, [createSeries()]);

	expect(json[1].map(({ start_time }) => start_time)).toEqual(COURSE);
	for (const { summary } of json[1])
		expect(summary).toMatch(/^Would create a booking\. Patient: .*Start Time: Wed .*, 10:00/);
	expect(writes()).toEqual([]);
});

it.each([
	[{ count: 0 }, "'Number of Visits' is out of range"],
	[{ count: 105 }, "'Number of Visits' is out of range"],
	[{ everyDays: 1.5 }, "'Days Apart' is not a whole number"],
	[{ everyDays: '={{ $json.missing }}' }, "'Days Apart' is empty"],
	[{ startTime: '2020-01-06 10:00' }, "'Start Time' has passed"],
	[{ additionalFields: { endTime: `${WEDNESDAYS[3]} 10:30` } }, 'a day or more after'],
	[{ startTime: `${DAY.year}-03-20 01:30`, count: 14, everyDays: 1 }, 'the clocks go forward'],
	[{ serviceVariantId: byId(variants.vaccination) }, /^The visit has no clinician/],
])('refuses %j', async (parameters, message) => {
	const { run, writes } = await openSeries();

	expect((await run(createSeries(parameters))).error.message).toMatch(message);
	expect(writes()).toEqual([]);
});
