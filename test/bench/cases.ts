import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { INode } from 'n8n-workflow';

import type { ClinicOptions } from '../../sandbox/clinic';
import { SEED } from '../../sandbox/clinic';
import type { N8n, Practice } from '../e2e/support';
import { fromRows, node, openPractice, STEP, until } from '../e2e/support';
import { byId, rowsOf, step, taskStep } from '../support/steps';
import type { Step } from '../support/workflows';
import { getFile, getPatientPages, postTask } from './builtIn';
import { jobs } from './jobs';
import type { Result } from './measures';
import { medianMs, memoryGrowthMb, seconds, times } from './measures';
import { queue } from './queue';
import { sheets } from './sheets';
import { zip } from './zip';

const REAL_LIMITS = { rateLimits: true };
const patientId = byId(SEED.patients.sian);
const ourTask = ({ nodeOf }: Practice) => nodeOf(taskStep());

async function inPractice<T>(
	n8n: N8n,
	options: ClinicOptions,
	work: (practice: Practice) => Promise<T>,
) {
	const practice = await openPractice(n8n, options);
	return work(practice).finally(() => practice.clinic.close());
}

const apiRequests = ({ clinic }: Practice) =>
	clinic.requests.filter(({ path }) => path.startsWith('/v1/'));

/** Runs one workflow for each count, all at once, under the real limits. */
function writeTasks(n8n: N8n, counts: number[], writer: (practice: Practice) => INode) {
	return inPractice(n8n, REAL_LIMITS, async (practice) => {
		const { data, requests, issuedTokens } = practice.clinic;
		const before = data.tasks.size;
		const runs = await Promise.all(
			counts.map((count) => n8n.run(fromRows(rowsOf(count), writer(practice)))),
		);
		const stored = data.tasks.size - before;
		const refused = requests.filter(({ status }) => status === 429).length;
		const ms = Math.max(...runs.map(({ durationMs }) => durationMs));
		const text = `${stored} stored, ${refused} × 429, ${issuedTokens.length} token, ${seconds(ms)}`;
		return { stored, refused, ms, tokens: issuedTokens.length, text };
	});
}

/** Each row is a day of its own, from a time when the diary is empty. */
const guardedBooking = step('booking.create', {
	patientId,
	serviceVariantId: byId(SEED.variants.consultation),
	startTime: "={{ $today.plus({ years: 2, days: $json.index }).toFormat('yyyy-MM-dd') }} 10:00",
});

/** For the visit's length, and for the clinic that the locks are named after. */
const READ_ONCE = ['/v1/services', '/v1/token'];

function bookings(n8n: N8n): Promise<Result[]> {
	return inPractice(n8n, REAL_LIMITS, async (practice) => {
		const before = practice.clinic.data.bookings.size;
		const { durationMs } = (await practice.run(guardedBooking, rowsOf(75))).succeeded();
		const stored = practice.clinic.data.bookings.size - before;
		const requests = apiRequests(practice);
		const refused = requests.filter(({ status }) => status === 429).length;
		const checks = requests.filter(
			({ method, path }) => method === 'GET' && !READ_ONCE.includes(path),
		).length;
		return [
			{
				work: '75 checked bookings, real limits',
				builtIn: 'not run',
				ours: `${stored} stored, ${checks} reads for the checks, ${refused} × 429, ${seconds(durationMs)} (${(durationMs / 120_000).toFixed(3)} ×)`,
				target: 'all, two reads each, no 429, 1.05 × the floor of 120 s',
				isMet: stored === 75 && checks <= 150 && refused === 0 && durationMs <= 126_000,
			},
		];
	});
}

/** These mostly wait, so they run side by side, each against a clinic of its own. */
async function limits(n8n: N8n): Promise<Result[]> {
	const batching = { batching: { batch: { batchSize: 1, batchInterval: 2000 } } };
	const [one, oneBuiltIn, two, twoBuiltIn] = await Promise.all([
		writeTasks(n8n, [75], ourTask),
		writeTasks(n8n, [75], postTask),
		writeTasks(n8n, [40, 40], ourTask),
		writeTasks(n8n, [40, 40], (practice) => postTask(practice, batching)),
	]);
	return [
		{
			work: '75 tasks, real limits',
			builtIn: oneBuiltIn.text,
			ours: `${one.text} (${(one.ms / 120_000).toFixed(3)} ×)`,
			target: 'all, no 429, one token, 1.03 × the floor of 120 s',
			isMet: one.stored === 75 && one.refused === 0 && one.tokens === 1 && one.ms <= 123_600,
		},
		{
			work: 'Two workflows of 40 tasks, real limits',
			builtIn: `one every 2 s: ${twoBuiltIn.text}`,
			ours: two.text,
			target: 'all, no 429',
			isMet: two.stored === 80 && two.refused === 0,
		},
	];
}

