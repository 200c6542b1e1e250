import { randomUUID } from 'node:crypto';
import type { IConnections, IDataObject, INode, INodeParameters } from 'n8n-workflow';

import type { Saved, Workflow } from '../../../sandbox/n8n/editor';
import { CREDENTIAL_TYPE } from '../../../sandbox/n8n/editor';
import { PACKAGE_NAME } from '../../../sandbox/n8n/package';

/** Any node. A type with no dot is one of n8n's own; the name is the type's unless `extra` has one. */
export function node(type: string, parameters: INodeParameters = {}, extra: Partial<INode> = {}) {
	return {
		id: randomUUID(),
		name: type.split('.').at(-1),
		type: type.includes('.') ? type : `n8n-nodes-base.${type}`,
		typeVersion: 1,
		position: [0, 0],
		parameters,
		...extra,
	} as INode;
}

/** One of this package's nodes, such as `practiceTasks`. */
export function practiceNode(
	type: string,
	credential: Saved,
	parameters: INodeParameters,
	extra: Partial<INode> = {},
) {
	const typeVersion = type.endsWith('Trigger') ? 1 : 2;
	const credentials = { [CREDENTIAL_TYPE]: credential };
	return node(`${PACKAGE_NAME}.${type}`, parameters, { credentials, typeVersion, ...extra });
}

/** A workflow in which each node feeds the next. The first is its trigger. */
export function chain(...nodes: INode[]): Workflow {
	const connections: IConnections = {};
	nodes.slice(1).forEach((next, index) => {
		connections[nodes[index].name] = { main: [[{ node: next.name, type: 'main', index: 0 }]] };
	});
	return { name: `Test ${randomUUID()}`, nodes, connections };
}

/** A chain that is run by hand and starts with these rows. */
export function fromRows(rows: IDataObject[], ...nodes: INode[]): Workflow {
	const pinData = { manualTrigger: rows.map((json) => ({ json })) };
	return { ...chain(node('manualTrigger'), ...nodes), pinData };
}

/** A trigger's `pollTimes`, for polling more often than the editor's once a minute. */
export function pollEvery(seconds: number) {
	const item = [];
	for (let second = 0; second < 60; second += seconds) {
		item.push({ mode: 'custom', cronExpression: `${second} * * * * *` });
	}
	return { item };
}
