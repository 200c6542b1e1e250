import { SEED } from '../../sandbox/clinic';
import { byId, byName, step, taskStep } from '../support/steps';
import type { Step } from '../support/workflows';
import { fromRows, isN8n2, node, sharedN8n, STEP, usePractices } from './support';
import { startScriptedModel } from './support/scriptedModel';

const n8n = sharedN8n();
const openPractice = usePractices(n8n);

const LANGCHAIN = '@n8n/n8n-nodes-langchain';

async function runAgent(typeVersion: number, tool: Step, script: object[][]) {
	const { clinic, nodeOf } = await openPractice();
	const model = await startScriptedModel(script);
	const openAiApi = await n8n.createCredential(model.credentials, 'openAiApi');
	const agent = node(`${LANGCHAIN}.agent`, { promptType: 'define', text: 'Go' }, { typeVersion });
	const workflow = fromRows([{}], agent);
	workflow.nodes.push(
		node(`${LANGCHAIN}.lmChatOpenAi`, { model: 'scripted' }, { credentials: { openAiApi } }),
		// Earlier agents stop at a tool that throws, or tell the model nothing about it.
		nodeOf(
			{ ...tool, node: `${tool.node}Tool` },
			typeVersion < 3.1 ? { onError: 'continueRegularOutput' } : {},
		),
	);
	const feed = (type) => ({ [type]: [[{ node: agent.name, type, index: 0 }]] });
	workflow.connections.lmChatOpenAi = feed('ai_languageModel');
	workflow.connections[STEP] = feed('ai_tool');

	const run = await n8n.run(workflow).finally(model.close);
	expect(run.succeeded().json(agent.name)).toEqual([{ output: 'Done' }]);
	return { clinic, results: model.toolResults() };
}

describe.each([2.2, isN8n2 ? 3.1 : 3])('AI Agent %d', (version) => {
	it('makes three different writes through one tool node, two of them at once', async () => {
		const contents = ['Ring Ada', 'Ring Ben', 'Ring Cy'];
		const [first, ...rest] = contents.map((content) => ({ content }));
		const tool = taskStep({ content: "={{ $fromAI('content') }}" });

		const { clinic, results } = await runAgent(version, tool, [[first], rest]);

		const stored = JSON.stringify(clinic.data.tasks.all()).match(/Ring \w+/g);
		expect(stored.sort()).toEqual(contents);
		expect(results).toEqual(contents.map((content) => expect.stringContaining(content)));
	});

	it('gives a name in place of an ID, and is told the names that there are', async () => {
		const assignee = [{ assigneeId: byName("={{ $fromAI('who') }}") }];
		const tool = taskStep({ content: 'Ring Ada', additionalFields: { assignees: { assignee } } });

		const { results } = await runAgent(version, tool, [[{ who: 'Beth' }], [{ who: 'Marsh' }]]);

		expect(results).toEqual([
			expect.stringContaining('Beth Marsh'),
			expect.stringContaining(SEED.staffMembers.reception),
		]);
	});

	it('sees only the selected fields of a record', async () => {
		const patientId = byId("={{ $fromAI('id') }}");
		const tool = step('patient.get', {
			patientId,
			output: 'fields',
			selectedFields: ['first_name'],
		});

		const { results } = await runAgent(version, tool, [[{ id: SEED.patients.sian }]]);

		expect(results).toEqual([expect.stringContaining('Siân')]);
		expect(results[0]).not.toMatch(/nhs_number|last_name/);
	});

	it('reads, and is told what was wrong with a value', async () => {
		const tool = step('patient.getAll', { filters: { dateOfBirth: "={{ $fromAI('born') }}" } });

		const { results } = await runAgent(version, tool, [
			[{ born: '31/02/1985' }],
			[{ born: '12/06/1984' }],
		]);

		expect(results).toEqual([
			expect.stringContaining('Date of Birth'),
			expect.stringContaining(SEED.patients.sian),
		]);
	});
});
