import type { INode } from 'n8n-workflow';

import type { Workflow } from '../../sandbox/n8n/editor';
import { FORBIDDEN } from '../support/mishaps';
import { rowsOf, step, taskStep } from '../support/steps';
import type { Practice } from './support';
import { chain, fromRows, isN8n2, node, sharedN8n, until } from './support';
import { contents, inALoop, RETRY_ON_FAIL, TASKS, tasksFor, useJobs } from './support/retries';
import { startScriptedModel } from './support/scriptedModel';

const n8n = sharedN8n();
const { practice, calling, webhook } = useJobs(() => n8n);

const CONTINUE: Partial<INode> = { onError: 'continueRegularOutput' };
const fail = () => node('stopAndError', { errorMessage: 'No' });
const alike = (count: number) => Array(count).fill({ index: 1 });
const executionsOf = ({ parameters }: INode) =>
	n8n.executions({ id: parameters.workflowId } as never);

/** In an empty practice it gives no items. */
const lookUp = ({ nodeOf }: Practice) =>
	nodeOf(step('patient.getAll', { limit: 1 }), { name: 'Look' });

function failingOnce(opened: Practice, skip = 0) {
	opened.clinic.faults.add({ ...FORBIDDEN, method: 'GET', path: '/v1/patients', skip });
	return lookUp(opened);
}

const GO = { input: 'Go' };

/** An AI agent whose one tool is the sub-workflow that this node would call. */
async function agentCalling({ parameters }: INode, { credentials }) {
	const openAiApi = await n8n.createCredential(credentials, 'openAiApi');
	const ai = (type, values, extra) => node(`@n8n/n8n-nodes-langchain.${type}`, values, extra);
	const workflowId = { __rl: true, mode: 'id', value: parameters.workflowId };
	const feed = (type) => ({ [type]: [[{ node: 'agent', type, index: 0 }]] });
	return {
		agent: ai('agent', { promptType: 'define', text: 'Go' }, { typeVersion: 2.2 }),
		equip({ nodes, connections }: Workflow) {
			nodes.push(
				ai('lmChatOpenAi', { model: 'scripted' }, { credentials: { openAiApi } }),
				ai('toolWorkflow', { workflowId, description: 'Ring' }, { typeVersion: 2.2 }),
			);
			connections.lmChatOpenAi = feed('ai_languageModel');
			connections.toolWorkflow = feed('ai_tool');
		},
	};
}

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

	it.each([
		['an error', fail],
		['no items', lookUp],
	])('writes once where an AI agent calls it again after %s', async (_, end) => {
		const opened = await practice({ empty: true });
		const write = opened.nodeOf(taskStep({ content: 'Ring Ada' }));
		const model = await startScriptedModel([[GO], [GO]]);
		const { agent, equip } = await agentCalling(await calling('once', [write, end(opened)]), model);
		const workflow = fromRows([{}], agent);
		equip(workflow);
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

	it.each([
		['the caller', CONTINUE, {}],
		['the write', {}, CONTINUE],
	])('writes each row once under Retry On Fail, with Continue on %s', async (_, caller, write) => {
		const opened = await practice();
		opened.clinic.faults.add({ ...FORBIDDEN, ...TASKS });
		const settings = { ...RETRY_ON_FAIL, ...caller };
		const call = await calling('each', [opened.nodeOf(taskStep(), write)], settings, SAVING);
		(await (await webhook([call])).run(rowsOf(4))).succeeded();

		expect(contents(opened).sort()).toEqual(tasksFor(4));
	});

	it('writes a row that is identical to the one before a refused one', async () => {
		const opened = await practice();
		opened.clinic.faults.add({ ...FORBIDDEN, ...TASKS, skip: 1 });
		const write = opened.nodeOf(taskStep(), CONTINUE);
		const call = await calling('each', [write], RETRY_ON_FAIL, SAVING);
		(await (await webhook([call])).run([1, 2, 1].map((index) => ({ index })))).succeeded();

		expect(contents(opened)).toEqual(['Task 1', 'Task 1']);
	});

	it.each([
		['Continue, after another caller with Retry On Fail', CONTINUE],
		['Continue and Retry On Fail', { ...CONTINUE, ...RETRY_ON_FAIL }],
	])('writes identical rows once each, though it then fails, under %s', async (_, settings) => {
		const opened = await practice();
		const other = { ...(await calling('once', [node('noOp')], RETRY_ON_FAIL)), name: 'Other' };
		const call = await calling('each', [opened.nodeOf(taskStep()), fail()], settings, SAVING);
		const run = await (await webhook([other, call])).run(alike(3));

		expect(run.json(call.name)).toEqual([{ error: 'No' }]);
		expect(contents(opened)).toHaveLength(3);
	});
});

