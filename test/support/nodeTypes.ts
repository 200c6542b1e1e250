import type { INodeType, INodeTypes } from 'n8n-workflow';

/** Another checkout's nodes can stand in, to record what that release stores. */
export const SOURCE = process.env.NODES_FROM ?? '../..';

const manifest = jest.requireActual(`${SOURCE}/package.json`);

export const PACKAGE: string = manifest.name;

/** Every node that package.json registers, loaded from its source. */
export const packageNodes: INodeType[] = manifest.n8n.nodes.map((file) => {
	const exported = jest.requireActual(file.replace(/^dist/, SOURCE).replace(/\.js$/, ''));
	return new (Object.values(exported)[0] as new () => INodeType)();
});

export const actionNodes = packageNodes.filter((node) => !node.poll);

function helperNode(name: string, execute: INodeType['execute'], outputs = 1): INodeType {
	return {
		description: {
			displayName: name,
			name,
			group: ['transform'],
			version: 1,
			description: '',
			defaults: {},
			inputs: ['main'],
			outputs: Array(outputs).fill('main'),
			properties: [],
		},
		execute,
	};
}

/** Hands on the items that the test gave it. */
const input = helperNode('input', async function () {
	return [this.getInputData()];
});

/** Sends its input round the loop on its second output three times. */
const thrice = helperNode(
	'thrice',
	async function () {
		const state = this.getContext('node');
		state.items ??= this.getInputData();
		state.passes = (state.passes ?? 0) + 1;
		return state.passes > 3 ? [state.items, []] : [[], state.items];
	},
	2,
);

const byName = new Map(
	[...packageNodes, input, thrice].map((node) => [node.description.name, node]),
);

function find(type: string) {
	const name = type.replace(`${PACKAGE}.`, '').replace(/Tool$/, '');
	const node = byName.get(name);
	if (!node) throw new Error(`Unknown node type ${type}`);
	if (!type.endsWith('Tool')) return node;
	// n8n makes a tool of a node by copying it under this name.
	return { ...node, description: { ...node.description, name: `${name}Tool` } };
}

export const nodeTypes: INodeTypes = {
	getByName: find,
	getByNameAndVersion: find,
	getKnownTypes: () => ({}),
};

export const newestVersionOf = (type: string) =>
	Math.max(...[find(type).description.version].flat());
