import { randomUUID } from 'node:crypto';
import type { IDataObject, INode } from 'n8n-workflow';

import { fetchAndClose } from '../../sandbox/loopback';
import type { SavedWorkflow, Workflow } from '../../sandbox/n8n/editor';
import { until } from '../../sandbox/until';
import { byId, step, taskStep } from '../support/steps';
import { chain, isN8n2, node, pollEvery, practiceNode, sharedN8n } from './support';
import { submitForm } from './support/forms';
import { useJobs } from './support/retries';
import { startScriptedModel } from './support/scriptedModel';
import { untilItIsHistory } from './support/triggers';

const n8n = sharedN8n();
const { practice, calling } = useJobs(() => n8n);

const EMAIL = 'ann@example.com';
const STAND_IN = expect.stringMatching(/@example\.invalid$/);
const PINNED = { Trigger: [{ json: { event: 'patientCreated', event_id: 'e1', is_test: true } }] };

/** Outputs none of its input's keys. */
const dropKeys = () =>
	node('set', { mode: 'raw', jsonOutput: '{"index":1}' }, { typeVersion: 3.4 });

async function setUp() {
	const { clinic, credential, nodeOf } = await practice();
	await untilItIsHistory(clinic);
	const ann = clinic.act.addPatient({ email: EMAIL });
	await untilItIsHistory(clinic);
	const trigger = (parameters = {}) =>
		practiceNode(
			'practicePatientsTrigger',
			credential,
			{ event: 'patientCreated', ...parameters },
			{ name: 'Trigger' },
		);
	/** A write, and then a read whose output is the workflow's. */
	const work = () => [
		nodeOf(taskStep(), { name: 'Write' }),
		nodeOf(step('patient.get', { patientId: byId(ann.id) }), { name: 'Last' }),
	];
	const last = { name: 'Last' };
	const places = {
		'the workflow itself': async () => work(),
		'a sub-workflow': async () => [await calling('once', work(), last)],
		'a sub-workflow two deep': async () => [
			await calling('once', [await calling('each', work())], last),
		],
	};
	let written = 0;
	/** The writes since the last look, and the email that the run ended with. */
	const seen = (run: { json(name: string): IDataObject[] }) => {
		const before = written;
		written = writes();
		return { writes: written - before, email: run.json('Last')[0]?.email };
	};
	const writes = () =>
		clinic.requests.filter(({ method, path }) => method !== 'GET' && path.startsWith('/v1/'))
			.length;
	return { clinic, ann, nodeOf, trigger, work, places, seen, writes };
}

const TRIED = { writes: 0, email: STAND_IN };
const REAL = { writes: 1, email: EMAIL };

/** Presses "Execute step" on `Last`, with the data that the editor holds from an earlier run. */
async function executeStep(workflow: SavedWorkflow, runData?: object) {
	const { executionId } = await n8n.rest<{ executionId: string }>(
		'POST',
		`/workflows/${workflow.id}/run`,
		{
			workflowData: workflow,
			destinationNode: { nodeName: 'Last', mode: 'inclusive' },
			...(runData && { runData, dirtyNodeNames: [] }),
		},
	);
	return (await n8n.finished(executionId)).succeeded();
}

const run = async (workflow: Workflow, from?: string) =>
	(await n8n.run(workflow, from)).succeeded();

/** Adds a second trigger, which feeds the same node as the first. */
function withTrigger(workflow: Workflow, other: INode) {
	const connections = { ...workflow.connections, [other.name]: workflow.connections.Trigger };
	return { ...workflow, nodes: [...workflow.nodes, other], connections };
}

