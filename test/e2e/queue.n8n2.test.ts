import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import type { IDataObject, INode } from 'n8n-workflow';

import { SEED } from '../../sandbox/clinic';
import { byId, rowsOf, step, taskStep, UNPACED } from '../support/steps';
import type { Practice } from './support';
import { chain, fromRows, node, pollEvery, practiceNode, STEP, until } from './support';
import { BOOK_NEXT_FREE, callersBesideJobs, refusalsIn, stepMs } from './support/queueLoad';
import type { QueueMode } from './support/queueMode';
import { startQueueMode, WORKERS } from './support/queueMode';
import {
	contents,
	itWritesEachRowOnce,
	retryAfterCrash,
	TASKS,
	tasksFor,
	useJobs,
} from './support/retries';
import { emitted, triggerWorkflow, untilEmitted, untilItIsHistory } from './support/triggers';

const REAL_LIMITS = { rateLimits: true };
const BOOKINGS = { method: 'POST', path: '/v1/bookings' };
const PATIENTS = { method: 'POST', path: '/v1/patients' };
/** The API registers whoever it is sent, so only the package can prevent a double. */
const NO_MATCHING = { empty: true, quirks: { patientMatching: 'never' } } as const;

const PEOPLE = [
	['Imogen', 'Thackeray', '1961-02-14'],
	['Rafael', 'Okonkwo', '1974-05-23'],
	['Marguerite', 'Lindqvist', '1983-08-30'],
	['Tobias', 'Fairweather', '1992-11-17'],
	['Yasmin', 'Castellano', '2001-03-26'],
	['Desmond', 'Whitlock', '1955-12-19'],
].map(([firstName, lastName, dateOfBirth]) => ({ firstName, lastName, dateOfBirth }));
const SURNAMES = PEOPLE.map(({ lastName }) => lastName).sort();
const SHEET = ['First Name,Last Name,Date of Birth', ...PEOPLE.map(Object.values)].join('\n');

const asFile = (text: string) => [{ file: btoa(text) }];
const toFile = () =>
	node('convertToFile', { operation: 'toBinary', sourceProperty: 'file' }, { typeVersion: 1.1 });

const SEND_FORM = step('formResponse.create', {
	patientId: byId('={{ $json.id }}'),
	digitalFormId: byId(SEED.forms.intake),
});
const LEAD_WITH_FILE = step('lead.create', {
	additionalFields: {
		firstName: 'Ada',
		lastName: 'Quillfeather',
		attachments: { attachment: [{ fileSource: 'binary', filename: 'referral.txt' }] },
	},
	options: { waitUntilFinished: false },
});

/** What Redis gives as the time left to a key that has no end. */
const NEVER_EXPIRES = -1;
/** n8n's own data has the package's name too, in the types of its nodes. */
const isOurs = (text: string) => /(?<!n8n-nodes-)practice-platform/.test(text);

let queue: QueueMode;
const jobs = useJobs(() => queue.main);
const { practice } = jobs;

beforeAll(async () => {
	queue = await startQueueMode({
		// The cases run side by side, and each holds its executions until it needs them.
		N8N_CONCURRENCY_PRODUCTION_LIMIT: '30',
		N8N_GRACEFUL_SHUTDOWN_TIMEOUT: '3600',
		// Otherwise n8n's own clients end the process when Redis has been away for 10 s.
		QUEUE_BULL_REDIS_TIMEOUT_THRESHOLD: '300000',
		// So that a killed worker's job is noticed soon.
		QUEUE_WORKER_LOCK_DURATION: '20000',
		QUEUE_WORKER_LOCK_RENEW_TIME: '2000',
		QUEUE_WORKER_STALLED_INTERVAL: '3000',
	});
});

afterAll(() => queue?.stop());

const newPatients = ({ clinic }: Practice, count: number) =>
	rowsOf(count, () => ({ id: clinic.act.addPatient().id }));

