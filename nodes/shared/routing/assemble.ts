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

import { shownWhen } from '../fields/field';
import { pickers } from '../fields/pickers';
import type { Resource } from './operation';
import { operationsOf } from './operation';
import type { RunContext } from './row';
import { RoutedRun, runInOrder } from './runs';
import { Session } from './session';

export interface Assembly {
	properties: INodeProperties[];
	routing: Pick<INodeTypeDescription, 'requestDefaults' | 'requestOperations'>;
	customOperations: NonNullable<INodeType['customOperations']>;
	methods: NonNullable<INodeType['methods']>;
}

/** The items of one node run share its execute data. */
const routedRuns = new WeakMap<IExecuteData, RoutedRun>();

function openSession(context: RunContext, resources: Resource[]): Session {
	const node = context.getNode();
	const resource = resources.find(({ name }) => name === node.parameters.resource);
	const operation = resource && operationsOf(resource).get(node.parameters.operation as string);
	if (operation) return new Session(context, operation, resource.fields);
	throw new NodeOperationError(node, 'This operation does not exist', {
		description: 'Choose a resource and an operation from the lists.',
	});
}

/**
 * Joins resources to n8n. Reads go through its routing engine. Writes are custom operations, because
 * that engine goes on sending earlier items after an expression has failed the node; AI Agent 2.2
 * skips those, and reaches the same operations through their routing.
 */
export function assemble(...resources: Resource[]): Assembly {
	async function routeItem(this: IExecutePaginationFunctions): Promise<INodeExecutionData[]> {
		const key = this.getExecuteData();
		const running = routedRuns.get(key);
		if (running && !running.isFinished) return await running.submit(this);

		const session = openSession(this, resources);
		const run = new RoutedRun(session);
		// An agent's tool calls all carry the agent's execute data, yet each is a run of its own.
		if (key.node.name === session.node.name) routedRuns.set(key, run);
		return await run.submit(this);
	}

	async function writeItems(this: IExecuteFunctions): Promise<INodeExecutionData[][]> {
		return [await runInOrder(this, openSession(this, resources))];
	}

	function writesOf(resource: Resource): Record<string, typeof writeItems> {
		const writes = [...operationsOf(resource)].filter(([, { method }]) => method !== 'GET');
		return Object.fromEntries(writes.map(([name]) => [name, writeItems]));
	}

	return {
		properties: resources.flatMap(({ name, operations, fields }) =>
			shownWhen('resource', [name], operations, ...fields),
		),
		// Without `requestDefaults`, a node with pickers returns nothing as an AI tool.
		routing: { requestDefaults: { json: true }, requestOperations: { pagination: routeItem } },
		customOperations: Object.fromEntries(resources.map((each) => [each.name, writesOf(each)])),
		methods: { listSearch: pickers },
	};
}
