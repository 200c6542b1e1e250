import type { IExecuteFunctions } from 'n8n-workflow';

import { digest } from '../../values/digest';
import { recent } from '../../values/recent';
import type { SavedExecution, Start } from './n8nInternals';
import { executionReader, firstTryOf, startOf } from './n8nInternals';

/** One call of a sub-workflow. */
export interface SubCall {
	executionId: string;
	caller: { executionId: string; workflowId: string; isWaiting: boolean };
	/** n8n has saved nodes of it: it has waited or ended, is a retry, or saves its progress. */
	hasRunNodes: boolean;
}

/** Where an execution comes from, as n8n's own records tell it. */
export interface Origin {
	/** The same for an execution, its sub-workflows and its retries. */
	seed: string;
	/** Executions that began in the same millisecond have other seeds. */
	isUnique: boolean;
	/** What n8n does not say, without which a retry has another seed than its first try. */
	missing?: 'caller' | 'first start' | 'first id';
	/** The execution that no other called. A retry has a new one. */
	rootId: string;
	/** The calls that lead from the root to this execution. */
	calls: SubCall[];
	/** What n8n had saved of each caller when it began or resumed, from the root down. */
	callers: Array<SavedExecution | undefined>;
}

const MAX_CALLERS = 10_000;

/** n8n may delete a caller as it ends, while a sub-workflow that it did not wait for has yet to write. */
const lastSeen = recent<SavedExecution>({ max: MAX_CALLERS });

export function rememberExecution(id: string, saved: SavedExecution): void {
	lastSeen.set(id, { ...saved, finishedCalls: [], unnamedCalls: [], nodeContexts: {} });
}

/** n8n names the failed execution as an error workflow's parent, yet each failure is new work. */
function handlesError(mode: string | undefined): boolean {
	return mode === 'error';
}

/** Whether an execution shows signs of a caller that cannot be followed. */
function hidesCaller(mode: string, start?: Start, saved?: SavedExecution): boolean {
	const isCalled = saved?.caller ?? (start?.hasParent || (mode === 'integrated' && !saved));
	return Boolean(isCalled) && !handlesError(start?.mode ?? mode);
}

export async function readOrigin(context: IExecuteFunctions): Promise<Origin> {
	const read = executionReader(context);
	const calls: SubCall[] = [];
	const callers: Origin['callers'] = [];
	let rootId = context.getExecutionId();
	let workflowId = context.getWorkflow().id;
	let start = startOf(context);
	let saved = await read(rootId);
	while (saved?.caller?.start && !handlesError(start?.mode)) {
		calls.unshift({ executionId: rootId, caller: saved.caller, hasRunNodes: saved.hasRunNodes });
		({ executionId: rootId, workflowId, start } = saved.caller);
		saved = (await read(rootId)) ?? lastSeen.get(rootId);
		if (saved) rememberExecution(rootId, saved);
		callers.unshift(saved);
	}

	// n8n 2 saves its token too late for an execution that is run by hand.
	const token = start?.mode === 'manual' ? undefined : saved?.token;
	// With no token, the id of the first try serves.
	const usesId = !token && (!start || (calls.length === 0 && start.mode !== 'manual'));
	const mode = context.getMode();
	const firstId = usesId && mode === 'retry' ? await firstTryOf(rootId) : rootId;
	const tiebreak = usesId ? (firstId ?? rootId) : token;

	let missing: Origin['missing'] = firstId ? undefined : 'first id';
	// n8n 1 gives a retry a start of its own where a crash has lost the first.
	if (start?.mode === 'retry') missing = 'first start';
	// A caller that did not wait may have been deleted, and then nothing retries it.
	if ((saved || calls.length === 0) && hidesCaller(mode, start, saved)) missing = 'caller';
	const seed = digest(context.getInstanceId(), workflowId, start?.at, tiebreak);
	return { seed, isUnique: tiebreak !== undefined, missing, rootId, calls, callers };
}