/** The slowest of five one-item runs: just after the job's first burst, and around its second. */
function besideJob(n8n: N8n, each: Step, method: string, rows: number, burst: number) {
	return inPractice(n8n, REAL_LIMITS, async (practice) => {
		const caller = await n8n.createWorkflow(fromRows([{ index: 999 }], practice.nodeOf(each)));
		const job = await n8n.start(fromRows(rowsOf(rows), practice.nodeOf(each)));
		const sentSoFar = () => apiRequests(practice).filter((request) => request.method === method);
		await until('the first burst', () => sentSoFar().length >= burst);
		const [started, durations] = [Date.now(), []];
		for (const second of [0, 25, 53, 65, 82]) {
			await sleep(Math.max(0, started + second * 1000 - Date.now()));
			durations.push((await n8n.run(caller)).succeeded().durationMs);
		}
		await n8n.stopExecution(job);
		const refused = practice.clinic.requests.filter(({ status }) => status === 429).length;
		return { ms: Math.max(...durations), refused };
	});
}

function live(n8n: N8n): Promise<Result[]> {
	const read = step('patient.get', { patientId });
	const additionalFields = {
		firstName: 'Ada',
		lastName: '=Test{{ $execution.id }}x{{ $json.index }}',
	};
	const create = step('patient.create', { additionalFields });
	const cases = [
		['One task beside 200', taskStep(), 'POST', 200, 16, 5],
		['One read beside 400', read, 'GET', 400, 81, 5],
		['One new patient beside 200', create, 'POST', 200, 6, 15],
	] as const;
	return Promise.all(
		cases.map(async ([work, each, method, rows, burst, targetS]) => {
			const { ms, refused } = await besideJob(n8n, each, method, rows, burst);
			return {
				work: `${work}, real limits`,
				builtIn: 'not run',
				ours: `at most ${seconds(ms)}, ${refused} × 429`,
				target: `${targetS} s, no 429`,
				isMet: ms <= targetS * 1000 && refused === 0,
			};
		}),
	);
}

function download(n8n: N8n): Promise<Result[]> {
	return inPractice(n8n, {}, async ({ clinic, nodeOf, run }) => {
		const growthOf = async (size: number) => {
			const letterId = byId(clinic.act.addLetter({ size }).id);
			const [letter] = (await run(step('letter.get', { letterId, simplify: false }))).json(STEP);
			const fetchBy = (fetcher: INode) =>
				memoryGrowthMb(n8n.pid, async () => {
					const [item] = (await n8n.run(fromRows([{}], fetcher))).succeeded().items(fetcher.name);
					const { fileSize } = item.binary.data;
					if (fileSize !== `${size / 1e6} MB`) throw new Error(`The file has ${fileSize}`);
				});
			const ours = await fetchBy(nodeOf(step('letter.download', { letterId })));
			return { ours, builtIn: await fetchBy(getFile(letter.download_url as string)) };
		};
		// Loads the nodes' code, which is not the work being measured.
		await growthOf(1e6);
		const { ours, builtIn } = await growthOf(300e6);
		return [
			{
				work: 'Download 300 MB',
				builtIn: `peak memory grows by ${builtIn} MB`,
				ours: `peak memory grows by ${ours} MB`,
				target: 'under 100 MB',
				isMet: ours < 100,
			},
		];
	});
}

