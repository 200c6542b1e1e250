import { randomUUID } from 'node:crypto';
import { cp } from 'node:fs/promises';

import { SEED } from '../../sandbox/clinic';
import { DAY, londonDate } from '../../sandbox/clinic/time';
import { installPackage } from '../../sandbox/n8n/package';
import { CASES } from '../shared/polling/cases';
import { FORBIDDEN } from '../support/mishaps';
import { RELEASED_TARBALL } from '../support/released';
import { byId, rowsOf, step, taskStep } from '../support/steps';
import type { OwnN8n, Practice } from './support';
import { fromRows, openPractice, startOwnN8n, STEP, tarball } from './support';
import { emitted, triggerWorkflow, untilEmitted, untilItIsHistory } from './support/triggers';

/** Between them they go by a timestamp, by the clock, by comparing, and patient by patient. */
const EVENTS = [
	...['bookingCreated', 'bookingCanceled', 'patientCreated', 'paymentReceived'],
	...['bookingStartsSoon', 'bookingRescheduled', 'invoiceStatusChanged', 'formCompleted'],
];
const POLL_SECONDS = 4;
const PATIENTS = [SEED.patients.wei, SEED.patients.yusuf, SEED.patients.chloe];

/** What users saved names version 1 of each node. */
const AS_RELEASED = { typeVersion: 1 };

let n8n: OwnN8n;
/** A copy that stays on the release, to show which `event_id`s that would have given. */
let notUpgraded: OwnN8n;
const practices: Practice[] = [];

async function newPractice() {
	const practice = await openPractice(n8n);
	practices.push(practice);
	return practice;
}

async function startTrigger(event: string) {
	const { clinic, credential } = await newPractice();
	const { table, prepare, happen } = CASES[event];
	// A seeded visit would fall due at some times of day.
	if (table === 'bookings') {
		for (const { id } of clinic.data.bookings.all()) clinic.act.remove('bookings', id);
	}
	const ids = { before: randomUUID(), during: randomUUID(), after: randomUUID() };
	const history = randomUUID();
	for (const id of [history, ...Object.values(ids)]) prepare?.(clinic, id);
	happen(clinic, history);
	await untilItIsHistory(clinic);

	const draft = triggerWorkflow(event, credential, POLL_SECONDS);
	Object.assign(draft.nodes[0], AS_RELEASED);
	const workflow = await n8n.activate(draft);
	happen(clinic, ids.before);
	await untilEmitted(n8n, workflow, ids.before);
	return { event, ids, workflow, happen: (id: string) => happen(clinic, id) };
}

async function writeWithOwnKey() {
	const { clinic, nodeOf } = await newPractice();
	const write = taskStep({ options: { idempotencyKey: '=order-{{ $json.index }}' } });
	const workflow = await n8n.createWorkflow(fromRows(rowsOf(2), nodeOf(write, AS_RELEASED)));
	const first = (await n8n.run(workflow)).succeeded();
	return { clinic, workflow, first };
}

