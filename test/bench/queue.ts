import type { Execution, Practice } from '../e2e/support';
import { openPractice, STEP } from '../e2e/support';
import { bulkJobs, callersBesideJobs, refusalsIn, stepMs } from '../e2e/support/queueLoad';
import { startQueueMode } from '../e2e/support/queueMode';
import type { Result } from './measures';
import { seconds } from './measures';

const ROWS_EACH = 100;
/** At the project's 60 a minute, the last of 300 writes cannot go before the fifth minute begins. */
const FLOOR_MS = 240_000;
/**
 * A caller is served within 5 s only if the first minute's last write stays back until 55 s, and
 * each later minute's last write follows that one by a minute.
 */
const FLOOR_WITH_ROOM_MS = FLOOR_MS + 55_000;
/** Seconds after the first burst, at different moments of each minute. */
const CALLS_AT = [0, 25, 53, 65, 82, 118, 150, 181, 230];

/** From the start of the first job's node to the end of the last one's. */
function spanMs(runs: Execution[]) {
	const starts = runs.map((run) => run.runs(STEP)[0].startTime);
	return Math.max(...runs.map((run, job) => starts[job] + stepMs(run))) - Math.min(...starts);
}

function throughput(practice: Practice, runs: Execution[]): Result {
	const [stored, refused, ms] = [
		practice.clinic.data.tasks.size,
		refusalsIn(practice),
		spanMs(runs),
	];
	const against = (floorMs: number) => `${(ms / floorMs).toFixed(3)} × ${floorMs / 1000} s`;
	return {
		work: '300 tasks over three workers, real limits',
		builtIn: 'not run',
		ours: `${stored} stored, ${refused} × 429, ${seconds(ms)} (${against(FLOOR_MS)}, and ${against(FLOOR_WITH_ROOM_MS)}, the floor with room for live callers)`,
		target: 'all, no 429, 1.05 × the floor of 240 s',
		isMet: stored === 300 && refused === 0 && ms <= 1.05 * FLOOR_MS,
	};
}

function liveCaller(practice: Practice, callers: Execution[]): Result {
	const [waits, refused] = [callers.map(stepMs), refusalsIn(practice)];
	return {
		work: 'One checked booking beside those 300, real limits',
		builtIn: 'not run',
		ours: `at most ${seconds(Math.max(...waits))} (${waits.map(seconds).join(', ')}), ${refused} × 429`,
		target: '5 s, no 429',
		isMet: Math.max(...waits) <= 5000 && refused === 0,
	};
}

/** The callers' writes would delay the jobs, so they have a clinic and jobs of their own. */
export async function queue(): Promise<Result[]> {
	const n8n = await startQueueMode();
	const open = () => openPractice(n8n.main, { rateLimits: true, empty: true });
	const practices: Practice[] = [];
	try {
		practices.push(await open(), await open());
		const [alone, shared] = practices;
		const [runs, { callers }] = await Promise.all([
			bulkJobs(n8n, alone, ROWS_EACH),
			callersBesideJobs(n8n, shared, ROWS_EACH, CALLS_AT),
		]);
		return [throughput(alone, runs), liveCaller(shared, callers)];
	} finally {
		await n8n.stop();
		await Promise.all(practices.map(({ clinic }) => clinic.close()));
	}
}