describe.each(['the workflow itself', 'a sub-workflow', 'a sub-workflow two deep'])(
	'in %s',
	(place) => {
		it.concurrent('a test event harms nobody: fetched, pinned, or a step at a time', async () => {
			const { trigger, places, seen } = await setUp();
			const nodes = [trigger(), dropKeys(), ...(await places[place]())];

			for (const pinData of [{}, PINNED]) {
				const workflow = await n8n.createWorkflow({ ...chain(...nodes), pinData });
				const whole = await run(workflow);
				expect(seen(whole)).toEqual(TRIED);
				if (pinData !== PINNED) expect(whole.json('Trigger')).toMatchObject([{ email: STAND_IN }]);

				const { Trigger, set } = whole.data.resultData.runData;
				expect(seen(await executeStep(workflow))).toEqual(TRIED);
				expect(seen(await executeStep(workflow, { Trigger, set }))).toEqual(TRIED);
			}
		});

		it.concurrent('Live Test is real: fetched, pinned, or a step at a time', async () => {
			const { trigger, places, seen } = await setUp();
			const nodes = [trigger({ liveTest: true }), dropKeys(), ...(await places[place]())];

			for (const pinData of [{}, PINNED]) {
				const workflow = await n8n.createWorkflow({ ...chain(...nodes), pinData });
				const whole = await run(workflow);
				expect(seen(whole)).toEqual(REAL);

				const { Trigger, set } = whole.data.resultData.runData;
				expect(seen(await executeStep(workflow, { Trigger, set }))).toEqual(REAL);
			}
		});

		it.concurrent('a Manual Trigger is real, beside a Practice trigger too', async () => {
			const { trigger, places, seen } = await setUp();
			const rest = [dropKeys(), ...(await places[place]())];
			const alone = await n8n.createWorkflow(chain(node('manualTrigger'), ...rest));
			const both = await n8n.createWorkflow({
				...withTrigger(chain(trigger(), ...rest), node('manualTrigger')),
				pinData: PINNED,
			});

			expect(seen(await executeStep(alone))).toEqual(REAL);
			const whole = await run(both, 'manualTrigger');
			expect(seen(whole)).toEqual(REAL);
			const { manualTrigger, set } = whole.data.resultData.runData;
			expect(seen(await executeStep(both, { manualTrigger, set }))).toEqual(REAL);
			expect(seen(await run(both, 'Trigger'))).toEqual(TRIED);
		});

		it.concurrent('a poll, a webhook and a form are real, and so is a Test URL', async () => {
			const { clinic, trigger, places, seen } = await setUp();
			const path = randomUUID();
			const hook = node('webhook', { path }, { webhookId: path });
			const form = node(
				'formTrigger',
				{
					formTitle: 'Go',
					formFields: { values: [{ fieldLabel: 'A' }] },
					options: { path: randomUUID() },
				},
				{ typeVersion: 2.2, webhookId: randomUUID() },
			);
			const polled = trigger({ pollTimes: pollEvery(3) });
			const draft = chain(polled, dropKeys(), ...(await places[place]()));
			const workflow = await n8n.createWorkflow(withTrigger(withTrigger(draft, hook), form));
			let runs = 0;
			const next = async () => {
				const find = async () =>
					(await n8n.executions(workflow)).filter((each) => each.runs('set').length > 0)[runs];
				const found = await until(`run ${runs + 1}`, find, 40_000);
				runs++;
				return seen(found.succeeded());
			};
			const visit = async (url: string) => await (await fetchAndClose(n8n.url + url)).text();

			await n8n.start(workflow, 'webhook');
			await visit(`/webhook-test/${path}`);
			expect(await next()).toEqual(REAL);

			await n8n.activate(workflow);
			try {
				await visit(`/webhook/${path}`);
				expect(await next()).toEqual(REAL);
				await submitForm(n8n, form, { A: 'a' });
				expect(await next()).toEqual(REAL);
				clinic.act.addPatient();
				expect(await next()).toEqual(REAL);
			} finally {
				await n8n.deactivate(workflow);
			}
		});
	},
);

it.concurrent.each([true, false])(
	'a sub-workflow that outlasts its caller knows how that began, if saving it is %s',
	async (saveManualExecutions) => {
		const { trigger, work, seen } = await setUp();
		const pause = node('wait', { amount: 2, unit: 'seconds' }, { webhookId: randomUUID() });
		const call = await calling('once', [pause, ...work()]);
		call.parameters.options = { waitForSubWorkflow: false };
		const sub = { id: String(call.parameters.workflowId), name: '' };
		const starts = [
			[trigger(), TRIED],
			[trigger({ liveTest: true }), REAL],
			[node('manualTrigger', {}, { name: 'Trigger' }), REAL],
		] as const;

		for (const [index, [start, expected]] of starts.entries()) {
			await n8n.start({ ...chain(start, dropKeys(), call), settings: { saveManualExecutions } });
			const called = await until('the call', async () => (await n8n.executions(sub))[index]);
			expect(seen(called.succeeded())).toEqual(expected);
		}
	},
);

it.concurrent('so does one whose caller, itself a sub-workflow, has been deleted', async () => {
	const { trigger, work, seen } = await setUp();
	const pause = node('wait', { amount: 3, unit: 'seconds' }, { webhookId: randomUUID() });
	const inner = await calling('once', [pause, ...work()]);
	inner.parameters.options = { waitForSubWorkflow: false };
	const outer = await calling('once', [inner], {}, { saveDataSuccessExecution: 'none' });
	const sub = { id: String(inner.parameters.workflowId), name: '' };
	const starts = [
		[trigger(), TRIED],
		[node('manualTrigger'), REAL],
	] as const;

	for (const [index, [start, expected]] of starts.entries()) {
		await run(chain(start, dropKeys(), outer));
		const called = await until('the call', async () => (await n8n.executions(sub))[index]);
		expect(seen(called.succeeded())).toEqual(expected);
	}
});

