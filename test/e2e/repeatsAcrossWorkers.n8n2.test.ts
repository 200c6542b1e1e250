import { SEED } from '../../sandbox/clinic';
import { FORBIDDEN } from '../support/mishaps';
import { byId, rowsOf, step, taskStep } from '../support/steps';
import { node, STEP, until } from './support';
import type { QueueMode } from './support/queueMode';
import { startQueueMode, WORKERS } from './support/queueMode';
import { contents, inALoop, RETRY_ON_FAIL, TASKS, tasksFor, useJobs } from './support/retries';

let queue: QueueMode;
beforeAll(async () => {
	queue = await startQueueMode();
});
afterAll(() => queue?.stop());

const { practice, calling, webhook } = useJobs(() => queue.main);

it("another worker knows a used Idempotency Key's own row, and refuses a different one", async () => {
	const opened = await practice();
	const content = '=Ring {{ $json.name }} at {{ $now }}';
	const write = opened.nodeOf(taskStep({ content, options: { idempotencyKey: 'event' } }));
	const [first, same, other] = await (await queue.publish(write)).holdOnEach(WORKERS);
	(await first.run([{ name: 'Ada' }])).succeeded();

	expect((await same.run([{ name: 'Ada' }])).json(STEP)).toEqual([{ already_written: true }]);
	expect((await other.run([{ name: 'Ben' }])).error?.message).toContain('with other values');
	expect(contents(opened)).toHaveLength(1);
});

it('another worker knows which key a booking was made with', async () => {
	const { nodeOf } = await practice();
	const book = step('booking.create', {
		patientId: byId(SEED.patients.sian),
		serviceVariantId: byId(SEED.variants.consultation),
		startTime: '2040-07-02 10:00',
		options: { idempotencyKey: '={{ $json.key }}' },
	});
	const [first, other, same] = await (await queue.publish(nodeOf(book))).holdOnEach(WORKERS);
	const [{ id }] = (await first.run([{ key: 'one' }])).succeeded().json(STEP);

	expect((await other.run([{ key: 'two' }])).status).toBe('error');
	expect((await same.run([{ key: 'one' }])).json(STEP)).toMatchObject([{ id, was_replayed: true }]);
});

it('a worker tells the retries of a failing sub-workflow from the next pass of a loop', async () => {
	const opened = await practice();
	const nodes = [opened.nodeOf(taskStep()), node('stopAndError', { errorMessage: 'No' })];
	const call = await calling('once', nodes, { ...RETRY_ON_FAIL, onError: 'continueRegularOutput' });
	(await (await webhook([call], inALoop)).run(Array(2).fill({ index: 1 }))).succeeded();

	expect(contents(opened)).toHaveLength(2);
});

it('writes or refuses each identical row whose call resumes after a long wait', async () => {
	const opened = await practice();
	const wait = node('wait', { amount: 66, unit: 'seconds' }, { webhookId: 'long-wait' });
	const call = await calling('each', [wait, opened.nodeOf(taskStep())]);
	const calls = () => queue.main.executions({ id: call.parameters.workflowId } as never);
	const running = (await webhook([call])).run(Array(3).fill({ index: 1 }));
	const ended = async () => (await calls()).filter(({ status }) => /success|error/.test(status));
	await Promise.allSettled([
		running,
		until('three calls', async () => (await ended()).length === 3, 200_000),
	]);

	const refusals = (await ended()).flatMap(({ error }) => error?.message ?? []);
	expect(refusals.filter((message) => !message.includes('cannot be told'))).toEqual([]);
	expect(contents(opened).length + refusals.length).toBe(3);
});

it("another worker's retry of a failed sub-workflow writes its row, unless the caller has", async () => {
	const opened = await practice();
	const look = opened.nodeOf(step('patient.getAll', { limit: 1 }), { name: 'Look' });
	const content = "=Task {{ $('executeWorkflowTrigger').item.json.index }}";
	const nodes = [look, opened.nodeOf(taskStep({ content }))];
	const mended = await calling('each', nodes, RETRY_ON_FAIL);
	const skipped = await calling('each', nodes, { name: 'Again', onError: 'continueRegularOutput' });
	for (const skip of [0, 2]) {
		opened.clinic.faults.add({ ...FORBIDDEN, method: 'GET', path: '/v1/patients', skip });
	}
	const rows = node('set', {
		values: { number: [{ name: 'index', value: '={{ $itemIndex + 2 }}' }] },
	});
	const run = (await (await webhook([mended, rows, skipped])).run(rowsOf(2))).succeeded();
	const worker = queue.workers[queue.workerOf(run.id)];
	await worker.kill();
	const retry = async ({ parameters }) => {
		const runs = await queue.main.executions({ id: parameters.workflowId } as never);
		return queue.main.retry(runs.find(({ status }) => status === 'error').id);
	};

	expect((await retry(mended)).error?.message).toContain('cannot be told from a retry');
	(await retry(skipped)).succeeded();
	expect(contents(opened).sort()).toEqual(tasksFor(4));
});

it("a failed loop's retry counts the identical passes that n8n did not save", async () => {
	const opened = await practice();
	opened.clinic.faults.add({ ...FORBIDDEN, ...TASKS, skip: 2 });
	const saving = { saveDataSuccessExecution: 'none' } as const;
	const call = await calling('once', [opened.nodeOf(taskStep())], {}, saving);
	const failed = await (await webhook([call], inALoop)).run(Array(4).fill({ index: 1 }));
	await queue.workers[queue.workerOf(failed.id)].kill();
	(await queue.main.retry(failed.id)).succeeded();

	expect(contents(opened)).toHaveLength(4);
});
