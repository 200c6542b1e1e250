import { ExecuteContext } from 'n8n-core';

import { FORBIDDEN } from '../../support/mishaps';
import { nodeTypes } from '../../support/nodeTypes';
import { rowsOf, step, taskStep } from '../../support/steps';
import { useClinic } from '../../support/useClinic';
import { retryExecution } from '../../support/workflows';

afterEach(() => jest.restoreAllMocks());

const KEYED = taskStep({ options: { idempotencyKey: 'event' } });
const answer = (method, value) =>
	jest.spyOn(ExecuteContext.prototype, method).mockImplementation((() => value) as never);

describe('an engine that skips custom operations', () => {
	beforeEach(() => {
		const type = nodeTypes.getByNameAndVersion('practiceTasks');
		jest.replaceProperty(type, 'customOperations', undefined);
	});

	it.each([taskStep(), KEYED])('has its write refused, with nothing sent', async (write) => {
		const { run, sent } = await useClinic();

		expect((await run(write)).error.message).toContain('engine cannot write safely');
		expect(sent('POST')).toEqual([]);
	});

	it.each([
		{ ...taskStep(), node: 'practiceTasksTool' },
		taskStep({ options: { dryRun: true } }),
		step('task.getAll'),
	])('still runs an AI tool, a dry run and a read', async (allowed) => {
		const { run } = await useClinic();

		expect((await run(allowed)).error).toBeUndefined();
	});
});

describe.each([
	[
		"a caller's start",
		() =>
			answer('getExecutionDataById', Promise.resolve({ parentExecution: { executionId: '1' } })),
		'which run called this sub-workflow',
	],
	[
		'a caller that its start speaks of',
		() => answer('getExecutionContext', { establishedAt: 1, parentExecutionId: '1' }),
		'which run called this sub-workflow',
	],
	['the run index', () => answer('getWorkflowDataProxy', {}), 'whether this node is being retried'],
])('where n8n does not show %s', (_, hide, words) => {
	it('a write is refused, unless it has an Idempotency Key', async () => {
		const { run, sent } = await useClinic();
		hide();

		expect((await run(taskStep())).error.message).toContain(words);
		expect(sent('POST')).toEqual([]);
		expect((await run(KEYED)).error).toBeUndefined();
	});
});

describe('where n8n does not show which execution a retry goes back to', () => {
	async function failAtSecondRow() {
		const setup = await useClinic();
		answer('getExecutionContext', undefined);
		answer('getExecutionDataById', Promise.resolve({}));
		setup.clinic.faults.add({ ...FORBIDDEN, skip: 1 });
		return { ...setup, failed: await setup.run(taskStep(), { rows: rowsOf(3) }) };
	}

	it("a retry goes on from the node's own state", async () => {
		const { clinic, credentials, failed } = await failAtSecondRow();
		await retryExecution(credentials, failed, taskStep());

		expect(clinic.data.tasks.size).toBe(3);
	});

	it('a retry that has lost that state is refused', async () => {
		const { clinic, credentials, failed } = await failAtSecondRow();
		failed.run.data.executionData.contextData = {};
		const { error } = await retryExecution(credentials, failed, taskStep());

		expect(error.message).toContain('whether this node is being retried');
		expect(clinic.data.tasks.size).toBe(1);
	});
});
