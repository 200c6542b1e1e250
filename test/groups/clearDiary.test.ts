import { SEED } from '../../sandbox/clinic';
import { tryOut } from '../shared/testRuns/editor';
import { FORBIDDEN, UNKNOWN_ID } from '../support/mishaps';
import { byId, byName, rowsOf, step } from '../support/steps';
import { retryExecution, runStep } from '../support/workflows';
import { addPeriod, addSickDay, CLEARED, clearDiary, UNTOUCHED } from './awkwardDiary';
import { at, CONTINUE, day, open, ROOM, shown, utc } from './diary';

const { patients, variants, clinicians } = SEED;
const MODES = ['move', 'cover', 'cancel'];
const VISIT_WRITES = { move: 'PATCH', cover: 'PATCH', cancel: 'POST' };
const toVisit = (visits) => ({ method: VISIT_WRITES[visits], path: /^\/v1\/bookings\// });
const outline = ({ json }) =>
	json.map((item) => item.error ?? `${item.outcome} ${item.start_time}`);

async function openSickDay(quirks?) {
	const rig = await open(quirks);
	const ids = addSickDay(rig.clinic);
	const { availabilityPeriods } = rig.clinic.data;
	const before = availabilityPeriods.size;
	return {
		...rig,
		ids,
		blocks: () => availabilityPeriods.all().slice(before),
		/** The requests to a booking that the API carried out. */
		changes: () =>
			rig.writes().filter(({ path, status }) => path.includes('/bookings/') && status < 300),
	};
}

const placed = (visits) => CLEARED[visits].filter(({ outcome }) => outcome !== 'unplaced');

describe.each(MODES)('a sick day whose visits are to %s', (visits) => {
	it('is blocked and cleared, and a second run does nothing', async () => {
		const { run, ids, stored, blocks, writes } = await openSickDay();
		const untouched = () => structuredClone(UNTOUCHED.map((name) => stored(ids[name])));
		const before = untouched();
		const { json } = await run(clearDiary({ visits }));

		expect(json).toMatchObject(CLEARED[visits]);
		for (const item of json) {
			const { start_time, end_time, clinician_id, status } = item;
			expect(stored(item.id)).toMatchObject({ start_time, end_time, clinician_id, status });
			expect(item.availability_period_id).toBe(blocks()[0].id);
			expect(item.unplaced_reason === null).toBe(item.outcome !== 'unplaced');
			expect(item.unplaced_reason ?? '').not.toMatch(/Options|Skip/);
		}
		expect(json[0]).toMatchObject({
			patient_email: expect.stringContaining('@'),
			patient_phone_number: expect.stringMatching(/^\+44/),
			previous_start_time_london: shown('09:00'),
		});
		expect(blocks()).toMatchObject([
			{ start_time: utc('23:00', -1), end_time: `${day()}T22:59:59Z` },
		]);
		expect(untouched()).toEqual(before);

		const written = writes().length;
		const again = await run(clearDiary({ visits }));
		expect(again.json).toMatchObject(CLEARED[visits].filter((each) => each.outcome === 'unplaced'));
		expect(writes()).toHaveLength(written);
	});

	it('is foretold by a dry run', async () => {
		const { run, writes } = await openSickDay();
		const { json } = await run(clearDiary({ visits, options: { dryRun: true } }));

		expect(json).toMatchObject(CLEARED[visits]);
		for (const { outcome, summary, block_summary } of json) {
			expect(summary).toMatch(outcome === 'unplaced' ? /^Would leave/ : /^Would (update|cancel)/);
			expect(block_summary).toBe(`Would block the diary from ${shown('00:00')} to 23:59.`);
		}
		expect(writes()).toEqual([]);
	});

	it('says what it has changed when it stops, and a retry outputs every visit', async () => {
		const { run, clinic, credentials, blocks, changes } = await openSickDay();
		clinic.faults.add({ ...FORBIDDEN, ...toVisit(visits), skip: 2 });
		const failed = await run(clearDiary({ visits }));
		expect(failed.error.description).toMatch(/is now blocked.*have been changed: Tue[^;]+; Tue/);

		const { json } = await retryExecution(credentials, failed, clearDiary({ visits }));
		expect(json).toMatchObject(CLEARED[visits]);
		expect(json.filter(({ was_replayed }) => was_replayed)).toHaveLength(2);
		expect(json[0].availability_period_id).toBe(blocks()[0].id);
		expect([blocks().length, changes().length]).toEqual([1, placed(visits).length]);
		expect(outline(await run(clearDiary({ visits }))).join()).not.toContain(
			placed(visits)[0].outcome,
		);
	});

	it('has the visits of a run that stopped output by the next run, and by that one only', async () => {
		const { run, clinic, changes } = await openSickDay();
		clinic.faults.add({ ...FORBIDDEN, ...toVisit(visits), skip: 2 });
		await run(clearDiary({ visits }));

		expect((await run(clearDiary({ visits, from: day(7), to: day(7) }))).json).toEqual([]);
		for (const dryRun of [true, false]) {
			const { json } = await run(clearDiary({ visits, options: { dryRun } }));
			expect(json).toMatchObject(CLEARED[visits]);
			expect(json.filter(({ was_replayed }) => was_replayed)).toHaveLength(2);
		}
		expect(changes()).toHaveLength(placed(visits).length);
		expect(outline(await run(clearDiary({ visits }))).join()).not.toContain(
			placed(visits)[0].outcome,
		);
	});

	it('reports a change whose answer was lost', async () => {
		const { run, clinic, credentials } = await openSickDay();
		clinic.faults.add({ kind: 'errorAfter', ...toVisit(visits) });
		clinic.faults.add({ kind: 'gatewayHtml', ...toVisit(visits), times: 7 });
		const failed = await run(clearDiary({ visits }));
		expect(failed.error.description).toContain('unconfirmed');
		expect(failed.error.message).toContain(
			visits === 'move'
				? `The visit on ${shown('09:00')} may have been moved to ${shown('10:00', 1)}`
				: `The visit on ${shown(visits === 'cover' ? '09:30' : '09:00')} may have been changed`,
		);

		const { json } = await retryExecution(credentials, failed, clearDiary({ visits }));
		expect(json).toMatchObject(CLEARED[visits]);
	});

	it('changes and reports each visit once for two runs at the same moment', async () => {
		const { run, blocks, changes } = await openSickDay();
		const runs = await Promise.all(rowsOf(2).map(() => run(clearDiary({ visits }))));
		const done = runs.flatMap(({ json }) => json).filter(({ outcome }) => outcome !== 'unplaced');

		expect(runs.map(({ error }) => error)).toEqual([undefined, undefined]);
		expect(done).toHaveLength(placed(visits).length);
		expect([blocks().length, changes().length]).toEqual([1, done.length]);
	});
});

describe('a new run', () => {
	async function openWithTwoVisits(later = 0) {
		const rig = await open();
		rig.add();
		rig.add({ patient_id: patients.wei, start_time: utc('10:00', later) });
		return rig;
	}
	const BOTH = [`moved ${utc('08:00', 1)}`, `moved ${utc('08:30', 1)}`];

	it('outputs the visits of an earlier item, which were lost when a later one failed', async () => {
		const { run, clinic } = await openWithTwoVisits(7);
		const each = clearDiary({ from: '={{ $json.day }}', to: '={{ $json.day }}' });
		const rows = [{ day: day() }, { day: day(7) }];
		clinic.faults.add({ ...FORBIDDEN, path: '/v1/availability_periods', skip: 1 });
		await run(each, { rows });

		expect(outline(await run(each, { rows }))).toEqual([BOTH[0], `moved ${utc('08:00', 8)}`]);
	});

	it('outputs the visits of an execution that someone stopped', async () => {
		const { run, clinic, clock, credentials, sent } = await openWithTwoVisits();
		clinic.faults.add({ kind: 'slow', method: 'PATCH', delayMs: 100, skip: 1 });
		const running = runStep(credentials, clearDiary());
		await clock.until(() => sent('PATCH').length > 1);
		running.cancel();
		await running.catch(() => {});
		const stoppedAt = Date.now();
		// The clinic is slow in real time, which the clock's jumps do not shorten.
		await clock.until(() => sent('PATCH')[1].status === 200 && Date.now() > stoppedAt + 1000);

		expect(outline(await run(clearDiary()))).toEqual(BOTH);
	});

	it('after Continue, outputs only the visit whose answer was lost', async () => {
		const { run, clinic } = await openWithTwoVisits();
		clinic.faults.add({ kind: 'errorAfter', method: 'PATCH', skip: 1 });
		clinic.faults.add({ kind: 'gatewayHtml', method: 'PATCH', skip: 1, times: 7 });
		expect(outline(await run(clearDiary(), { settings: CONTINUE })).slice(1)).toEqual([BOTH[0]]);

		expect(outline(await run(clearDiary()))).toEqual([BOTH[1]]);
	});
});

describe('the absence', () => {
	it('may be part of a day, and takes in a visit that runs into it', async () => {
		const { run, add } = await open();
		add({ start_time: utc('08:30') });
		add({ patient_id: patients.wei, start_time: utc('09:00'), end_time: utc('09:45') });
		add({ patient_id: patients.amara, start_time: utc('12:00') });

		expect(outline(await run(clearDiary({ from: at('10:30'), to: at('13:00') })))).toEqual([
			`moved ${utc('12:30')}`,
		]);
	});

	it('leaves the visits that are over, and moves one that has begun', async () => {
		const { run, add, clock } = await open();
		add({ start_time: utc('08:00') });
		const id = add({ patient_id: patients.wei, start_time: utc('09:00') });
		clock.advance(Date.parse(utc('09:10')) - Date.now());

		expect((await run(clearDiary())).json).toMatchObject([{ id, start_time: utc('08:00', 1) }]);
	});

	it('may last months', async () => {
		const { run, add } = await open();
		add();
		add({ patient_id: patients.wei, start_time: utc('09:00', 56) });

		expect(outline(await run(clearDiary({ to: day(62) })))).toEqual([
			`moved ${utc('08:00', 63)}`,
			`moved ${utc('08:30', 63)}`,
		]);
	});

	it.each([
		[
			'within a recorded holiday',
			true,
			(clinic) => addPeriod(clinic, utc('00:00', -3), utc('00:00', 1)),
		],
		['with Block Diary off', false, () => {}],
	])('adds no period %s', async (_, blockDiary, prepare) => {
		const { run, add, clinic, sent } = await open();
		add();
		prepare(clinic);

		expect(outline(await run(clearDiary({ blockDiary })))).toEqual([`moved ${utc('08:00', 1)}`]);
		expect(sent('POST')).toEqual([]);
	});

	it('is blocked even with no visit in it', async () => {
		const { run, sent, clinic } = await open();
		const result = await run(clearDiary());

		expect(result.json).toEqual([]);
		expect(JSON.stringify(result.run.data.resultData.runData)).toContain(
			clinic.data.availabilityPeriods.all().at(-1).id,
		);
		expect(sent('POST', '/v1/availability_periods')).toHaveLength(1);
	});

	it.each([false, true])('may be one of several days in a row (dry run: %s)', async (dryRun) => {
		const { run, add } = await open();
		add();
		const each = clearDiary({
			from: '={{ $json.day }}',
			to: '={{ $json.day }}',
			options: { dryRun },
		});
		const rows = [0, 1, 0].map((later) => ({ day: day(later) }));

		const settings = dryRun ? CONTINUE : undefined;

		expect(outline(await run(each, { rows, settings }))).toEqual([`moved ${utc('08:00', 2)}`]);
	});

	it.each(['Europe/London', 'America/New_York'])(
		'includes a last day that is counted from $today in %s',
		async (zone) => {
			const { run, add, blocks } = await openSickDay();
			add({ patient_id: patients.margaret, start_time: utc('09:00', 8) });
			const midnight = (later) => `={{ DateTime.fromISO('${day(later)}', { zone: '${zone}' }) }}`;
			const result = await run(clearDiary({ from: midnight(7), to: midnight(8) }));

			expect(outline(result)).toEqual([`moved ${utc('08:00', 9)}`]);
			expect(blocks()).toMatchObject([
				{ start_time: utc('23:00', 6), end_time: `${day(8)}T22:59:59Z` },
			]);
		},
	);

	it('ends at a midnight that is written with its offset', async () => {
		const { run, add } = await open();
		add({ start_time: utc('09:00', 1) });

		const evening = { from: at('18:00'), to: `${day(1)}T00:00:00+01:00` };
		expect((await run(clearDiary(evening))).json).toEqual([]);
	});
});

describe('a move', () => {
	it("keeps a patient's visits in order, and none overruns the working day", async () => {
		const { run, add, clinic } = await open();
		addPeriod(clinic, utc('08:00', 1), utc('15:30', 1));
		add({ end_time: utc('10:00') });
		add({ service_variant_id: variants.followUp, start_time: utc('13:00') });

		expect(outline(await run(clearDiary()))).toEqual([
			`moved ${utc('08:00', 2)}`,
			`moved ${utc('09:00', 2)}`,
		]);
	});

	it.each([
		['a time before it', 2, 0, `moved ${utc('08:00', 1)}`],
		['no time before it', 1, 0, `unplaced ${utc('09:00')}`],
		['the absence beyond it', 7, 62, `unplaced ${utc('09:00')}`],
	])("never passes the patient's next visit of a course: %s", async (_, next, last, expected) => {
		const { run, add } = await open();
		add();
		add({ service_variant_id: variants.skinConsultation, start_time: utc('14:00', next) });
		const result = await run(clearDiary({ to: day(last) }));

		expect(outline(result)).toEqual([expected]);
		expect(result.json[0].unplaced_reason).toEqual(
			next === 2 ? null : expect.stringContaining(`for this service, on ${shown('15:00', next)}`),
		);
	});

	it.each([false, true])('moves a daily course as a whole (dry run: %s)', async (dryRun) => {
		const { run, add } = await open();
		for (const later of [-1, 0, 1]) add({ start_time: utc('09:00', later) });
		const days = { from: '={{ $json.from }}', to: '={{ $json.to }}', options: { dryRun } };
		const rows = [
			{ from: day(-1), to: day() },
			{ from: day(1), to: day(1) },
		];

		expect(outline(await run(clearDiary(days), { rows }))).toEqual(
			[2, 3, 6].map((later) => `moved ${utc('08:00', later)}`),
		);
	});

	it.each(['its own', "its slot's"])('waits until %s room is free', async (whose) => {
		const { run, add, clinic, stored } = await open();
		const id = add({ room_id: whose === 'its own' ? ROOM : null });
		for (const period of whose === 'its own' ? [] : clinic.data.availabilityPeriods.all())
			period.room_id = ROOM;
		const inRoom = { service_variant_id: variants.skinConsultation, room_id: ROOM };
		add({ ...inRoom, patient_id: patients.wei, start_time: utc('08:15', 1) });
		add({ ...inRoom, patient_id: patients.amara, start_time: utc('09:00', 1), status: 'canceled' });
		await run(clearDiary());

		expect(stored(id)).toMatchObject({ start_time: utc('09:00', 1), room_id: ROOM });
	});

	it("takes its slot's room, and keeps its own location", async () => {
		const { run, add, clinic, stored } = await open();
		addPeriod(clinic, utc('06:00', 1), utc('07:00', 1), {
			availability_type: 'availability',
			service_variant_ids: [variants.consultation],
			room_id: ROOM,
		});
		const ids = [
			add(),
			add({
				patient_id: patients.wei,
				start_time: utc('10:00'),
				location_id: SEED.locations.richmond,
			}),
		];
		await run(clearDiary());

		expect(ids.map(stored)).toMatchObject([
			{ start_time: utc('06:00', 1), room_id: ROOM },
			{ start_time: utc('06:30', 1), room_id: null, location_id: SEED.locations.richmond },
		]);
	});

	it('chooses again when the API refuses a time, and gives up on that visit alone', async () => {
		const { run, add, clinic } = await open({ rememberRefusals: true });
		add();
		add({ patient_id: patients.wei, start_time: utc('10:00') });
		const body = { error: { message: 'The room is closed' } };
		clinic.faults.add({ kind: 'reply', status: 422, body, method: 'PATCH', times: 4 });
		const result = await run(clearDiary());

		expect(outline(result)).toEqual([`unplaced ${utc('09:00')}`, `moved ${utc('08:30', 1)}`]);
		expect(result.json[0].unplaced_reason).toContain('The room is closed');
	});

	it('gives way to what staff book and cancel meanwhile', async () => {
		const { run, add, clinic, clock, sent } = await open();
		add();
		const called = add({ patient_id: patients.wei, start_time: utc('10:00') });
		add({ patient_id: patients.amara, start_time: utc('11:00') });
		clinic.faults.add({ kind: 'slow', method: 'PATCH', delayMs: 100 });
		const running = run(clearDiary());
		await clock.until(() => sent('PATCH').length > 0);
		clinic.act.cancelBooking(called);
		add({ patient_id: patients.priya, start_time: utc('08:30', 1) });

		expect(outline(await running)).toEqual([
			`moved ${utc('08:00', 1)}`,
			`moved ${utc('09:00', 1)}`,
		]);
	});

	it('costs five requests a visit', async () => {
		const { run, add, clinic, sent } = await open();
		for (let index = 0; index < 32; index++) {
			const start_time = new Date(Date.parse(utc('08:00')) + index * 900_000).toISOString();
			add({
				patient_id: clinic.act.addPatient().id,
				service_variant_id: variants.followUp,
				start_time,
			});
		}
		const { json } = await run(clearDiary());

		expect(new Set(json.map(({ start_time }) => start_time)).size).toBe(32);
		expect(json.at(-1).start_time).toBe(utc('15:45', 1));
		expect(sent('GET').length + sent('PATCH').length).toBeLessThanOrEqual(32 * 5 + 10);
	});
});

describe('a colleague', () => {
	const cover = (later, parameters = {}) =>
		clearDiary({ visits: 'cover', from: day(later), to: day(later), ...parameters });

	it('gets no visit on a day when they do not work', async () => {
		const { run, add } = await open();
		add({ start_time: utc('09:00', 1) });

		expect((await run(cover(1))).json).toMatchObject([
			{ outcome: 'unplaced', unplaced_reason: "It is outside the colleague's working hours." },
		]);
	});

	it('gets no visit when a later item has them away too', async () => {
		const { run, add } = await open();
		add();
		const rows = [
			{ who: 'Okafor', way: 'cover' },
			{ who: 'Lindqvist', way: 'cancel' },
		];
		const each = cover(0, { clinicianId: byName('={{ $json.who }}'), visits: '={{ $json.way }}' });

		expect((await run(each, { rows })).json).toMatchObject([
			{ outcome: 'unplaced', unplaced_reason: 'The colleague is away too.' },
		]);
	});

	it('who has no hours in the diary, as a locum, is held to none', async () => {
		const { run, add, clinic } = await open();
		for (const { id, clinician_id } of clinic.data.availabilityPeriods.all())
			if (clinician_id === clinicians.lindqvist) clinic.act.removePeriod(id);
		add({ start_time: utc('09:00', 1) });

		expect(outline(await run(cover(1)))).toEqual([`covered ${utc('09:00', 1)}`]);
	});
});

it("takes its way from a form's answer, with a colleague only where one is needed", async () => {
	const { run, add } = await open();
	const rows = ['Give to a colleague', 'Cancel', 'Move to the next free time'].map((way, index) => {
		add({ start_time: utc('09:00', index * 7) });
		return { way, day: day(index * 7), colleague: index === 0 ? 'Lindqvist' : '' };
	});
	const each = clearDiary({
		from: '={{ $json.day }}',
		to: '={{ $json.day }}',
		visits: '={{ $json.way }}',
		coverClinicianId: byName('={{ $json.colleague }}'),
	});
	const { json } = await run(each, { rows });

	expect(json.map(({ outcome }) => outcome)).toEqual(['covered', 'canceled', 'moved']);
});

it('under Continue, outputs its failure and then the visits that it has changed', async () => {
	const { run, clinic } = await openSickDay();
	clinic.faults.add({ ...FORBIDDEN, method: 'PATCH', skip: 1 });

	expect(outline(await run(clearDiary(), { settings: CONTINUE }))).toEqual([
		expect.stringContaining('Disabled'),
		`moved ${utc('09:00', 1)}`,
	]);
});

it('changes no visit if the diary cannot be blocked', async () => {
	const { run, clinic, changes } = await openSickDay();
	clinic.faults.add({ ...FORBIDDEN, path: '/v1/availability_periods' });

	expect((await run(clearDiary())).error.message).toContain('could not be blocked');
	expect(changes()).toEqual([]);
});

it('names a missing scope before it blocks anything', async () => {
	const { clinic, writes } = await openSickDay();
	const scopes = ['clinicians.read', 'clinician_agenda.read', 'availability_periods.create'];
	const { error } = await runStep(clinic.addClient({ scopes }), clearDiary());

	expect(`${error.message} ${error.description}`).toContain('bookings.read');
	expect(writes()).toEqual([]);
});

it("in a test run conceals contacts, and the run's later nodes see its changes", async () => {
	const { credentials, clinic, writes } = await openSickDay();
	const get = step('booking.get', { bookingId: byId('={{ $json.id }}') });
	const { json } = await tryOut(credentials, [clearDiary(), get]);

	expect(json[1]).toMatchObject(CLEARED.move);
	expect(json[2].map((item) => item.start_time)).toEqual(json[1].map((item) => item.start_time));
	expect(JSON.stringify(json)).not.toContain(clinic.data.patients.get(patients.sian).email);
	expect(writes()).toEqual([]);
});

it.each([
	[{ to: day(-1) }, "'To' is not after 'From'"],
	[{ from: '2020-01-06', to: '2020-01-07' }, 'The absence is over'],
	[{ to: day(500) }, 'more than 400 days'],
	[{ to: '={{ $json.missing }}' }, "'To' is empty"],
	[{ visits: 'cover', coverClinicianId: byName('Okafor') }, 'the clinician who is away'],
	[{ visits: 'cover', coverClinicianId: byId(UNKNOWN_ID) }, /clinician/i],
	[{ visits: 'cover', coverClinicianId: byName('') }, "'Colleague' is empty"],
	[{ visits: '={{ "Postpone" }}' }, "'Visits'"],
	[{ visits: '={{ $json.missing }}' }, "'Visits' is empty"],
	[{ clinicianId: byName('Dr Nobody') }, 'matches no clinician'],
])('refuses %j', async (parameters, message) => {
	const { run, writes } = await openSickDay();

	expect((await run(clearDiary(parameters))).error.message).toMatch(message);
	expect(writes()).toEqual([]);
});
