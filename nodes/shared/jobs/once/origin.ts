import type { IExecuteFunctions, IRunExecutionData } from 'n8n-workflow';

import { digest } from '../../api/digest';
import { askN8n } from '../../api/failure';

/** One call of a sub-workflow. */
export interface SubCall {
	executionId: string;
	/** The caller's item that it was made for, where n8n's record still shows that. */
	callerItem?: number;
}

/** Where an execution comes from, as n8n's own records tell it. */
export interface Origin {
	/** The same for an execution, its sub-workflows and its retries. */
	seed: string;
	/** Executions that began in the same millisecond have other seeds. */
	isUnique: boolean;
	/** n8n 1 has lost the first try's start, which only a crash does. */
	isLost: boolean;
	/** The execution that no other called. A retry has a new one. */
	rootId: string;
	/** The calls that lead from the root to this execution. */
	calls: SubCall[];
	/** What n8n had saved of each caller when it began or resumed, from the root down. */
	callers: Array<IRunExecutionData | undefined>;
}

export type ReadExecution = (id: string) => Promise<IRunExecutionData | undefined>;

export function executionReader(context: IExecuteFunctions): ReadExecution {
	return async (id) => await askN8n(async () => await context.getExecutionDataById(id));
}

export function hasRunNodes(saved: IRunExecutionData | undefined): boolean {
	return Object.keys(saved?.resultData?.runData ?? {}).length > 0;
}

function callerItemOf(saved: IRunExecutionData): number | undefined {
	if (hasRunNodes(saved)) return undefined;
	const [link] = [
		saved.executionData?.nodeExecutionStack[0]?.data.main?.[0]?.[0]?.pairedItem,
	].flat();
	return typeof link === 'object' ? link.item : link;
}

export async function readOrigin(context: IExecuteFunctions): Promise<Origin> {
	const read = executionReader(context);
	const calls: SubCall[] = [];
	const callers: Origin['callers'] = [];
	let rootId = context.getExecutionId();
	let workflowId = context.getWorkflow().id;
	let began = context.getExecutionContext?.();
	let saved = await read(rootId);
	while (saved?.parentExecution?.executionContext) {
		calls.unshift({ executionId: rootId, callerItem: callerItemOf(saved) });
		({ executionId: rootId, workflowId, executionContext: began } = saved.parentExecution);
		saved = await read(rootId);
		callers.unshift(saved);
	}

	// n8n 2 saves a random token with each execution, though too late for one that is run by hand.
	const token = began?.source === 'manual' ? undefined : saved?.resumeToken;
	// With no token a crash leaves nothing to go by, so the first try's id serves, kept by the node.
	const keepsOwnId = !began || (calls.length === 0 && began.source !== 'manual');
	const tiebreak = token ?? (keepsOwnId ? rootId : undefined);
	return {
		seed: digest(context.getInstanceId(), workflowId, began?.establishedAt, tiebreak),
		isUnique: tiebreak !== undefined,
		isLost: began?.source === 'retry',
		rootId,
		calls,
		callers,
	};
}