it.each([
	['at once', 0, {}],
	['after its caller has ended', 1, {}],
	[
		'after n8n has deleted its callers',
		1,
		{ saveDataErrorExecution: 'none', saveDataSuccessExecution: 'none' },
	],
] as const)(
	'a sub-workflow that is not waited for, and writes %s, does so once though its caller is retried',
	async (_, amount, saving) => {
		const opened = await practice();
		const pause = node('wait', { amount, unit: 'seconds' }, { typeVersion: 1.1 });
		const last = await calling('once', [pause, opened.nodeOf(taskStep())]);
		last.parameters.options = { waitForSubWorkflow: false };
		const middle = await calling('once', [last, failingOnce(opened)], RETRY_ON_FAIL, saving);
		await (await webhook([middle], (draft) => (draft.settings = saving))).post(alike(1));
		await until('both calls to end', async () => (await executionsOf(last)).length === 2);

		expect((await executionsOf(last)).map(({ status }) => status)).toEqual(['success', 'success']);
		expect(contents(opened)).toHaveLength(1);
	},
);

describe('"Retry execution" on a failed sub-workflow itself', () => {
	const write = ({ nodeOf }: Practice) =>
		nodeOf(taskStep({ content: "=Task {{ $('executeWorkflowTrigger').item.json.index }}" }));
	const failedRunOf = async (call: INode) =>
		(await executionsOf(call)).find(({ status }) => status === 'error').id;

	it.each([
		['writes nothing that Retry On Fail has written', RETRY_ON_FAIL],
		['writes its row once, however often, beside identical rows', CONTINUE],
	])('%s', async (_, settings) => {
		const opened = await practice();
		const call = await calling('each', [failingOnce(opened, 1), write(opened)], settings);
		await (await webhook([call])).run(alike(3));
		const failedId = await failedRunOf(call);
		(await n8n.retry(failedId)).succeeded();
		(await n8n.retry(failedId)).succeeded();

		expect(contents(opened)).toHaveLength(3);
	});

	it("writes its row, which the caller's retry then leaves", async () => {
		const opened = await practice();
		const call = await calling('each', [failingOnce(opened, 1), write(opened)]);
		const failed = await (await webhook([call])).run(alike(3));
		(await n8n.retry(await failedRunOf(call))).succeeded();
		expect(contents(opened)).toHaveLength(2);
		(await n8n.retry(failed.id)).succeeded();

		expect(contents(opened)).toHaveLength(3);
	});

	it('goes on from the rows that its own sub-workflows had written', async () => {
		const opened = await practice();
		opened.clinic.faults.add({ ...FORBIDDEN, ...TASKS, skip: 2 });
		const middle = await calling('once', [await calling('each', [write(opened)])]);
		await (await webhook([middle])).run(alike(4));
		(await n8n.retry(await failedRunOf(middle))).succeeded();

		expect(contents(opened)).toHaveLength(4);
	});
});

it.each(['the loop', 'a workflow that it calls'])(
	"a failed loop's retry writes an identical pass, though the earlier ones gave %s no items",
	async (place) => {
		const opened = await practice({ empty: true });
		opened.clinic.faults.add({ ...FORBIDDEN, ...TASKS, skip: 2 });
		const each = await calling('each', [opened.nodeOf(taskStep()), lookUp(opened)], {
			alwaysOutputData: true,
		});
		const call = place === 'the loop' ? each : await calling('once', [each]);
		const failed = await (await webhook([call], inALoop)).run(alike(4));
		(await n8n.retry(failed.id)).succeeded();

		expect(contents(opened)).toHaveLength(4);
	},
);

it("a retry writes what an earlier AI agent wrote, though that one's tool gave no items", async () => {
	const opened = await practice({ empty: true });
	const write = opened.nodeOf(taskStep({ content: 'Ring Ada' }));
	const call = await calling('once', [write, lookUp(opened)]);
	const model = await startScriptedModel([[GO]]);
	const { agent, equip } = await agentCalling(call, model);
	const look = { ...failingOnce(opened, 1), alwaysOutputData: true };
	const job = await webhook([agent, look, call], equip);
	const failed = await job.run([{}]).finally(model.close);
	(await n8n.retry(failed.id)).succeeded();

	expect(contents(opened)).toEqual(['Ring Ada', 'Ring Ada']);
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
	const look = failingOnce(opened, 1);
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