it.concurrent.each([
	['the workflow itself', 'all'],
	['the workflow itself', 'none'],
	['a sub-workflow', 'all'],
	['a sub-workflow', 'none'],
])(
	"a failed sub-workflow's error workflow follows the run, in %s, saving %s of the failures",
	async (place, saveDataErrorExecution) => {
		const { clinic, trigger, places, seen } = await setUp();
		const onError = await n8n.createWorkflow(
			chain(node('errorTrigger'), dropKeys(), ...(await places[place]())),
		);
		if (isN8n2) await n8n.activate(onError);
		const settings = { errorWorkflow: onError.id, saveDataErrorExecution };
		const failing = await calling(
			'once',
			[node('stopAndError', { errorMessage: 'No' })],
			{},
			settings,
		);
		let runs = 0;
		const next = async () => {
			const index = runs++;
			const find = async () => (await n8n.executions(onError))[index];
			return seen((await until('the error workflow', find, 40_000)).succeeded());
		};

		await n8n.run(chain(trigger(), dropKeys(), failing));
		expect(await next()).toEqual(TRIED);
		await n8n.run(chain(node('manualTrigger'), dropKeys(), failing));
		expect(await next()).toEqual(REAL);

		const published = await n8n.activate(
			chain(trigger({ pollTimes: pollEvery(3) }), dropKeys(), failing),
		);
		clinic.act.addPatient();
		expect(await next().finally(async () => await n8n.deactivate(published))).toEqual(REAL);
	},
);

it.concurrent('a test run stays one when it is retried', async () => {
	const { clinic, trigger, work, seen } = await setUp();
	const [write, read] = work();
	clinic.faults.add({ kind: 'reply', path: /patients\/./, times: 1, status: 400, body: {} });
	const nodes = [trigger(), { ...read, id: 'first', name: 'First' }, dropKeys()];
	const workflow = chain(...nodes, write, await calling('once', work(), { name: read.name }));
	const failed = await n8n.run(workflow);

	expect(failed.status).toBe('error');
	expect(seen((await n8n.retry(failed.id)).succeeded())).toEqual(TRIED);
});

it.concurrent('finds the patient by the stand-in, and says that nothing was stored', async () => {
	const { ann, trigger, nodeOf, writes } = await setUp();
	const find = nodeOf(step('patient.find', { email: '={{ $json.email }}' }), { name: 'Find' });
	const patientId = byId('={{ $json.id }}');
	const update = step('patient.update', { patientId, updateFields: { email: 'new@example.com' } });

	const tried = await run(chain(trigger(), find, nodeOf(update, { name: 'Update' })));

	expect(tried.json('Update')).toMatchObject([{ id: ann.id, body: { email: STAND_IN } }]);
	expect(tried.runs('Update')[0].hints).toMatchObject([
		{ message: expect.stringContaining('nothing was stored') },
	]);
	expect(JSON.stringify(tried.data.resultData)).not.toMatch(/(ann|new)@example\.com/);
	expect(writes()).toBe(0);
});

it.concurrent.each([2.2, isN8n2 ? 3.1 : 3])(
	'the tools of AI Agent %d are in the test run too',
	async (typeVersion) => {
		const { ann, trigger, nodeOf, writes } = await setUp();
		const model = await startScriptedModel([[{ city: 'Ayr' }]]);
		const openAiApi = await n8n.createCredential(model.credentials, 'openAiApi');
		const langchain = (type: string) => `@n8n/n8n-nodes-langchain.${type}`;
		const agent = node(langchain('agent'), { promptType: 'define', text: 'Go' }, { typeVersion });
		const updateFields = { city: "={{ $fromAI('city') }}" };
		const update = step('patient.update', { patientId: byId(ann.id), updateFields });
		const workflow = { ...chain(trigger(), dropKeys(), agent), pinData: PINNED };
		workflow.nodes.push(
			node(langchain('lmChatOpenAi'), { model: 'scripted' }, { credentials: { openAiApi } }),
			nodeOf({ ...update, node: `${update.node}Tool` }, { name: 'Tool' }),
		);
		const feed = (type) => ({ [type]: [[{ node: agent.name, type, index: 0 }]] });
		workflow.connections.lmChatOpenAi = feed('ai_languageModel');
		workflow.connections.Tool = feed('ai_tool');

		await run(workflow).finally(model.close);

		expect(model.toolResults()).toEqual([expect.stringMatching(/@example\.invalid.*dry_run/)]);
		expect(writes()).toBe(0);
	},
);
