import { ExecuteContext, RoutingNode } from 'n8n-core';
import { createRunExecutionData } from 'n8n-workflow';

import { UNKNOWN_ID } from '../../support/mishaps';
import { additionalDataFor } from '../../support/n8nHost';
import { nodeTypes } from '../../support/nodeTypes';
import { byId, rowsOf, step, taskStep } from '../../support/steps';
import { useClinic } from '../../support/useClinic';
import { nodeFor, workflowOf } from '../../support/workflows';

const withPatient = taskStep({ additionalFields: { patientId: byId('={{ $json.patient }}') } });
const secondIsUnknown = rowsOf(4, (index) => ({
	index,
	message: 'mine',
	patient: index === 1 ? UNKNOWN_ID : '',
}));
const THROWS_ON_THIRD =
	"={{ $json.index === 2 ? $('Missing').item.json.x : 'Task ' + $json.index }}";
const contents = (requests) => requests.map(({ body }) => body.content);

describe('writes', () => {
	it('go in input order, even past a retry', async () => {
		const { clinic, run, sent } = await useClinic();
		clinic.faults.add({ kind: 'serverError', skip: 1 });
		const { items } = await run(taskStep(), { rows: rowsOf(4) });

		expect(contents(sent('POST'))).toEqual(['Task 0', 'Task 1', 'Task 1', 'Task 2', 'Task 3']);
		expect(items.map(({ pairedItem }) => pairedItem)).toEqual(rowsOf(4, (item) => ({ item })));
	});

	it('stop at a failure, which says how many were written', async () => {
		const { run, sent } = await useClinic();
		const { error } = await run(withPatient, { rows: secondIsUnknown });
		await run(step('organization.get'));

		expect(error.message).toContain('(item 2; 1 item was written)');
		expect(contents(sent('POST'))).toEqual(['Task 0', 'Task 1']);
	});

	it('do not trickle out after an expression has thrown', async () => {
		const { run, sent } = await useClinic();
		const { error } = await run(taskStep({ content: THROWS_ON_THIRD }), { rows: rowsOf(5) });
		await run(step('organization.get'), { rows: rowsOf(10) });

		expect(error.message).toContain('(item 3; 0 items were written)');
		expect(sent('POST')).toEqual([]);
	});

	it('send a failed item to the error output, linked to its row and with its own columns intact', async () => {
		const { run } = await useClinic();
		const { items, errorItems } = await run(withPatient, {
			rows: secondIsUnknown,
			settings: { onError: 'continueErrorOutput' },
		});

		expect(items.map(({ pairedItem }) => pairedItem)).toEqual([
			{ item: 0 },
			{ item: 2 },
			{ item: 3 },
		]);
		expect(errorItems).toEqual([
			{
				json: { ...secondIsUnknown[1], error: expect.stringContaining('did not find') },
				pairedItem: { item: 1 },
			},
		]);
	});

	it('link the row whose expression threw', async () => {
		const { run } = await useClinic();
		const { items, errorItems } = await run(taskStep({ content: THROWS_ON_THIRD }), {
			rows: rowsOf(4),
			settings: { onError: 'continueErrorOutput' },
		});

		expect(items).toHaveLength(3);
		expect(errorItems).toMatchObject([{ json: { index: 2 }, pairedItem: { item: 2 } }]);
	});

	it('keep their order through the routing engine too, which AI tools use in place of custom operations', async () => {
		const { credentials, sent } = await useClinic();
		const workflow = workflowOf([nodeFor(withPatient)]);
		const [node] = Object.values(workflow.nodes);
		const nodeType = nodeTypes.getByNameAndVersion(node.type);
		node.type += 'Tool';
		const items = secondIsUnknown.map((json) => ({ json }));
		const data = { main: [items] };
		const context = new ExecuteContext(
			workflow,
			node,
			additionalDataFor(credentials),
			'trigger',
			createRunExecutionData(),
			0,
			items,
			data,
			{ node, data, source: null },
			[],
		);

		const [output] = await new RoutingNode(context, nodeType).runNode();

		expect(output[1].json).toEqual({ error: expect.any(String) });
		expect(contents(sent('POST'))).toEqual(items.map((_, index) => `Task ${index}`));
	});
});

describe('reads', () => {
	const getPatient = step('patient.get', { patientId: byId('={{ $json.id }}') });

	it('run four at a time, and come out in input order', async () => {
		const { clinic, clock, run } = await useClinic();
		const rows = clinic.data.patients
			.all()
			.slice(0, 9)
			.map(({ id }) => ({ id }));
		clinic.faults.add({ kind: 'stall', times: 5 });
		clock.frozen = true;
		const running = run(getPatient, { rows });
		await clock.until(() => clinic.stalled >= 4);
		await new Promise((resolve) => setTimeout(resolve, 100));
		const atOnce = clinic.stalled;
		clock.frozen = false;

		expect((await running).json.map(({ id }) => ({ id }))).toEqual(rows);
		expect(atOnce).toBe(4);
	});

	it('stop soon after a failure', async () => {
		const { run, sent } = await useClinic();
		const { error } = await run(getPatient, { rows: rowsOf(40, () => ({ id: UNKNOWN_ID })) });

		expect(error.message).toContain('(item ');
		expect(sent('GET').length).toBeLessThanOrEqual(4);
	});

	it('link every record of a list, and every failure, to its row', async () => {
		const { clinic, run } = await useClinic();
		const [{ patient_id: id }] = clinic.data.payors.all();
		const { items, errorItems } = await run(
			step('payor.getAll', { patientId: byId('={{ $json.id }}') }),
			{
				rows: [{ id: 'Siân' }, { id }],
				settings: { onError: 'continueErrorOutput' },
			},
		);

		expect(new Set(items.map(({ pairedItem }) => JSON.stringify(pairedItem)))).toEqual(
			new Set(['{"item":1}']),
		);
		expect(errorItems).toMatchObject([
			{
				json: { error: expect.stringContaining("'Patient' is not an ID (item 1)") },
				pairedItem: { item: 0 },
			},
		]);
	});
});