const surnamesIn = ({ clinic }: Practice) =>
	clinic.data.patients
		.all()
		.map(({ last_name }) => last_name)
		.sort();

const sent = ({ clinic }: Practice, { method, path }: typeof BOOKINGS) =>
	clinic.requests.filter((request) => request.method === method && request.path === path);

/** The start of each visit that these patients have. */
const startTimes = ({ clinic }: Practice, patients: Array<{ id?: unknown }>) =>
	clinic.data.bookings
		.all()
		.filter(({ patient_id }) => patients.some(({ id }) => id === patient_id))
		.map(({ start_time }) => start_time);

function expectOwnSlots(opened: Practice, patients: Array<{ id?: unknown }>) {
	const times = startTimes(opened, patients);
	expect([times.length, new Set(times).size]).toEqual([patients.length, patients.length]);
}

describe('three workers', () => {
	it.concurrent('keep room for a live caller beside three bulk jobs, with no 429', async () => {
		const opened = await practice(REAL_LIMITS);

		// The callers come once the cases beside this one have stopped keeping the cores busy.
		const { jobs: runs, callers } = await callersBesideJobs(queue, opened, 35, [40, 53, 65, 82]);

		expect(runs.map(({ id }) => queue.workerOf(id))).toEqual(WORKERS);
		expect(refusalsIn(opened)).toBe(0);
		expect(callers.map(stepMs).filter((ms) => ms > 5000)).toEqual([]);
		expect(contents(opened).sort()).toEqual(tasksFor(105).sort());
		// The project's limit was full: more than one token's worth, and no room for the rest.
		const times = sent(opened, TASKS).map(({ at }) => at);
		expect(times.filter((at) => at < times[0] + 60_000).length).toBeGreaterThan(50);
	});

	it.concurrent("share the project's limit with main, and keep each job in order", async () => {
		const opened = await practice(REAL_LIMITS);
		const write = opened.nodeOf(taskStep({ content: '={{ $json.text }}' }));
		const held = await (await queue.publish(write)).holdOnEach([0, 1]);
		const texts = (job: string, count: number) =>
			rowsOf(count, (row) => ({ text: `${job} ${row}` }));
		// Each fits its own token's 30 writes a minute, but together they pass the project's 60.
		const [byHand, ...others] = [texts('Main', 20), texts('A', 25), texts('B', 25)];

		(await queue.main.run(fromRows(byHand, write))).succeeded();
		const runs = await Promise.all(held.map((each, index) => each.run(others[index])));

		expect(runs.map((run) => run.succeeded().json(STEP).length)).toEqual([25, 25]);
		expect(refusalsIn(opened)).toBe(0);
		for (const rows of [byHand, ...others]) {
			const wanted = rows.map(({ text }) => text);
			expect(contents(opened).filter((text) => wanted.includes(text))).toEqual(wanted);
		}
	});

	it.concurrent('see a form that one of them sent, in a practice too large to sweep', async () => {
		const opened = await practice();
		const { clinic, credential, nodeOf } = opened;
		const everyone = newPatients(opened, 2000);
		const trigger = practiceNode('practiceFormsTrigger', credential, {
			event: 'formCompleted',
			watch: 'everyone',
			pollTimes: pollEvery(5),
			options: { maxRequests: 12 },
		});
		const workflow = await queue.main.activate(chain(trigger, node('noOp')));
		const held = await (await queue.publish(nodeOf(SEND_FORM))).holdOnEach(WORKERS);

		const runs = await Promise.all(held.map((each, at) => each.run([everyone[500 * (at + 1)]])));
		const ids = runs.map((run) => String(run.succeeded().json(STEP)[0].id));
		for (const id of ids) clinic.act.completeForm(id);
		const allThree = async () => (await emitted(queue.main, workflow)).length >= ids.length;
		await until('the completed forms', allThree, 180_000).finally(() =>
			queue.main.deactivate(workflow),
		);

		expect((await emitted(queue.main, workflow)).map(({ id }) => id).sort()).toEqual(ids.sort());
		const lookedAt = new Set(clinic.requests.map(({ query }) => query.patient_id));
		expect(lookedAt.size).toBeLessThan(everyone.length / 4);
	});

	it.concurrent('give eight callers eight slots', async () => {
		const opened = await practice();
		const patients = newPatients(opened, 8);
		opened.clinic.faults.add({ kind: 'slow', ...BOOKINGS, delayMs: 500, times: 8 });
		const booking = await queue.publish(opened.nodeOf(BOOK_NEXT_FREE));
		const held = await booking.holdOnEach(patients.map((_, index) => index % WORKERS.length));

		const runs = await Promise.all(held.map((each, index) => each.run([patients[index]])));

		expect(new Set(runs.map((run) => queue.workerOf(run.succeeded().id))).size).toBe(3);
		expectOwnSlots(opened, patients);
	});

	it.concurrent('store a sheet once that is uploaded twice at once', async () => {
		const opened = await practice(NO_MATCHING);
		opened.clinic.faults.add({ kind: 'slow', ...PATIENTS, delayMs: 500, times: 12 });
		const upload = await queue.publish(toFile(), opened.nodeOf(step('patient.import')));
		const held = await upload.holdOnEach([0, 1]);

		const runs = await Promise.all(held.map((each) => each.run(asFile(SHEET))));

		expect(runs.map((run) => run.succeeded().json(STEP).length)).toEqual([6, 6]);
		expect(surnamesIn(opened)).toEqual(SURNAMES);
	});

	it.concurrent(
		'store each patient once from an import and a Create by another client',
		async () => {
			const opened = await practice(NO_MATCHING);
			const { clinic, nodeOf } = opened;
			clinic.faults.add({ kind: 'slow', ...PATIENTS, delayMs: 1000, times: 12 });
			const other = await queue.main.createCredential({ ...clinic.addClient(), ...UNPACED });
			const { node: type, parameters } = step('patient.create', {
				additionalFields: {
					firstName: '={{ $json.firstName }}',
					lastName: '={{ $json.lastName }}',
					dateOfBirth: '={{ $json.dateOfBirth }}',
				},
			});
			const importing = await queue.publish(toFile(), nodeOf(step('patient.import')));
			const creating = await queue.publish(practiceNode(type, other, parameters));
			const [sheet, forwards, backwards] = [
				await importing.holdOn(0),
				...(await creating.holdOnEach([1, 2])),
			];

			// One Create meets the import at the row that it is on. The other gets to its last rows first.
			const imported = sheet.run(asFile(SHEET));
			await until("the import's first row", () => sent(opened, PATIENTS).length > 0);
			const runs = [imported, forwards.run(PEOPLE), backwards.run(PEOPLE.toReversed())];

			for (const run of await Promise.all(runs)) run.succeeded();
			expect(surnamesIn(opened)).toEqual(SURNAMES);
		},
	);

	it.concurrent("fire Import Batch Finished once for each lead's file", async () => {
		const { clinic, credential, nodeOf } = await practice();
		await untilItIsHistory(clinic);
		const workflow = await queue.main.activate(
			triggerWorkflow('importBatchFinished', credential, 3),
		);
		const held = await (await queue.publish(toFile(), nodeOf(LEAD_WITH_FILE))).holdOnEach(WORKERS);

		// The polls that find the later batches are also chances to repeat the earlier ones.
		const batches = [];
		try {
			for (const each of held) {
				(await each.run(asFile('Please see Ada'))).succeeded();
				batches.push(clinic.data.importBatches.all().at(-1).id);
				await untilEmitted(queue.main, workflow, batches.at(-1));
			}
		} finally {
			await queue.main.deactivate(workflow);
		}

		expect((await emitted(queue.main, workflow)).map(({ id }) => id)).toEqual(batches);
	});

	it.concurrent("run a trigger's workflow once for each event", async () => {
		const opened = await practice();
		const trigger = practiceNode('practiceSchedulingTrigger', opened.credential, {
			event: 'bookingCanceled',
			pollTimes: pollEvery(3),
		});
		const refill = opened.nodeOf(taskStep({ content: '={{ $json.id }}' }));
		const workflow = await queue.main.activate(chain(trigger, refill));
		const canceled = [SEED.bookings.coming, SEED.bookings.remote, SEED.bookings.physiotherapy];

		for (const id of canceled) {
			opened.clinic.act.cancelBooking(id);
			await until('the task for a cancellation', () => contents(opened).includes(id));
		}
		await queue.main.deactivate(workflow);

		expect(contents(opened)).toEqual(canceled);
		const runs = await queue.main.executions(workflow);
		expect(runs.length).toBeGreaterThanOrEqual(2);
		expect(runs.map(({ id }) => queue.workerOf(id))).not.toContain(-1);
	});

	it.concurrent(
		'tell Redis no secret and no patient detail, and let every key expire',
		async () => {
			const opened = await practice({ ...REAL_LIMITS, ...NO_MATCHING });
			const { clinic, nodeOf } = opened;
			const redis = new Redis(queue.redis.address);
			const monitor = await redis.monitor();
			const commands: string[] = [];
			monitor.on('monitor', (_, words: string[]) => commands.push(words.join(' ')));
			const lifetimes = new Map<string, number>();
			async function noteLifetimes() {
				for (const key of (await redis.keys('*')).filter(isOurs)) {
					lifetimes.set(key, await redis.pttl(key));
				}
			}
			async function runOn(worker: number, nodes: INode[], rows: IDataObject[]) {
				clinic.faults.add({ kind: 'slow', method: 'POST', delayMs: 2000 });
				const running = (await (await queue.publish(...nodes)).holdOn(worker)).run(rows);
				// A lock is there only while its write is on its way.
				await until('the write', () => clinic.stalled);
				await noteLifetimes();
				(await running).succeeded();
				await noteLifetimes();
			}

			try {
				await runOn(0, [toFile(), nodeOf(step('patient.import'))], asFile(SHEET));
				const [{ id }] = clinic.data.patients.all();
				await runOn(1, [nodeOf(BOOK_NEXT_FREE)], [{ id }]);
				await runOn(2, [nodeOf(SEND_FORM)], [{ id }]);
				await runOn(0, [toFile(), nodeOf(LEAD_WITH_FILE)], asFile('Please see Ada'));
			} finally {
				monitor.disconnect();
				redis.disconnect();
			}

			const told = commands.filter(isOurs).join('\n').toLowerCase();
			const secrets = [
				...clinic.issuedTokens,
				clinic.credentials.clientSecret,
				...clinic.data.patients.all().map(({ id }) => id),
				...PEOPLE.flatMap(Object.values),
				'Quillfeather',
			];
			expect(secrets.filter((secret) => told.includes(secret.toLowerCase()))).toEqual([]);
			expect(lifetimes.size).toBeGreaterThan(0);
			expect([...lifetimes].filter(([, ms]) => ms === NEVER_EXPIRES)).toEqual([]);
		},
	);
});

