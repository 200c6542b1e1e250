import { setTimeout as sleep } from 'node:timers/promises';

import { SEED } from '../../../sandbox/clinic';
import { until } from '../../../sandbox/until';
import { byId, rowsOf, step, taskStep } from '../../support/steps';
import type { Execution } from './execution';
import type { Practice } from './practice';
import { STEP } from './practice';
import type { QueueMode } from './queueMode';
import { WORKERS } from './queueMode';

/** The next free consultation, with its diary checks, for the patient whose `id` is in the row. */
export const BOOK_NEXT_FREE = step('booking.create', {
	patientId: byId('={{ $json.id }}'),
	serviceVariantId: byId(SEED.variants.consultation),
	timing: 'nextFreeSlot',
});

/** Half of the project's 60 writes a minute: more than one job sends before it is paced. */
const UNDER_WAY = 30;

export const refusalsIn = ({ clinic }: Practice) =>
	clinic.requests.filter(({ status }) => status === 429).length;

/** How long the package's node took, by n8n's clock. */
export const stepMs = (run: Execution) => run.runs(STEP)[0].executionTime;

/** One job of tasks on each worker, begun in the same instant. Their rows are numbered through. */
export async function bulkJobs(queue: QueueMode, { nodeOf }: Practice, rowsEach: number) {
	const held = await (await queue.publish(nodeOf(taskStep()))).holdOnEach(WORKERS);
	const rowsFor = (job: number) => rowsOf(rowsEach, (row) => ({ index: job * rowsEach + row }));
	const runs = await Promise.all(held.map((each, job) => each.run(rowsFor(job))));
	return runs.map((run) => run.succeeded());
}

/** Books a visit at each of these seconds after the bulk jobs' first burst, on each worker in turn. */
export async function callersBesideJobs(
	queue: QueueMode,
	practice: Practice,
	rowsEach: number,
	seconds: number[],
) {
	const { clinic, nodeOf } = practice;
	const booking = await queue.publish(nodeOf(BOOK_NEXT_FREE));
	const held = await booking.holdOnEach(seconds.map((_, index) => index % WORKERS.length));
	const before = clinic.data.tasks.size;

	async function call(second: number, index: number) {
		await until('the first burst', () => clinic.data.tasks.size >= before + UNDER_WAY);
		await sleep(second * 1000);
		return (await held[index].run([{ id: clinic.act.addPatient().id }])).succeeded();
	}
	const [jobs, ...callers] = await Promise.all([
		bulkJobs(queue, practice, rowsEach),
		...seconds.map(call),
	]);
	return { jobs, callers };
}
