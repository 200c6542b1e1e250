import type {
	IExecuteData,
	IExecuteFunctions,
	IExecutePaginationFunctions,
	INodeExecutionData,
	INodeProperties,
	INodeType,
	INodeTypeDescription,
} from 'n8n-workflow';
import { NodeOperationError } from 'n8n-workflow';

import { plainErrors } from '../api/plainErrors';
import { shownWhen } from '../fields/field';
import { methodsFor, propertiesByChoice } from '../fields/properties';
import type { RunContext } from '../jobs/inputItem';
import { NodeRun } from './nodeRun';
import type { Resource } from './resource';
import { RoutedRun, runInOrder } from './runs';

export interface Assembly {
	properties: INodeProperties[];
	routing: Pick<INodeTypeDescription, 'requestDefaults' | 'requestOperations'>;
	customOperations: NonNullable<INodeType['customOperations']>;
	methods: NonNullable<INodeType['methods']>;
}

/** The items of one node run share its execute data. */
const routedRuns = new WeakMap<IExecuteData, { run: NodeRun; queue: RoutedRun }>();

function openRun(context: RunContext, resources: Resource[]): NodeRun {
	const node = context.getNode();
	const resource = resources.find(({ name }) => name === node.parameters.resource);
	const operation = resource?.operations.get(node.parameters.operation as string);
	if (operation) return new NodeRun(context, operation);
	throw new NodeOperationError(node, 'This operation does not exist', {
		description: 'Choose a resource and an operation from the lists.',
	});
}

function propertiesOf({ name, dropdown, operations }: Resource): INodeProperties[] {
	const fields = propertiesByChoice(
		'operation',
		[...operations].map(([choice, operation]) => [choice, operation.fields]),
	);
	return shownWhen('resource', [name], dropdown, ...fields);
}

/**
 * Joins resources to n8n. Reads go through its routing engine. Writes are custom operations, because
 * that engine goes on sending earlier items after an expression has failed the node; AI Agent 2.2
 * skips those, and reaches the same operations through their routing.
 */
export function assemble(...resources: Resource[]): Assembly {
	async function routeItem(this: IExecutePaginationFunctions): Promise<INodeExecutionData[]> {
		const key = this.getExecuteData();
		let running = routedRuns.get(key);
		if (!running || running.queue.isFinished) {
			const run = openRun(this, resources);
			running = { run, queue: new RoutedRun(run) };
			// An agent's tool calls all carry the agent's execute data, yet each is a run of its own.
			if (key.node.name === this.getNode().name) routedRuns.set(key, running);
		}
		return await running.run.deliver(running.queue.submit(this));
	}

	async function writeItems(this: IExecuteFunctions): Promise<INodeExecutionData[][]> {
		const run = openRun(this, resources);
		return [await run.deliver(runInOrder(this, run))];
	}

	function writesOf(resource: Resource): Record<string, typeof writeItems> {
		const writes = [...resource.operations].filter(([, { endpoint }]) => endpoint.method !== 'GET');
		return Object.fromEntries(writes.map(([name]) => [name, writeItems]));
	}

	const properties = resources.flatMap(propertiesOf);
	return {
		properties: [...properties, plainErrors],
		// Without `requestDefaults`, a node with pickers returns nothing as an AI tool.
		routing: { requestDefaults: { json: true }, requestOperations: { pagination: routeItem } },
		customOperations: Object.fromEntries(resources.map((each) => [each.name, writesOf(each)])),
		methods: methodsFor(properties),
	};
}
