import type { INode } from 'n8n-workflow';

import { FORBIDDEN } from '../support/mishaps';
import { rowsOf, step, taskStep } from '../support/steps';
import { chain, fromRows, isN8n2, node, sharedN8n, until } from './support';
import { contents, inALoop, RETRY_ON_FAIL, TASKS, tasksFor, useJobs } from './support/retries';
import { startScriptedModel } from './support/scriptedModel';

const n8n = sharedN8n();
const { practice, calling, webhook } = useJobs(() => n8n);

const CONTINUE: Partial<INode> = { onError: 'continueRegularOutput' };
const fail = () => node('stopAndError', { errorMessage: 'No' });
const alike = (count: number) => Array(count).fill({ index: 1 });

it.each(['itself', 'in a sub-workflow'])(
	'an error workflow writes %s for a failed run, and again for its failed retry',
	async (place) => {
		const opened = await practice();
		const write = opened.nodeOf(taskStep({ content: '=Failed at {{ $now }}' }));
		const onError = await n8n.createWorkflow(
			chain(node('errorTrigger'), place === 'itself' ? write : await calling('once', [write])),
		);
		if (isN8n2) await n8n.activate(onError);
		const handled = (count: number) =>
			until('the error workflow', async () => (await n8n.executions(onError)).length === count);
		const job = await webhook(
			[fail()],
			(draft) => (draft.settings = { errorWorkflow: onError.id }),
		);
		const failed = await job.run([{}]);
		await handled(1);
		await n8n.retry(failed.id);
		await handled(2);

		expect(contents(opened)).toHaveLength(2);
	},
);

describe('a sub-workflow that writes and then fails', () => {
	it.each([
		['Continue', CONTINUE, {}],
		['Continue and Retry On Fail', { ...CONTINUE, ...RETRY_ON_FAIL }, {}],
		[
			'both, saving no failure',
			{ ...CONTINUE, ...RETRY_ON_FAIL },
			{ saveDataErrorExecution: 'none' },
		],
	] as const)('writes once in each identical pass under %s', async (_, settings, saving) => {
		const opened = await practice();
		const call = await calling('once', [opened.nodeOf(taskStep()), fail()], settings, saving);
		(await (await webhook([call], inALoop)).run(alike(3))).succeeded();

		expect(contents(opened)).toHaveLength(3);
	});

	it('writes once where an AI agent calls it a second time', async () => {
		const opened = await practice();
		const write = opened.nodeOf(taskStep({ content: 'Ring Ada' }));
		const { parameters } = await calling('once', [write, fail()]);
		const model = await startScriptedModel([[{ input: 'Go' }], [{ input: 'Go' }]]);
		const openAiApi = await n8n.createCredential(model.credentials, 'openAiApi');
		const ai = (type, values, extra) => node(`@n8n/n8n-nodes-langchain.${type}`, values, extra);
		const workflow = fromRows(
			[{}],
			ai('agent', { promptType: 'define', text: 'Go' }, { typeVersion: 2.2 }),
		);
		const workflowId = { __rl: true, mode: 'id', value: parameters.workflowId };
		workflow.nodes.push(
			ai('lmChatOpenAi', { model: 'scripted' }, { credentials: { openAiApi } }),
			ai('toolWorkflow', { workflowId, description: 'Ring' }, { typeVersion: 2.2 }),
		);
		const feed = (type) => ({ [type]: [[{ node: 'agent', type, index: 0 }]] });
		workflow.connections.lmChatOpenAi = feed('ai_languageModel');
		workflow.connections.toolWorkflow = feed('ai_tool');
		await n8n.run(workflow).finally(model.close);

		expect(model.toolResults()).toHaveLength(2);
		expect(contents(opened)).toEqual(['Ring Ada']);
	});
});

describe('a sub-workflow for each row, that saves its progress', () => {
	const SAVING = { saveExecutionProgress: true };

	it('writes each row once under Retry On Fail', async () => {
		const opened = await practice();
		opened.clinic.faults.add({ ...FORBIDDEN, ...TASKS, skip: 2 });
		const call = await calling('each', [opened.nodeOf(taskStep())], RETRY_ON_FAIL, SAVING);
		(await (await webhook([call])).run(rowsOf(4))).succeeded();

		expect(contents(opened)).toEqual(tasksFor(4));
	});

	it('writes an identical row after one that failed', async () => {
		const opened = await practice();
		const call = await calling('each', [opened.nodeOf(taskStep()), fail()], CONTINUE, SAVING);
		(await (await webhook([call])).run(alike(2))).succeeded();

		expect(contents(opened)).toHaveLength(2);
	});

	it('stops where the next row cannot be told from a retry', async () => {
		const opened = await practice();
		const settings = { ...CONTINUE, ...RETRY_ON_FAIL };
		const call = await calling('each', [opened.nodeOf(taskStep()), fail()], settings, SAVING);
		const run = await (await webhook([call])).run(alike(1));

		expect(run.json(call.name)[0].error).toContain('cannot be told from a retry');
		expect(contents(opened)).toHaveLength(1);
	});
});

it("a failed loop's retry writes an identical pass, though n8n did not save the earlier ones", async () => {
	const opened = await practice();
	opened.clinic.faults.add({ ...FORBIDDEN, ...TASKS, skip: 2 });
	const saving = { saveDataSuccessExecution: 'none' } as const;
	const call = await calling('once', [opened.nodeOf(taskStep())], {}, saving);
	const failed = await (await webhook([call], inALoop)).run(alike(4));
	(await n8n.retry(failed.id)).succeeded();

	expect(contents(opened)).toHaveLength(4);
});

it("a failed loop's retry writes a pass that is identical to an earlier one that failed", async () => {
	const opened = await practice();
	const call = await calling('once', [opened.nodeOf(taskStep()), fail()], CONTINUE);
	const look = opened.nodeOf(step('patient.getAll', { limit: 1 }), { name: 'Look' });
	opened.clinic.faults.add({ ...FORBIDDEN, method: 'GET', path: '/v1/patients', skip: 1 });
	const job = await webhook([node('noOp')], (draft) => {
		inALoop(draft);
		const body = chain(
			draft.nodes.find(({ name }) => name === 'noOp'),
			look,
			call,
		);
		draft.nodes.push(look, call);
		Object.assign(draft.connections, { [call.name]: draft.connections.noOp }, body.connections);
	});
	const failed = await job.run(alike(2));
	(await n8n.retry(failed.id)).succeeded();

	expect(contents(opened)).toHaveLength(2);
});

it('a new reading in a field named random_glucose is not taken for the one before', async () => {
	const opened = await practice();
	const values = { string: [{ name: 'random_glucose', value: '={{ $execution.id }}' }] };
	const write = opened.nodeOf(taskStep({ content: '={{ $input.first().json.random_glucose }}' }));
	const call = await calling('once', [node('set', { values }), write, fail()], RETRY_ON_FAIL);
	await n8n.run(fromRows([{}], call));

	expect(contents(opened)).toHaveLength(RETRY_ON_FAIL.maxTries);
});
