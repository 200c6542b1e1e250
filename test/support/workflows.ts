import { LoadOptionsContext, WorkflowExecute } from 'n8n-core';
import type {
	IConnections,
	IDataObject,
	INode,
	INodeExecutionData,
	INodeParameters,
	IRun,
	IRunExecutionData,
	WorkflowExecuteMode,
} from 'n8n-workflow';
import { createRunExecutionData, Workflow } from 'n8n-workflow';

import type { Credentials } from './n8nHost';
import { additionalDataFor } from './n8nHost';
import { newestVersionOf, nodeTypes, PACKAGE } from './nodeTypes';

export interface Step {
	/** Such as `practiceTasks`. */
	node: string;
	parameters: IDataObject;
	/** The node's version; the newest by default. */
	version?: number;
}

export interface RunOptions {
	/** The JSON of each input item, or whole items in `items`. */
	rows?: IDataObject[];
	items?: INodeExecutionData[];
	/** Node settings, such as `onError` or `retryOnFail`. */
	settings?: Partial<INode>;
	/** Runs the node three times in a loop. */
	loop?: boolean;
	/** Wires the node's error output back to it. */
	errorLoop?: boolean;
	/** For runs that stand for the tool calls of one execution. */
	executionId?: string;
	workflowId?: string;
	/** What n8n 2 keeps of an execution through a crash, so that a second run with it is a retry. */
	origin?: { establishedAt: number; resumeToken?: string };
}

const NODE_NAME = 'Node';

export function nodeFor({ node, parameters, version }: Step, settings: Partial<INode> = {}): INode {
	return {
		id: 'node-under-test',
		name: NODE_NAME,
		type: `${PACKAGE}.${node}`,
		typeVersion: version ?? newestVersionOf(node),
		position: [0, 0],
		parameters: structuredClone(parameters) as INodeParameters,
		credentials: { practicePlatformOAuth2Api: { id: '1', name: 'Clinic' } },
		...settings,
	};
}

export function workflowOf(nodes: INode[], connections: IConnections = {}, id = 'workflow') {
	return new Workflow({
		id,
		nodes,
		connections,
		nodeTypes,
		active: false,
		settings: { executionOrder: 'v1', timezone: 'America/New_York' },
	});
}

function workflowAround(step: Step, { settings, loop, errorLoop, workflowId }: RunOptions) {
	const helper = (name: string, type: string) => ({
		...nodeFor({ node: type, parameters: {} }),
		id: name,
		name,
	});
	const to = (node: string) => [{ node, type: 'main' as const, index: 0 }];
	return workflowOf(
		[helper('Input', 'input'), helper('Loop', 'thrice'), nodeFor(step, settings)],
		loop
			? {
					Input: { main: [to('Loop')] },
					Loop: { main: [[], to(NODE_NAME)] },
					[NODE_NAME]: { main: [to('Loop')] },
				}
			: {
					Input: { main: [to(NODE_NAME)] },
					[NODE_NAME]: { main: [[], errorLoop ? to(NODE_NAME) : []] },
				},
		workflowId,
	);
}

function resultOf(run: IRun) {
	const { runData, error } = run.data.resultData;
	const output = (index: number) =>
		(runData[NODE_NAME] ?? []).flatMap((task) => task.data?.main?.[index] ?? []);
	const items = output(0);
	return { run, error, items, json: items.map(({ json }) => json), errorItems: output(1) };
}

export type RunResult = ReturnType<typeof resultOf>;

function execute(
	credentials: Credentials,
	workflow: Workflow,
	data: IRunExecutionData,
	mode: WorkflowExecuteMode,
	executionId?: string,
) {
	const { resumeToken } = data;
	const additionalData = additionalDataFor(credentials, { resumeToken }, executionId);
	const engine = new WorkflowExecute(additionalData, mode, data);
	const running = engine.processRunExecutionData(workflow);
	return Object.assign(running.then(resultOf), { cancel: () => running.cancel() });
}

/** Runs "input → the step" through n8n's own engine. The promise has a `cancel()`. */
export function runStep(credentials: Credentials, step: Step, options: RunOptions = {}) {
	const workflow = workflowAround(step, options);
	const items = options.items ?? (options.rows ?? [{}]).map((json) => ({ json }));
	const start = { node: workflow.getNode('Input') as INode, data: { main: [items] }, source: null };
	const data = createRunExecutionData({ executionData: { nodeExecutionStack: [start] } });
	if (options.origin) {
		const { establishedAt, resumeToken } = options.origin;
		data.executionData.runtimeData = { version: 1, establishedAt, source: 'trigger' };
		data.resumeToken = resumeToken;
	}
	return execute(credentials, workflow, data, 'trigger', options.executionId);
}

/** "Retry execution": a new execution that goes on from the saved data, with the step as it is now. */
export function retryExecution(credentials: Credentials, { run }: RunResult, step: Step) {
	const data = JSON.parse(JSON.stringify(run.data)) as IRunExecutionData;
	const workflow = workflowAround(step, {});
	delete data.resultData.error;
	data.resultData.runData[NODE_NAME].pop();
	for (const entry of data.executionData?.nodeExecutionStack ?? []) {
		entry.node = workflow.getNode(entry.node.name) as INode;
	}
	return execute(credentials, workflow, data, 'retry');
}

export function editorContext(credentials: Credentials, step: Step) {
	const node = nodeFor(step);
	const additionalData = {
		...additionalDataFor(credentials),
		currentNodeParameters: node.parameters,
	};
	return new LoadOptionsContext(workflowOf([node]), node, additionalData, 'parameters');
}

/** Asks a picker as the editor does, with the node's parameters as they stand. */
export async function search(
	credentials: Credentials,
	step: Step,
	picker: string,
	text?: string,
	page?: unknown,
) {
	const context = editorContext(credentials, step);
	const method = nodeTypes.getByNameAndVersion(nodeFor(step).type).methods?.listSearch?.[picker];
	if (!method) throw new Error(`Unknown picker ${picker}`);
	return await method.call(context, text, page as string);
}
