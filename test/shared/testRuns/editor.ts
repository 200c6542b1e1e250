import { WorkflowExecute } from 'n8n-core';
import type { IDataObject, INode, INodeExecutionData } from 'n8n-workflow';

import type { Credentials } from '../../support/n8nHost';
import { additionalDataFor } from '../../support/n8nHost';
import type { Step } from '../../support/workflows';
import { nodeFor, workflowOf } from '../../support/workflows';

export const PINNED_EVENT = { event: 'patientCreated', event_id: 'e1', is_test: true };

interface Trying {
	trigger?: Step;
	/** The trigger's pinned item. With null, it fetches a test event. */
	pinned?: IDataObject | null;
	/** What a node between the trigger and the first step outputs in place of the event. */
	items?: INodeExecutionData[];
	settings?: Partial<INode>;
}

export const patientTrigger = (parameters = {}): Step => ({
	node: 'practicePatientsTrigger',
	parameters: { event: 'patientCreated', ...parameters },
});

/** Presses "Execute workflow" on "a trigger → the steps". Gives the outputs from the trigger's on. */
export async function tryOut(credentials: Credentials, steps: Step[], trying: Trying = {}) {
	const { trigger = patientTrigger(), pinned = PINNED_EVENT, items, settings } = trying;
	const named = (step: Step, name: string, more = {}) => nodeFor(step, { id: name, name, ...more });
	const nodes = [
		named(trigger, 'Trigger'),
		named({ node: 'input', parameters: {} }, 'Between'),
		...steps.map((step, index) => named(step, `Step ${index + 1}`, settings)),
	];
	const connections = Object.fromEntries(
		nodes
			.slice(1)
			.map(({ name }, at) => [
				nodes[at].name,
				{ main: [[{ node: name, type: 'main', index: 0 }]] },
			]),
	);
	const pinData = {
		...(pinned && { Trigger: [{ json: pinned }] }),
		...(items && { Between: items }),
	};
	const workflow = workflowOf(nodes, connections as never);
	const engine = new WorkflowExecute(additionalDataFor(credentials), 'manual');
	const run = await engine.run({ workflow, startNode: workflow.getNode('Trigger'), pinData });

	const { runData, error } = run.data.resultData;
	const tasks = nodes
		.filter(({ name }) => name !== 'Between')
		.map(({ name }) => runData[name]?.[0]);
	const outputs = tasks.map((task) => task?.data?.main[0] ?? []);
	const json = outputs.map((output) => output.map((item) => item.json));
	return { error, outputs, json, first: json.map(([item]) => item), hints: tasks.at(-1)?.hints };
}
