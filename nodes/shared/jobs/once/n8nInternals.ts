import type { IExecuteFunctions, IRunExecutionData, ITaskData } from 'n8n-workflow';

import { askN8n, Failure, settle } from '../../api/failure';
import { hostService } from '../../coordination/host';
import type { RunContext } from '../inputItem';

// Every private detail of how n8n runs a node and saves an execution that writing once relies on is
// read here, and nowhere else. `test/e2e/{retries,repeats,newEngine.n8n2}.test.ts` check them.

/** When an execution began, and in which mode. A retry keeps both. */
export interface Start {
	at: number;
	mode: string;
	/** Another execution called it, or is the failed one that it handles. */
	hasParent: boolean;
}

/** When a node ran. */
interface CallingSpan {
	from: number;
	to: number;
	/** n8n has counted more calls than it names. */
	isCertain: boolean;
}

/** What n8n had saved of an execution when it began, resumed or ended. */
export interface SavedExecution {
	caller?: { executionId: string; workflowId: string; start?: Start; isWaiting: boolean };
	/** Random, and the same in a retry. Only n8n 2 has one. */
	token?: string;
	hasRunNodes: boolean;
	/** The executions of the sub-workflows that its finished nodes called. */
	finishedCalls: string[];
	/** The node runs that may have made calls besides those, since a call is named only on its items. */
	unnamedCalls: CallingSpan[];
	/** What each of its nodes keeps in its context. */
	nodeContexts: NonNullable<IRunExecutionData['executionData']>['contextData'];
}

export type ReadExecution = (id: string) => Promise<SavedExecution | undefined>;

interface ExecutionRepository {
	findSingleExecution(id: string): Promise<{ retryOf?: string | null } | undefined>;
}

type ExecutionContext = ReturnType<IExecuteFunctions['getExecutionContext']>;

/** n8n makes a tool of a node by copying it under a name with this ending. */
export function isToolType(nodeType: string): boolean {
	return nodeType.endsWith('Tool');
}

/** n8n gives a custom operation all the items, and its routing engine gives one at a time. */
export function seesAllItems(context: RunContext): context is IExecuteFunctions {
	return !('getItemIndex' in context);
}

/** How many times the node has run in this execution. Its retries do not count. */
export function runIndexOf(context: RunContext): number | undefined {
	const index: unknown = context.getWorkflowDataProxy(0).$thisRunIndex;
	return typeof index === 'number' ? index : undefined;
}

function toStart(context: ExecutionContext): Start | undefined {
	if (typeof context?.establishedAt !== 'number') return undefined;
	const { establishedAt, source, parentExecutionId } = context;
	return { at: establishedAt, mode: source, hasParent: parentExecutionId !== undefined };
}

export function startOf(context: IExecuteFunctions): Start | undefined {
	return toStart(context.getExecutionContext?.());
}

function namedCallsOf(task: ITaskData): string[] {
	const named = [task, ...(task.data?.main ?? []).flat()];
	return [...new Set(named.flatMap((each) => each?.metadata?.subExecution?.executionId ?? []))];
}

function unnamedCallsOf(task: ITaskData): CallingSpan[] {
	const { startTime: from, executionTime, metadata, error, data, inputOverride } = task;
	const named = namedCallsOf(task).length;
	const isCertain = named < (metadata?.subExecutionsCount ?? 0);
	const isTool = Boolean(data?.ai_tool ?? inputOverride?.ai_tool);
	const mayHide = isCertain || error !== undefined || (isTool && named === 0);
	return mayHide ? [{ from, to: from + executionTime, isCertain }] : [];
}

export function toSavedExecution(data: IRunExecutionData): SavedExecution {
	const { parentExecution: parent, executionData, resultData } = data;
	const tasks = Object.values(resultData?.runData ?? {}).flat();
	return {
		caller: parent && {
			executionId: parent.executionId,
			workflowId: parent.workflowId,
			start: toStart(parent.executionContext),
			isWaiting: parent.shouldResume !== false,
		},
		token: data.resumeToken,
		hasRunNodes: Object.keys(resultData?.runData ?? {}).length > 0,
		finishedCalls: tasks.flatMap(namedCallsOf),
		unnamedCalls: tasks.flatMap(unnamedCallsOf),
		nodeContexts: executionData?.contextData ?? {},
	};
}

/** The first try, and each retry from there to this execution. */
export async function triesUpTo(executionId: string): Promise<string[] | undefined> {
	const tries = await settle(async () => {
		const executions = hostService('@n8n/db', 'ExecutionRepository') as ExecutionRepository;
		const upTo = async (id: string): Promise<string[]> => {
			const retryOf = (await executions.findSingleExecution(id))?.retryOf;
			return retryOf ? [...(await upTo(String(retryOf))), id] : [id];
		};
		return await upTo(executionId);
	});
	return tries instanceof Failure ? undefined : tries;
}

/** The execution that this retry goes back to, through any retries between them. */
export async function firstTryOf(retryId: string): Promise<string | undefined> {
	const [first] = (await triesUpTo(retryId)) ?? [];
	return first === retryId ? undefined : first;
}

export function executionReader(context: IExecuteFunctions): ReadExecution {
	return async (id) => {
		const data = await askN8n(async () => await context.getExecutionDataById(id));
		return data && toSavedExecution(data);
	};
}
