import type { IExecuteFunctions, IRunExecutionData } from 'n8n-workflow';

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

/** What n8n had saved of an execution when it began, resumed or ended. */
export interface SavedExecution {
	caller?: { executionId: string; workflowId: string; start?: Start; isWaiting: boolean };
	/** The caller's item that it was called for. The record loses that once a node is saved. */
	callerItem?: number;
	/** Random, and the same in a retry. Only n8n 2 has one. */
	token?: string;
	hasRunNodes: boolean;
	/** The executions of the sub-workflows that its finished nodes called. */
	finishedCalls: string[];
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

function toSavedExecution(data: IRunExecutionData): SavedExecution {
	const { parentExecution: parent, executionData, resultData } = data;
	const tasks = Object.values(resultData?.runData ?? {});
	const [link] = [executionData?.nodeExecutionStack[0]?.data.main?.[0]?.[0]?.pairedItem].flat();
	return {
		caller: parent && {
			executionId: parent.executionId,
			workflowId: parent.workflowId,
			start: toStart(parent.executionContext),
			isWaiting: parent.shouldResume !== false,
		},
		callerItem: tasks.length > 0 ? undefined : typeof link === 'object' ? link.item : link,
		token: data.resumeToken,
		hasRunNodes: tasks.length > 0,
		finishedCalls: tasks
			.flat()
			.flatMap((task) => [task, ...(task.data?.main ?? []).flat()])
			.flatMap((each) => each?.metadata?.subExecution?.executionId ?? []),
		nodeContexts: executionData?.contextData ?? {},
	};
}

/** The execution that this retry goes back to, through any retries between them. */
export async function firstTryOf(retryId: string): Promise<string | undefined> {
	const first = await settle(async () => {
		const executions = hostService('@n8n/db', 'ExecutionRepository') as ExecutionRepository;
		const earlier = async (id: string): Promise<string> => {
			const retryOf = (await executions.findSingleExecution(id))?.retryOf;
			return retryOf ? await earlier(String(retryOf)) : id;
		};
		return await earlier(retryId);
	});
	return first instanceof Failure || first === retryId ? undefined : first;
}

export function executionReader(context: IExecuteFunctions): ReadExecution {
	return async (id) => {
		const data = await askN8n(async () => await context.getExecutionDataById(id));
		return data && toSavedExecution(data);
	};
}
