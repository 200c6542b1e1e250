import { recent } from '../../../values/recent';
import type { SubCall } from '../origin';
import { rememberExecution } from '../origin';
import { Attempt } from './attempt';
import type { CallBegun } from './n8nEvents';
import { listenToN8n } from './n8nEvents';

interface HeardCall {
	attempt: Attempt;
	at: number;
	item?: number;
	hasFailed?: boolean;
}

/** The run of the node that an execution is busy with, or ended at. Retry On Fail is part of it. */
interface NodeRun {
	/** It is an AI agent's, which may call a sub-workflow any number of times for one item. */
	usesTools?: boolean;
	lastCall?: HeardCall;
}

/** Where a call stands among the tries of its caller. */
export interface PlacedCall {
	/** The execution that the caller started, which "Retry execution" may have gone on from. */
	firstId: string;
	/** When that began, if it was in this process. */
	at?: number;
	/** From the outermost in. */
	attempts: Attempt[];
	/** It is a retry of a call that this process knows nothing of. */
	isStray: boolean;
}

const MAX_EXECUTIONS = 10_000;

// Both by execution. They hold only hashes and counts.
const calls = recent<HeardCall>({ max: MAX_EXECUTIONS });
const nodeRuns = recent<NodeRun>({ max: MAX_EXECUTIONS });

function nodeRunOf(executionId: string): NodeRun {
	const run = nodeRuns.get(executionId) ?? {};
	nodeRuns.set(executionId, run);
	return run;
}

function attemptAfter({ lastCall, usesTools }: NodeRun, item?: number): Attempt {
	if (!lastCall) return new Attempt();
	const { attempt, hasFailed } = lastCall;
	if (usesTools) return hasFailed ? attempt.again() : new Attempt();
	if (item === undefined || lastCall.item === undefined) return attempt.again({ isInDoubt: true });
	// Within one node run, only Retry On Fail goes back to an earlier item.
	return item > lastCall.item ? attempt : attempt.again();
}

function beginCall({ executionId, caller, item }: CallBegun): void {
	// A caller that does not wait has moved on, and never learns of a failure.
	const run = caller.isWaiting ? nodeRunOf(caller.executionId) : {};
	run.lastCall = { attempt: attemptAfter(run, item), at: Date.now(), item };
	calls.set(executionId, run.lastCall);
}

/** "Retry execution" is one more try at the node run that failed, and at all that follows it. */
function attemptOfRetry(executionId: string, failedId: string): Attempt {
	const failed = (nodeRunOf(failedId).lastCall ??= { attempt: new Attempt(), at: Date.now() });
	const retry = calls.get(executionId) ?? { attempt: failed.attempt.again(), at: Date.now() };
	calls.set(executionId, retry);
	return retry.attempt;
}

// From the moment that n8n loads the package, since a call shows its item only as it begins.
const hearsNodes = listenToN8n({
	onCallBegun(call, saved) {
		beginCall(call);
		rememberExecution(call.executionId, saved);
	},
	onCallFailed(executionId) {
		const call = calls.get(executionId);
		if (call) call.hasFailed = true;
	},
	onNodeBegun(executionId, isAi) {
		// An agent's model and tools begin many times within its one run.
		if (isAi && nodeRuns.get(executionId)?.usesTools) return;
		if (isAi) nodeRuns.set(executionId, { usesTools: true });
		else nodeRuns.delete(executionId);
	},
});

export async function placeCall(
	call: SubCall,
	triesUpTo: (executionId: string) => Promise<string[] | undefined>,
): Promise<PlacedCall> {
	const { executionId, caller, hasRunNodes } = call;
	// One that has run no node began in this process, and should have been heard.
	const isMissed = !hearsNodes() || (!hasRunNodes && !calls.has(executionId));
	const tries = hasRunNodes ? await triesUpTo(executionId) : [executionId];
	const [firstId = executionId, ...retries] = tries ?? [];
	if (isMissed && retries.length === 0) beginCall({ executionId, caller });

	// One that began elsewhere has waited since, which ended its caller's node run.
	const first = calls.get(firstId);
	const ofRetries = retries.map((id, at) => attemptOfRetry(id, retries[at - 1] ?? firstId));
	return {
		firstId,
		at: first?.at,
		attempts: [first?.attempt ?? [], ofRetries].flat(),
		isStray: !first && tries?.length !== 1,
	};
}
