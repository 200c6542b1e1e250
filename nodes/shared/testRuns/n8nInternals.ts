import type {
	IExecuteSingleFunctions,
	INode,
	IPinData,
	IRunData,
	IRunExecutionData,
	IWorkflowBase,
	IWorkflowExecuteAdditionalData,
	IWorkflowExecutionDataProcess,
	RelatedExecution,
} from 'n8n-workflow';
import { Workflow } from 'n8n-workflow';

import { hostService } from '../coordination/host';

// Every private detail of n8n that telling a test run relies on is read here, and nowhere else.
// Its public interface shows a node neither the triggers above an AI tool nor the workflow above a
// sub-workflow, and a pinned trigger runs no code that could leave a mark.
// `test/e2e/testRuns.test.ts` checks these details on both n8n versions.

/** The protected fields of the context that n8n gives a node. */
interface ContextFields {
	workflow: Workflow;
	runExecutionData: IRunExecutionData;
	additionalData: IWorkflowExecuteAdditionalData;
}

export type NodeContext = Pick<IExecuteSingleFunctions, 'getMode'>;

/** What can be known of an execution that someone started in the editor. */
export interface EditorRun {
	/** Absent where n8n no longer has them, or keeps them in a way that is not known here. */
	nodes?: INode[];
	/** The names of nodes that are known to have run, its trigger among them. It may be empty. */
	ran: string[];
	runData: IRunData;
	pinData: IPinData;
}

type Caller = Partial<RelatedExecution> & { executionId: string };

interface ActiveExecutions {
	getExecutionOrFail(id: string): { executionData: IWorkflowExecutionDataProcess };
}
interface ExecutionRepository {
	findSingleExecution(id: string, options: object): Promise<{ workflowData: IWorkflowBase }>;
}
interface WorkflowRepository {
	findOneByOrFail(where: { id: string }): Promise<IWorkflowBase>;
}

/** Asks one of the services of the n8n that this process is. Whatever goes wrong is no answer. */
async function askService<Service, Answer>(
	module: string,
	name: string,
	ask: (service: Service) => Answer | Promise<Answer>,
): Promise<Answer | undefined> {
	try {
		return await ask(hostService(module, name) as Service);
	} catch {
		return undefined;
	}
}

/** n8n saves nothing of a run from the editor until it ends or waits, so this is its only record. */
async function runningExecution(id: string): Promise<IWorkflowExecutionDataProcess | undefined> {
	return await askService(
		'../dist/active-executions',
		'ActiveExecutions',
		(active: ActiveExecutions) => active.getExecutionOrFail(id).executionData,
	);
}

/** The workflow as it was run, or else as it is saved. */
async function savedNodes(root: Caller): Promise<INode[] | undefined> {
	const ofExecution = async (executions: ExecutionRepository): Promise<INode[]> =>
		(await executions.findSingleExecution(root.executionId, { includeData: true })).workflowData
			.nodes;
	const ofWorkflow = async (workflows: WorkflowRepository): Promise<INode[]> =>
		(await workflows.findOneByOrFail({ id: root.workflowId ?? '' })).nodes;
	return (
		(await askService('@n8n/db', 'ExecutionRepository', ofExecution)) ??
		(await askService('@n8n/db', 'WorkflowRepository', ofWorkflow))
	);
}

/** Where n8n starts when a step is executed and the editor names no trigger. */
function defaultStart(
	{ workflowData: { nodes, connections }, destinationNode }: IWorkflowExecutionDataProcess,
	{ nodeTypes }: Workflow,
): string | undefined {
	const workflow = new Workflow({ nodes, connections, nodeTypes, active: false });
	return workflow.getStartNode(destinationNode?.nodeName)?.name;
}

/** For an error workflow that is the execution that failed, which n8n 1 notes only on its trigger. */
function callerOf(data: IRunExecutionData | undefined): RelatedExecution | undefined {
	if (data?.parentExecution) return data.parentExecution;
	// The editor may run a step with the data of an execution that had a caller.
	if (data?.executionData?.runtimeData?.source === 'manual') return undefined;
	const [start] = Object.values(data?.resultData?.runData ?? {})[0] ?? [];
	return (start ?? data?.executionData?.nodeExecutionStack[0])?.metadata?.parentExecution;
}

async function rootAbove(fields: ContextFields, caller: Caller): Promise<Caller> {
	const { executionContext, executionId } = caller;
	const parentId = executionContext?.parentExecutionId;
	if (executionContext && !parentId) return caller;
	// A caller that did not wait may have ended and been deleted, leaving only its own caller's id.
	const saved = await fields.additionalData.getRunExecutionData(executionId);
	const above = callerOf(saved) ?? (parentId && { executionId: parentId });
	return above ? await rootAbove(fields, above) : caller;
}

async function sourceOf(fields: ContextFields, root: Caller): Promise<string | undefined> {
	return (
		root.executionContext?.source ??
		(await fields.additionalData.getRunExecutionData(root.executionId))?.executionData?.runtimeData
			?.source ??
		(await runningExecution(root.executionId))?.executionMode
	);
}

async function readCaller(fields: ContextFields, root: Caller): Promise<EditorRun> {
	const running = await runningExecution(root.executionId);
	const data =
		running?.executionData ?? (await fields.additionalData.getRunExecutionData(root.executionId));
	const runData = running?.runData ?? data?.resultData?.runData ?? {};
	const ran = Object.keys(runData);
	const start =
		(running ?? data?.manualData)?.triggerToStartFrom?.name ??
		data?.executionData?.nodeExecutionStack[0]?.node.name ??
		root.executionContext?.triggerNode?.name ??
		(running && defaultStart(running, fields.workflow));
	return {
		nodes: running?.workflowData.nodes ?? (await savedNodes(root)),
		ran: ran.length === 0 && start ? [start] : ran,
		runData,
		pinData: running?.pinData ?? data?.resultData?.pinData ?? {},
	};
}

/** The same object for every node of one execution. */
export function executionOf(context: NodeContext): object {
	return (context as Partial<ContextFields>).runExecutionData ?? context;
}

/** The run from the editor that a node's execution is, or was called by at any depth. */
export async function readEditorRun(context: NodeContext): Promise<EditorRun | undefined> {
	const mode = context.getMode();
	const { workflow, runExecutionData, additionalData } = context as Partial<ContextFields>;
	if (!workflow || !runExecutionData || !additionalData) {
		return mode === 'manual' ? { ran: [], runData: {}, pinData: {} } : undefined;
	}
	const caller = callerOf(runExecutionData);
	if (!caller) {
		// A retry has a mode of its own, and keeps the source.
		if ((runExecutionData.executionData?.runtimeData?.source ?? mode) !== 'manual')
			return undefined;
		const { runData } = runExecutionData.resultData;
		// Despite its type, it is null for a workflow that the editor has never saved.
		const pinData = runExecutionData.resultData.pinData ?? {};
		return { nodes: Object.values(workflow.nodes), ran: Object.keys(runData), runData, pinData };
	}
	const fields = { workflow, runExecutionData, additionalData };
	const root = await rootAbove(fields, caller);
	return (await sourceOf(fields, root)) === 'manual' ? await readCaller(fields, root) : undefined;
}