function results(n8n: N8n): Promise<Result[]> {
	return inPractice(n8n, REAL_LIMITS, async (practice) => {
		const { testResults } = practice.clinic.data;
		const before = testResults.size;
		const create = step('testResult.createMany', { patientId, title: '=Test {{ $json.index }}' });
		const { durationMs } = (await practice.run(create, rowsOf(1000))).succeeded();
		const [stored, writes] = [testResults.size - before, apiRequests(practice).length];
		return [
			{
				work: '1,000 test results, real limits',
				builtIn: 'not run: 33 minutes by the limit',
				ours: `${stored} stored, ${writes} writes, ${seconds(durationMs)}`,
				target: '10 writes',
				isMet: stored === 1000 && writes === 10,
			},
		];
	});
}

function patients(n8n: N8n): Promise<Result[]> {
	return inPractice(n8n, { empty: true }, async (practice) => {
		rowsOf(2000).forEach(() => practice.clinic.act.addPatient());
		const getAll = step('patient.getAll', { returnAll: true });
		await practice.run(getAll);
		const requests = apiRequests(practice).length;
		const [ours, pages, split] = await medianMs(n8n, 15, [
			fromRows([{}], practice.nodeOf(getAll)),
			fromRows([{}], getPatientPages(practice)),
			fromRows([{}], getPatientPages(practice), node('splitOut', { fieldToSplitOut: 'data' })),
		]);
		return [
			{
				work: 'Export 2,000 patients',
				builtIn: `${seconds(pages)} as pages, ${seconds(split)} with Split Out`,
				ours: `${requests} requests, ${seconds(ours)} (${times(ours / pages)}, ${times(ours / split)})`,
				target: '20 requests, 1.1 × its time',
				isMet: requests === 20 && ours <= 1.1 * pages,
			},
		];
	});
}

function writes(n8n: N8n): Promise<Result[]> {
	return inPractice(n8n, {}, async (practice) => {
		await practice.run(taskStep(), rowsOf(500));
		const sent = apiRequests(practice).map(({ body }) => (body as { content: string }).content);
		const isInOrder = sent.length === 500 && sent.every((text, at) => text === `Task ${at}`);
		const [ours, builtIn] = await medianMs(n8n, 9, [
			fromRows(rowsOf(500), ourTask(practice)),
			fromRows(rowsOf(500), postTask(practice)),
		]);
		// 500 again, in turns with 5,000, because a shared machine's speed drifts within minutes.
		const [few, many] = await medianMs(
			n8n,
			5,
			[500, 5000].map((count) => fromRows(rowsOf(count), ourTask(practice))),
		);
		return [
			{
				work: '500 writes',
				builtIn: seconds(builtIn),
				ours: `${seconds(ours)} (${times(ours / builtIn)}), ${isInOrder ? 'in' : 'out of'} order`,
				target: '1.25 × its time, in order',
				isMet: isInOrder && ours <= 1.25 * builtIn,
			},
			{
				work: '5,000 writes',
				builtIn: 'not run',
				ours: `${seconds(many)} (${times(many / few)} ${seconds(few)})`,
				target: '11 × the time of 500',
				isMet: many <= 11 * few,
			},
		];
	});
}

function files(n8n: N8n): Promise<Result[]> {
	return inPractice(n8n, REAL_LIMITS, async ({ nodeOf }) => {
		const upload = step('testResult.createMany', {
			patientId,
			title: 'Scan',
			fileSource: 'binary',
		});
		const uploading = async (count: number, bytes: number) => {
			const scans = rowsOf(count).map(({ index }) => [`${index}.pdf`, randomBytes(bytes)]);
			return fromRows([{}], await n8n.filesNode(Object.fromEntries(scans)), nodeOf(upload));
		};
		// Loads the nodes' code, which is not the work being measured.
		await n8n.run(await uploading(1, 1000));
		const workflow = await uploading(20, 7 * 1024 * 1024);
		const growth = await memoryGrowthMb(n8n.pid, async () => (await n8n.run(workflow)).succeeded());
		return [
			{
				work: '20 files of 7 MB, Create Many',
				builtIn: 'not run',
				ours: `peak memory grows by ${growth} MB`,
				target: 'under 300 MB',
				isMet: growth < 300,
			},
		];
	});
}

/** Memory goes first: after other work, n8n holds spare memory that would hide the growth. */
export const CASES = {
	download,
	files,
	results,
	patients,
	writes,
	sheets,
	limits,
	bookings,
	live,
	queue,
	jobs,
	zip,
};
