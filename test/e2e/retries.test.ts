import { FORBIDDEN } from '../support/mishaps';
import { rowsOf, taskStep } from '../support/steps';
import type { OwnN8n, Practice } from './support';
import { fromRows, isN8n2, node, startOwnN8n, STEP, until } from './support';
import {
	cityOf,
	contents,
	inALoop,
	itWritesEachRowOnce,
	MOVE_HOUSE,
	RETRY_ON_FAIL,
	retryAfterCrash,
	sixCallers,
	TASKS,
	tasksFor,
	THERE_AND_BACK,
	useJobs,
} from './support/retries';

let n8n: OwnN8n;
beforeAll(async () => {
	n8n = await startOwnN8n();
});
afterAll(() => n8n?.server.kill());

const jobs = useJobs(() => n8n);
const { practice, calling, webhook } = jobs;

itWritesEachRowOnce(() => n8n, jobs);

it('gives six callers at once six times, though the API accepts clashes', async () => {
	expect(new Set(await sixCallers(jobs, true)).size).toBe(6);
});

describe('a sub-workflow', () => {
	it('sends no written row again after the API has forgotten its keys', async () => {
		const opened = await practice();
		opened.clinic.faults.add({ ...FORBIDDEN, ...TASKS, skip: 5 });
		const failed = await n8n.run(
			fromRows(rowsOf(9), await calling('each', [opened.nodeOf(taskStep())])),
		);
		opened.clinic.forgetIdempotencyKeys();
		(await n8n.retry(failed.id)).succeeded();

		expect(contents(opened)).toEqual(tasksFor(9));
	});

	it('writes each row once where a call fails before it reaches the write', async () => {
		const opened = await practice();
		const { clinic, nodeOf } = opened;
		const look = nodeOf(
			{ node: 'practiceDirectory', parameters: { resource: 'organization', operation: 'get' } },
			{ name: 'Look' },
		);
		const write = taskStep({
			content: "=Task {{ $('executeWorkflowTrigger').item.json.index }} {{ $now }}",
		});
		clinic.faults.add({ ...FORBIDDEN, method: 'GET', skip: 2 });
		(
			await n8n.run(
				fromRows(rowsOf(4), await calling('each', [look, nodeOf(write)], RETRY_ON_FAIL)),
			)
		).succeeded();

		expect(contents(opened).map((text) => text.slice(0, 6))).toEqual(tasksFor(4));
	});

	it('keeps identical passes of a loop apart, also around one that fails', async () => {
		const opened = await practice();
		opened.clinic.faults.add({ ...FORBIDDEN, ...TASKS, skip: 1 });
		const call = await calling('once', [opened.nodeOf(taskStep())], {
			onError: 'continueRegularOutput',
		});
		(
			await (await webhook([call], inALoop)).run([1, 2, 1, 1].map((index) => ({ index })))
		).succeeded();

		expect(contents(opened)).toEqual(Array(3).fill('Task 1'));
	});

	it('keeps apart identical executions that start together, and calls that are not waited for', async () => {
		const opened = await practice();
		const call = await calling('each', [opened.nodeOf(taskStep())]);
		call.parameters.options = { waitForSubWorkflow: false };
		const job = await webhook([call, node('noOp')]);
		await Promise.all(rowsOf(6).map(() => job.post([{ index: 1 }, { index: 1 }])));
		await job.ended(6);
		await until(
			'every call to write',
			() => opened.clinic.requests.filter(({ path }) => path === TASKS.path).length >= 12,
		);

		expect(contents(opened)).toHaveLength(12);
	});
});

describe('after n8n was killed', () => {
	let afterCrash: Awaited<ReturnType<typeof retryAfterCrash>>;
	let looped: { opened: Practice; failedId: string };
	let unsaved: typeof looped;
	let savingProgress: typeof keyed;
	let keyed: { opened: Practice; job: Awaited<ReturnType<typeof webhook>> };

	async function failAtThirdPass(write, rows, subWorkflowSettings = {}) {
		const opened = await practice();
		const call = await calling('once', [opened.nodeOf(write)], {}, subWorkflowSettings);
		opened.clinic.faults.add({ ...FORBIDDEN, skip: 2 });
		const failed = await (await webhook([call], inALoop)).run(rows);
		expect(failed.status).toBe('error');
		return { opened, failedId: failed.id };
	}

	async function stallWhileSavingProgress() {
		const opened = await practice();
		opened.clinic.faults.add({ kind: 'stallAfter', ...TASKS, skip: 2 });
		const job = await webhook([opened.nodeOf(taskStep())], (draft) => {
			draft.settings = { saveExecutionProgress: true };
		});
		await job.post(rowsOf(5));
		await until('the third row', () => opened.clinic.stalled > 0);
		return { opened, job };
	}

	beforeAll(async () => {
		looped = await failAtThirdPass(taskStep(), Array(4).fill({ index: 1 }));
		unsaved = await failAtThirdPass(MOVE_HOUSE, THERE_AND_BACK, {
			saveDataSuccessExecution: 'none',
		});
		const opened = await practice();
		const write = taskStep({
			content: '={{ $json.text }} at {{ $now }}',
			options: { idempotencyKey: 'event' },
		});
		keyed = { opened, job: await webhook([opened.nodeOf(write)]) };
		await keyed.job.run([{ text: 'Ring Ada' }]);
		savingProgress = await stallWhileSavingProgress();
		afterCrash = await retryAfterCrash(n8n, jobs, async () => {
			await n8n.server.kill();
			await n8n.server.start();
		});
	});

	it.each([
		['the workflow itself', 0],
		['a sub-workflow', 1],
	])('a retry in %s carries on, or on n8n 1 stops and says why', (_, index) => {
		const { retried, stored } = afterCrash[index];

		expect(stored).toEqual(tasksFor(isN8n2 ? 30 : 13));
		expect(JSON.stringify(retried.error ?? 'none')).toMatch(isN8n2 ? 'none' : 'was cut off');
	});

	it('a retry carries on where n8n had saved its progress', async () => {
		const [crashed] = await savingProgress.job.ended();
		(await n8n.retry(crashed.id)).succeeded();

		expect(contents(savingProgress.opened)).toEqual(tasksFor(5));
	});

	it("a failed loop's retry does not take a pass for an identical earlier one", async () => {
		(await n8n.retry(looped.failedId)).succeeded();

		expect(contents(looped.opened)).toHaveLength(4);
	});

	it('a used Idempotency Key takes its own row again, and refuses another', async () => {
		await keyed.job.post([{ text: 'Ring Ada' }]);
		const [, same] = await keyed.job.ended(2);
		await keyed.job.post([{ text: 'Ring Ben' }]);
		const [, , other] = await keyed.job.ended(3);

		expect(same.json(STEP)).toEqual([{ already_written: true }]);
		expect(other.error?.message).toContain("used this 'Idempotency Key' with other values");
		expect(contents(keyed.opened)).toHaveLength(1);
	});

	it('a loop that sets A, B and A ends as A, though n8n did not save the first two passes', async () => {
		(await n8n.retry(unsaved.failedId)).succeeded();

		expect(cityOf(unsaved.opened)).toBe('Ayr');
	});
});
