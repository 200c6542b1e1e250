import { SEED } from '../../sandbox/clinic';
import { clearDiary, createSeries } from '../groups/awkwardDiary';
import { day, utc } from '../groups/visits';
import { byId, byName, step, taskStep } from '../support/steps';
import type { Step } from '../support/workflows';
import type { Practice } from './support';
import { fromRows, isN8n2, node, sharedN8n, STEP, usePractices } from './support';
import { startScriptedModel, toolCall } from './support/scriptedModel';

const n8n = sharedN8n();
const openPractice = usePractices(n8n);

const LANGCHAIN = '@n8n/n8n-nodes-langchain';

async function runAgent(typeVersion: number, tool: Step, script: object[][]) {
	return await runWithTools(await openPractice(), typeVersion, { [STEP]: tool }, script);
}

async function runWithTools(
	{ clinic, nodeOf }: Practice,
	typeVersion: number,
	tools: Record<string, Step>,
	script: object[][],
) {
	const model = await startScriptedModel(script);
	const openAiApi = await n8n.createCredential(model.credentials, 'openAiApi');
	const agent = node(
		`${LANGCHAIN}.agent`,
		{ promptType: 'define', text: 'Go', options: { maxIterations: 20 } },
		{ typeVersion },
	);
	const workflow = fromRows([{}], agent);
	workflow.nodes.push(
		node(`${LANGCHAIN}.lmChatOpenAi`, { model: 'scripted' }, { credentials: { openAiApi } }),
	);
	const feed = (type) => ({ [type]: [[{ node: agent.name, type, index: 0 }]] });
	workflow.connections.lmChatOpenAi = feed('ai_languageModel');
	for (const [name, tool] of Object.entries(tools)) {
		workflow.nodes.push(nodeOf({ ...tool, node: `${tool.node}Tool` }, { name }));
		workflow.connections[name] = feed('ai_tool');
	}

	const run = await n8n.run(workflow).finally(model.close);
	expect(run.succeeded().json(agent.name)).toEqual([{ output: 'Done' }]);
	return { clinic, results: model.toolResults() };
}

describe.each([2.2, isN8n2 ? 3.1 : 3])('AI Agent %d', (version) => {
	it('makes three different writes through one tool node, two at once, and none twice', async () => {
		const contents = ['Ring Ada', 'Ring Ben', 'Ring Cy'];
		const [first, ...rest] = contents.map((content) => ({ content }));
		const tool = taskStep({ content: "={{ $fromAI('content') }}" });

		const { clinic, results } = await runAgent(version, tool, [[first], rest, [first]]);

		const stored = JSON.stringify(clinic.data.tasks.all()).match(/Ring \w+/g);
		expect(stored.sort()).toEqual(contents);
		expect(results).toEqual(
			[...contents, 'was_replayed'].map((text) => expect.stringContaining(text)),
		);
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

	it('does whole jobs, and sees only the selected fields of their patients', async () => {
		const practice = await openPractice();
		const { act, data } = practice.clinic;
		const { sian } = SEED.patients;
		const { first_name, last_name, date_of_birth, email, nhs_number } = data.patients.get(sian);
		act.addPatient({ first_name, last_name, date_of_birth, email });
		const visit = { patient_id: sian, service_variant_id: SEED.variants.consultation };
		const { id } = act.addBooking({ ...visit, start_time: utc('09:00') });
		const members = structuredClone(data.listMembers.all());
		const only = (key) => ({ output: 'fields', selectedFields: [key] });
		const patientId = byId("={{ $fromAI('id') }}");
		const tools = {
			select: step('patient.select', {
				birthdayOn: "={{ $fromAI('day') }}",
				...only('first_name'),
			}),
			duplicates: step('patient.findDuplicates', only('first_name')),
			export: step('patient.export', { patientId }),
			set: step('listMember.set', { listId: byId(SEED.lists.waiting), patientId }),
			clear: clearDiary({ to: "={{ $fromAI('day') }}", ...only('start_time') }),
			series: createSeries({ count: "={{ $fromAI('count') }}", ...only('start_time') }),
			lead: step('lead.find', { email: "={{ $fromAI('email') }}" }),
			figures: step('report.figures', { from: day(), to: "={{ $fromAI('day') }}" }),
		};
		const calls: Array<[string, object, RegExp]> = [
			['select', { day: '' }, /'Birthday On' is empty/],
			['select', { day: '12/06/2030' }, /Siân/],
			['duplicates', {}, /Same first name/],
			['export', { id: sian }, /record_counts/],
			['set', { id: sian }, /An AI tool cannot set a list/],
			['clear', { day: day() }, /"moved"/],
			['clear', { day: day() }, /^(?!.*moved)/],
			['series', { count: '2' }, /"visit_number":2/],
			['series', { count: '2' }, /^(?!.*"was_created":true).*"was_created":false/],
			['lead', { email: 'nobody@example.com' }, /"none"/],
			['figures', { day: day() }, /no_show_rate/],
		];

		const script = calls.map(([name, values]) => [toolCall(name, values)]);
		const { results } = await runWithTools(practice, version, tools, script);

		expect(results).toEqual(calls.map(([, , result]) => expect.stringMatching(result)));
		for (const secret of [email, nhs_number, date_of_birth, 'mimeType'])
			expect(results.join()).not.toContain(secret);
		expect(data.bookings.get(id).start_time).toBe(utc('08:00', 1));
		expect(data.listMembers.all()).toEqual(members);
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
