import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

import type { Clinic } from '../../sandbox/clinic';
import { startClinic } from '../../sandbox/clinic';
import { DAY, toMillis } from '../../sandbox/clinic/time';
import { fetchAndClose } from '../../sandbox/loopback';
import type { N8n } from '../e2e/support';
import { fromRows, practiceNode, startOwnN8n, STEP } from '../e2e/support';
import { step, UNPACED } from '../support/steps';
import type { Step } from '../support/workflows';
import { monthsFigures } from './figures';
import { fillPractice } from './largePractice';
import type { Result } from './measures';
import { memoryGrowthMb, seconds, times } from './measures';

const PATIENTS = Number(process.env.PATIENTS ?? 20_000);
const LONGEST_RUN_MS = 30 * 60_000;
const CLOCK_TICK_MS = 10;

interface Job {
	name: string;
	step: Step;
	/** Adds what only this job reads. */
	prepare?(clinic: Clinic): void;
	/** The fewest requests that can read its lists, from the clinic's own tables. */
	fewestRequests(clinic: Clinic): number;
}

/** Even an empty list takes a request. */
const pages = (records: number) => Math.max(1, Math.ceil(records / 100));

/** A request covers at most 30 days and 100 visits. The days count from now. */
function diaryPages(clinic: Clinic, fromDay: number, toDay: number) {
	const now = clinic.now();
	const visits = clinic.data.bookings.all().filter(({ start_time }) => {
		const day = (toMillis(start_time) - now) / DAY;
		return day >= fromDay && day < toDay;
	});
	return Math.max(pages(visits.length), Math.ceil((toDay - fromDay) / 30));
}

const JOBS: Job[] = [
	{
		name: 'Select',
		step: step('patient.select', {
			lastSeenBefore: '={{ $now.minus({ years: 2 }) }}',
			hasNoFutureVisit: true,
		}),
		// The last is for the canceled recalls, one of which may record a death.
		fewestRequests: (clinic) =>
			pages(clinic.data.patients.size) +
			diaryPages(clinic, -1826, 30) +
			diaryPages(clinic, 30, 731) +
			1,
	},
	{
		name: 'Find Duplicates',
		step: step('patient.findDuplicates'),
		fewestRequests: ({ data }) => pages(data.patients.size),
	},
	monthsFigures,
];

function processorMs(pid: number) {
	const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8')
		.split(') ')[1]
		.split(' ')
		.slice(11);
	return (Number(user) + Number(system)) * CLOCK_TICK_MS;
}

/** The longest that n8n takes over its health check, asked ten times a second during `work`. */
async function slowestAnswerMs(n8n: N8n, work: () => Promise<unknown>) {
	let [slowest, isWorking] = [0, true];
	const asking = async () => {
		while (isWorking) {
			const start = Date.now();
			await (await fetchAndClose(`${n8n.url}/healthz`)).text();
			slowest = Math.max(slowest, Date.now() - start);
			await sleep(100);
		}
	};
	await Promise.all([asking(), work().finally(() => (isWorking = false))]);
	return slowest;
}

/** Each run has a new n8n, since a used one holds spare memory that would hide the growth. */
async function measure({ step: { node, parameters }, fewestRequests }: Job, clinic: Clinic) {
	const n8n = await startOwnN8n();
	try {
		const credential = await n8n.createCredential({ ...clinic.credentials, ...UNPACED });
		const workflow = await n8n.createWorkflow(
			fromRows([{}], practiceNode(node, credential, parameters as never, { name: STEP })),
		);
		const hasEnded = async (id: string) => {
			const { results } = await n8n.rest<{ results: Array<{ id: string; stoppedAt?: string }> }>(
				'GET',
				'/executions',
			);
			return results.some((each) => each.id === id && each.stoppedAt);
		};
		clinic.requests.length = 0;
		const before = processorMs(n8n.pid);
		let [id, slowestMs] = ['', 0];
		const memoryMb = await memoryGrowthMb(n8n.pid, async () => {
			slowestMs = await slowestAnswerMs(n8n, async () => {
				id = await n8n.start(workflow);
				const deadline = Date.now() + LONGEST_RUN_MS;
				// Fetching the execution itself would count its output as the job's work.
				while (Date.now() < deadline && !(await hasEnded(id))) await sleep(500);
			});
		});
		const cpuMs = processorMs(n8n.pid) - before;
		const items = (await n8n.finished(id)).succeeded().items(STEP).length;
		const requests = clinic.requests.filter(({ path }) => path.startsWith('/v1/')).length;
		return { items, requests, fewest: fewestRequests(clinic), cpuMs, memoryMb, slowestMs };
	} finally {
		await n8n.server.kill();
	}
}

async function measureAll(jobs: Job[], patients: number) {
	const clinic = await startClinic({ empty: true, rateLimits: false });
	try {
		fillPractice(clinic, patients);
		const measured: Array<Awaited<ReturnType<typeof measure>>> = [];
		for (const job of jobs) job.prepare?.(clinic);
		for (const job of jobs) measured.push(await measure(job, clinic));
		return measured;
	} finally {
		await clinic.close();
	}
}

/** Whole jobs in a large practice, and in one ten times its size. `JOB` names the only one to run. */
export async function jobs(): Promise<Result[]> {
	const chosen = JOBS.filter(({ name }) => name === (process.env.JOB ?? name));
	const usual = await measureAll(chosen, PATIENTS);
	const tenfold = await measureAll(chosen, 10 * PATIENTS);
	return chosen.flatMap(({ name }, at) => {
		const [few, many] = [usual[at], tenfold[at]];
		const [time, memory] = [many.cpuMs / few.cpuMs, many.memoryMb / few.memoryMb];
		const slowestMs = Math.max(few.slowestMs, many.slowestMs);
		return [
			{
				work: `${name}, ${PATIENTS.toLocaleString('en')} patients`,
				builtIn: 'not run',
				ours: `${few.items} items, ${few.requests} requests (${times(few.requests / few.fewest)} ${few.fewest}), ${seconds(few.cpuMs)} of processor time, ${few.memoryMb} MB, answers within ${seconds(few.slowestMs)}`,
				target: '1.1 × the fewest requests',
				isMet: few.requests <= 1.1 * few.fewest,
			},
			{
				work: `${name}, ten times the practice`,
				builtIn: 'not run',
				ours: `${many.items} items, ${seconds(many.cpuMs)} (${times(time)}), ${many.memoryMb} MB (${times(memory)}), answers within ${seconds(many.slowestMs)}`,
				target: '12 × the processor time and memory, n8n answers within 2 s',
				isMet: time <= 12 && memory <= 12 && slowestMs <= 2000,
			},
		];
	});
}
