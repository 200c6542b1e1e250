import { Failure, settle } from './failure';
import type { Job } from './job';
import { pause } from './waiting';

/** How long a caller is prepared to wait for one request. */
export interface RetryPolicy {
	signal?: AbortSignal;
	/** When to give up, in epoch milliseconds. It is asked once for each request. */
	deadline(): number;
	attemptTimeoutMs: number;
	/** Tries that may end in a 5xx, a time-out or a lost connection. */
	maxTries: number;
	/** Off, a rate limit fails the request at once. */
	waitsForLimits: boolean;
	/** Someone is watching: go ahead of waiting jobs, and count any wait against the deadline. */
	jumpsQueue?: boolean;
	job?: Job;
}

/** When one request gives up, in epoch milliseconds. Waiting for its turn can put that off. */
export interface Deadline {
	at: number;
}

const MAX_REQUEST_MS = 10 * 60_000;
const FIRST_BACKOFF_MS = 1000;
const MAX_BACKOFF_MS = 30_000;
const MIN_RETRY_AFTER_MS = 250;

export function actionRetryPolicy(
	signal?: AbortSignal,
	attemptTimeoutMs = 30_000,
	job?: Job,
): RetryPolicy {
	return {
		signal,
		job,
		deadline: () => Date.now() + MAX_REQUEST_MS,
		attemptTimeoutMs,
		maxTries: 8,
		waitsForLimits: true,
	};
}

/** Jitter keeps callers that failed together from coming back together. */
function backoffMs(faults: number): number {
	const ceiling = Math.min(FIRST_BACKOFF_MS * 2 ** (faults - 1), MAX_BACKOFF_MS);
	return ceiling * (0.5 + Math.random() / 2);
}

function retryDelayMs(
	failure: Failure,
	faults: number,
	retryPolicy: RetryPolicy,
): number | undefined {
	const { kind, retryAfterMs = 0 } = failure;
	if (kind === 'throttled' && retryPolicy.waitsForLimits) {
		return Math.max(retryAfterMs, MIN_RETRY_AFTER_MS);
	}
	if (kind === 'unavailable' && faults < retryPolicy.maxTries) {
		return Math.max(retryAfterMs, backoffMs(faults));
	}
	return undefined;
}

export async function withRetries<T>(
	retryPolicy: RetryPolicy,
	attempt: (deadline: Deadline) => Promise<T>,
): Promise<T> {
	const deadline = { at: retryPolicy.deadline() };
	let faults = 0;
	// One unanswered try leaves the outcome open, whatever later tries are told.
	let outcomeUnknown = false;
	for (;;) {
		const result = await settle(async () => await attempt(deadline));
		if (!(result instanceof Failure)) return result;

		outcomeUnknown ||= result.outcomeUnknown;
		if (result.kind === 'unavailable') faults++;
		const delay = retryDelayMs(result, faults, retryPolicy);
		if (delay === undefined || Date.now() + delay >= deadline.at)
			throw result.with({ outcomeUnknown });

		const interruption = await settle(async () => await pause(delay, retryPolicy.signal));
		if (interruption) throw interruption.with({ outcomeUnknown });
	}
}