/** Fails a job at its second request, which the clinic stores though n8n never hears so. */
async function failMidway({ clinic, run }: Practice, write, rows) {
	const writes = { method: 'POST', path: /^\/v1\// };
	clinic.faults.add({ kind: 'errorAfter', ...writes, skip: 1 });
	clinic.faults.add({ ...FORBIDDEN, ...writes, skip: 1 });
	const failed = await run(write, rows, AS_RELEASED);
	expect(failed.status).toBe('error');
	return failed.id;
}

async function failTasks() {
	const practice = await newPractice();
	const stored = () => practice.clinic.data.tasks.all().map(({ content }) => content);
	const id = await failMidway(practice, taskStep(), rowsOf(4));
	expect(stored()).toHaveLength(2);
	return { id, stored };
}

async function failBatches() {
	const practice = await newPractice();
	const [patient] = PATIENTS;
	const results = () => practice.clinic.data.testResults.all();
	const stored = () => results().filter(({ patient_id }) => patient_id === patient);
	const write = step('testResult.createMany', {
		patientId: byId(patient),
		title: '=Result {{ $json.index }}',
	});
	const id = await failMidway(practice, write, rowsOf(210));
	expect(stored()).toHaveLength(200);
	return { id, stored };
}

async function failBookings() {
	const practice = await newPractice();
	const { clinic } = practice;
	const book = step('booking.create', {
		patientId: byId('={{ $json.patient }}'),
		serviceVariantId: byId(SEED.variants.consultation),
		timing: 'nextFreeSlot',
		fromDate: londonDate(clinic.now() + 30 * DAY),
	});
	const taken = await practice.run(book, [{ patient: SEED.patients.sian }], AS_RELEASED);
	const earliest = String(taken.succeeded().json(STEP)[0].id);
	const stored = () =>
		clinic.data.bookings.all().filter((each) => PATIENTS.includes(each.patient_id));
	const id = await failMidway(
		practice,
		book,
		PATIENTS.map((patient) => ({ patient })),
	);
	expect(stored()).toHaveLength(2);
	return { id, stored, freeAnEarlierSlot: () => clinic.act.cancelBooking(earliest) };
}

async function setUpOnTheRelease() {
	const [triggers, ownKey, tasks, batches, bookings] = await Promise.all([
		Promise.all(EVENTS.map(startTrigger)),
		writeWithOwnKey(),
		failTasks(),
		failBatches(),
		failBookings(),
	]);
	return { triggers, ownKey, tasks, batches, bookings };
}

let saved: Awaited<ReturnType<typeof setUpOnTheRelease>>;

beforeAll(async () => {
	n8n = await startOwnN8n({ install: (folder) => installPackage(RELEASED_TARBALL, folder) });
	saved = await setUpOnTheRelease();
	await n8n.server.stop();

	for (const { happen, ids } of saved.triggers) happen(ids.during);
	saved.bookings.freeAnEarlierSlot();

	const { folder } = n8n.handle;
	notUpgraded = await startOwnN8n({ install: (copy) => cp(folder, copy, { recursive: true }) });
	await installPackage(tarball(), folder);
	await n8n.server.start();
}, 600_000);

afterAll(async () => {
	await n8n?.server.kill();
	await notUpgraded?.server.kill();
	await Promise.all(practices.map(({ clinic }) => clinic.close()));
});

describe('a trigger that was active', () => {
	const triggerFor = (event: string) => saved.triggers.find((trigger) => trigger.event === event);

	async function untilEachHasEmitted(when: 'during' | 'after') {
		for (const { workflow, ids } of saved.triggers) {
			for (const each of [n8n, notUpgraded]) await untilEmitted(each, workflow, ids[when]);
		}
	}

	beforeAll(async () => {
		await untilEachHasEmitted('during');
		// The poll that finds one more event is a chance to repeat the others.
		for (const { happen, ids } of saved.triggers) happen(ids.after);
		await untilEachHasEmitted('after');
	});

	it.each(EVENTS)('misses and repeats no %s', async (event) => {
		const { workflow, ids } = triggerFor(event);

		expect(await emitted(n8n, workflow)).toMatchObject(
			Object.values(ids).map((id) => ({ ...CASES[event].item, id, event })),
		);
	});

	it.each(EVENTS)('gives each %s the event_id that the release gives it', async (event) => {
		const eventIds = async (from: OwnN8n) =>
			(await emitted(from, triggerFor(event).workflow)).map(({ event_id }) => event_id);

		const released = await eventIds(notUpgraded);

		expect(new Set(released).size).toBe(3);
		expect(await eventIds(n8n)).toEqual(released);
	});
});

it('does not write again under the Idempotency Key that the release used', async () => {
	const { clinic, workflow, first } = saved.ownKey;

	const second = (await n8n.run(workflow)).succeeded();

	expect(second.json(STEP)).toMatchObject(first.json(STEP).map(({ id }) => ({ id })));
	expect(clinic.data.tasks.size).toBe(2);
});

describe('"Retry execution" of a job that failed on the release', () => {
	const retry = async (id: string) => (await n8n.retry(id)).succeeded().json(STEP);

	it('writes each task once', async () => {
		const { id, stored } = saved.tasks;

		expect(await retry(id)).toHaveLength(4);
		expect(stored()).toEqual(['Task 0', 'Task 1', 'Task 2', 'Task 3']);
	});

	it('writes each row of Create Many once', async () => {
		const { id, stored } = saved.batches;

		expect(await retry(id)).toHaveLength(210);
		expect(stored().map(({ title }) => title)).toEqual(
			rowsOf(210).map(({ index }) => `Result ${index}`),
		);
	});

	it('books each patient once, though the next free slot has changed', async () => {
		const { id, stored } = saved.bookings;

		expect(await retry(id)).toHaveLength(3);
		expect(stored().map(({ patient_id }) => patient_id)).toEqual(PATIENTS);
		expect(new Set(stored().map(({ start_time }) => start_time)).size).toBe(3);
	});
});
