import { randomUUID } from 'node:crypto';
import type { INode } from 'n8n-workflow';

import type { ClinicOptions } from '../../sandbox/clinic';
import { SEED, startClinic } from '../../sandbox/clinic';
import { fetchAndClose } from '../../sandbox/loopback';
import type { Saved } from '../../sandbox/n8n/editor';
import { installPackage } from '../../sandbox/n8n/package';
import { N8nServer } from '../../sandbox/n8n/server';
import { freePort } from '../../sandbox/ports';
import { rowsOf } from '../support/steps';
import type { OwnN8n } from './support';
import {
	chain,
	fromRows,
	isN8n2,
	node,
	pollEvery,
	practiceNode,
	scratchFolder,
	startOwnN8n,
	tarball,
	until,
} from './support';
import { startPostgres, startRedis } from './support/queueServices';
import {
	itWritesEachRowOnce,
	retryAfterCrash,
	sixCallers,
	tasksFor,
	useJobs,
} from './support/retries';

const cleanUps: Array<() => Promise<unknown>> = [];
const workers: N8nServer[] = [];
let main: OwnN8n;

beforeAll(async () => {
	const env = {
		EXECUTIONS_MODE: 'queue',
		N8N_ENCRYPTION_KEY: randomUUID(),
		N8N_DEFAULT_BINARY_DATA_MODE: isN8n2 ? 'database' : 'default',
		// One job for each worker at a time, so that two jobs need both.
		N8N_CONCURRENCY_PRODUCTION_LIMIT: '1',
		// So that a killed worker's job is noticed soon.
		QUEUE_WORKER_LOCK_DURATION: '20000',
		QUEUE_WORKER_LOCK_RENEW_TIME: '2000',
		QUEUE_WORKER_STALLED_INTERVAL: '3000',
	};
	for (const start of [startPostgres, startRedis]) {
		const service = await start();
		cleanUps.push(service.stop);
		Object.assign(env, service.env);
	}
	main = await startOwnN8n({ env });
	cleanUps.push(() => main.server.stop());

	while (workers.length < 2) {
		const folder = await scratchFolder();
		await installPackage(tarball(), folder);
		const worker = new N8nServer({ role: 'worker', folder, port: await freePort(), env });
		workers.push(worker);
		cleanUps.push(() => worker.stop());
		await worker.start();
	}
});

afterAll(async () => {
	for (const cleanUp of cleanUps.reverse()) await cleanUp();
});

async function openClinic(options?: ClinicOptions) {
	const clinic = await startClinic(options);
	cleanUps.push(() => clinic.close());
	return clinic;
}

function createTask(credential: Saved, content: string): INode {
	const parameters = { resource: 'task', operation: 'create', content, dueDate: '={{ $today }}' };
	return practiceNode('practiceTasks', credential, parameters);
}

const workerOf = (id: string) =>
	workers.findIndex((worker) => worker.log().includes(`Worker started execution ${id} `));

it('loses and doubles nothing when the processes together exceed the write limit', async () => {
	const clinic = await openClinic();
	const credential = await main.createCredential(clinic.credentials);
	const workflow = await main.activate(
		chain(
			node('webhook', { path: 'rows', httpMethod: 'POST' }, { webhookId: 'rows' }),
			node('splitOut', { fieldToSplitOut: 'body.rows' }),
			createTask(credential, '={{ $json.text }}'),
		),
	);
	// Each process has a token, and keeps to its 30 writes. The three share the project's 60.
	(await main.run(fromRows(rowsOf(20), createTask(credential, 'By hand')))).succeeded();
	const jobs = ['A', 'B'].map((job) =>
		rowsOf(25, (index) => ({ text: `Job ${job} row ${index}` })),
	);

	await Promise.all(
		jobs.map((rows) =>
			fetchAndClose(`${main.url}/webhook/rows`, {
				method: 'POST',
				headers: { 'content-type': 'application/json' },
				body: JSON.stringify({ rows }),
			}),
		),
	);
	const bothEnded = async () => {
		const ended = await main.executions(workflow);
		return ended.length === 2 && ended;
	};
	const runs = await until('both jobs', bothEnded, 240_000);

	expect(runs.map((run) => run.succeeded().json('practiceTasks').length)).toEqual([25, 25]);
	expect(runs.map((run) => workerOf(run.id)).sort()).toEqual([0, 1]);
	expect(clinic.requests.some(({ status }) => status === 429)).toBe(true);
	const stored = JSON.stringify(clinic.data.tasks.all()).match(/Job . row \d+/g) ?? [];
	for (const [index, job] of ['A', 'B'].entries()) {
		expect(stored.filter((text) => text.startsWith(`Job ${job}`))).toEqual(
			jobs[index].map(({ text }) => text),
		);
	}
});

it('fires a trigger once for each event, and runs its workflow on a worker', async () => {
	const clinic = await openClinic({ rateLimits: false });
	const credential = await main.createCredential({ ...clinic.credentials, requestsPerMinute: 1e6 });
	const trigger = practiceNode('practiceSchedulingTrigger', credential, {
		event: 'bookingCanceled',
		pollTimes: pollEvery(3),
	});
	const workflow = await main.activate(
		chain(trigger, createTask(credential, '=Refill {{ $json.id }}')),
	);
	const refills = () => JSON.stringify(clinic.data.tasks.all()).match(/(?<=Refill )[\w-]+/g) ?? [];
	// The polls that find the later cancellations are also chances to repeat the earlier ones.
	const canceled = [SEED.bookings.coming, SEED.bookings.remote, SEED.bookings.physiotherapy];

	for (const id of canceled) {
		clinic.act.cancelBooking(id);
		await until('the task for a cancellation', () => refills().includes(id));
	}
	await main.deactivate(workflow);

	expect(refills()).toEqual(canceled);
	const runs = await main.executions(workflow);
	expect(runs.length).toBeGreaterThanOrEqual(2);
	expect(runs.map((run) => workerOf(run.id))).not.toContain(-1);
});

const jobs = useJobs(() => main);

itWritesEachRowOnce(() => main, jobs);

it('gives six callers on two workers six times, where the API refuses a clash', async () => {
	expect(new Set(await sixCallers(jobs, false)).size).toBe(6);
});

it('writes no row twice when a job is retried after its worker was killed', async () => {
	const results = await retryAfterCrash(main, jobs, async () => {
		await Promise.all(workers.map((worker) => worker.kill()));
		await workers[0].start();
	});

	// Main mostly replaces a lost job's data with an error, which leaves a retry nothing to run.
	for (const { retried, stored } of results) {
		expect(stored.length).toBeGreaterThanOrEqual(13);
		expect(stored).toEqual(tasksFor(retried.status === 'success' ? 30 : stored.length));
	}
});