itWritesEachRowOnce(() => queue.main, jobs);

it('fails only the writes that need a lock while Redis is stopped, and none once it is back', async () => {
	const opened = await practice();
	const { clinic, nodeOf } = opened;
	// Without Redis n8n cannot save an execution that failed, so the failures are kept as items.
	const booking = await queue.publish(nodeOf(BOOK_NEXT_FREE, { onError: 'continueRegularOutput' }));
	const booker = await booking.holdOn(0);
	const writer = await (await queue.publish(nodeOf(taskStep()))).holdOn(1);
	const patients = newPatients(opened, 7);
	const [first, ...others] = patients;
	for (const write of [BOOKINGS, TASKS])
		clinic.faults.add({ kind: 'slow', ...write, delayMs: 5000 });

	const running = Promise.all([booker.run(patients), writer.run(rowsOf(10))]);
	await until('the first row of each job', () => clinic.stalled === 2);
	await queue.redis.stop();
	// Redis comes back even if a job hangs, so that the later tests still have their n8n.
	await Promise.race([running, sleep(55_000, undefined, { ref: false })]).finally(
		queue.redis.start,
	);
	const [booked, written] = await running;

	const [stored, ...failed] = booked.succeeded().json(STEP);
	expect(stored).toMatchObject({ patient_id: first.id });
	const notSent = expect.stringMatching(/not sent, because n8n's Redis is out of reach/);
	expect(failed).toMatchObject(others.map(() => ({ error: notSent })));
	expect(sent(opened, BOOKINGS)).toHaveLength(1);
	// The job waits for Redis once, and not again for each row.
	expect(stepMs(booked)).toBeGreaterThan(30_000);
	expect(stepMs(booked)).toBeLessThan(60_000);
	expect(written.succeeded().json(STEP)).toHaveLength(10);
	expect(contents(opened)).toEqual(tasksFor(10));

	clinic.faults.add({ kind: 'slow', ...BOOKINGS, delayMs: 500, times: others.length });
	const held = await booking.holdOnEach([...WORKERS, ...WORKERS]);
	await Promise.all(held.map((each, index) => each.run([others[index]])));

	expectOwnSlots(opened, patients);
	const exited = [queue.main.server, ...queue.workers].filter(({ running }) => !running);
	expect(exited.map((each) => each.failure('exited').message)).toEqual([]);
});

// These end workers for good, so they come last.
describe('a worker', () => {
	it.concurrent('that is killed while it holds a lock frees it within 30 s', async () => {
		const opened = await practice();
		const { clinic, nodeOf } = opened;
		const patients = newPatients(opened, 2);
		const [holder, waiter] = await (await queue.publish(nodeOf(BOOK_NEXT_FREE))).holdOnEach([0, 2]);
		clinic.faults.add({ kind: 'stallAfter', ...BOOKINGS });

		holder.start([patients[0]]);
		await until("the holder's write", () => clinic.stalled);
		const waiting = waiter.run([patients[1]]);
		await sleep(5000);
		expect(sent(opened, BOOKINGS)).toHaveLength(1);
		await queue.workers[0].kill();
		const killedAt = clinic.now();

		(await waiting).succeeded();
		expect(sent(opened, BOOKINGS)[1].at - killedAt).toBeLessThan(30_000);
		expectOwnSlots(opened, patients);
	});

	it.concurrent(
		'that is told to stop finishes a long job that needs locks, and exits',
		async () => {
			const opened = await practice();
			const { clinic, nodeOf } = opened;
			const patients = newPatients(opened, 9);
			const job = await (await queue.publish(nodeOf(BOOK_NEXT_FREE))).holdOn(1);
			// 45 s in all, where n8n by default waits for 30.
			clinic.faults.add({ kind: 'slow', ...BOOKINGS, delayMs: 5000, times: patients.length });

			const running = job.run(patients);
			await until('the first booking', () => clinic.stalled);
			await queue.workers[1].stop(180_000);

			expect(queue.workers[1].exitCode).toBe(0);
			expect((await running).succeeded().json(STEP)).toHaveLength(patients.length);
			expectOwnSlots(opened, patients);
		},
	);
});

it('writes no row twice when a job is retried after its worker was killed', async () => {
	const results = await retryAfterCrash(queue.main, jobs, async () => {
		await Promise.all(queue.workers.map((worker) => worker.kill()));
		await queue.workers[0].start();
	});

	// Main mostly replaces a lost job's data with an error, which leaves a retry nothing to run.
	for (const { retried, stored } of results) {
		expect(stored.length).toBeGreaterThanOrEqual(13);
		expect(stored).toEqual(tasksFor(retried.status === 'success' ? 30 : stored.length));
	}
});
