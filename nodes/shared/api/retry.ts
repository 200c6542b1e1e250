import { Failure, settle } from './failure';
import { pause } from './waiting';

/** How long a caller is prepared to wait for one request. */
export interface Patience {
	signal?: AbortSignal;
	/** When to give up, in epoch milliseconds. It is asked once for each request. */
	deadline(): number;
	attemptTimeoutMs: number;
	/** Tries that may end in a 5xx, a time-out or a lost connection. */
	maxTries: number;
	/** Off, a rate limit fails the request at once. */
	waitsForLimits: boolean;
	/** Someone is watching: take the next free slot ahead of waiting jobs. */
	jumpsQueue?: boolean;
}

const MAX_REQUEST_MS = 10 * 60_000;
const FIRST_BACKOFF_MS = 1000;
const MAX_BACKOFF_MS = 30_000;
const MIN_RETRY_AFTER_MS = 250;

export function actionPatience(signal?: AbortSignal, attemptTimeoutMs = 30_000): Patience {
	return {
		signal,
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

function retryDelayMs(failure: Failure, faults: number, patience: Patience): number | undefined {
	const { kind, retryAfterMs = 0 } = failure;
	if (kind === 'throttled' && patience.waitsForLimits) {
		return Math.max(retryAfterMs, MIN_RETRY_AFTER_MS);
	}
	if (kind === 'unavailable' && faults < patience.maxTries) {
		return Math.max(retryAfterMs, backoffMs(faults));
	}
	return undefined;
}

export async function withRetries<T>(
	patience: Patience,
	attempt: (deadline: number) => Promise<T>,
): Promise<T> {
	const deadline = patience.deadline();
	let faults = 0;
	// One unanswered try leaves the outcome open, whatever later tries are told.
	let outcomeUnknown = false;
	for (;;) {
		const result = await settle(async () => await attempt(deadline));
		if (!(result instanceof Failure)) return result;

		outcomeUnknown ||= result.outcomeUnknown;
		if (result.kind === 'unavailable') faults++;
		const delay = retryDelayMs(result, faults, patience);
		if (delay === undefined || Date.now() + delay >= deadline)
			throw result.with({ outcomeUnknown });

		const interruption = await settle(async () => await pause(delay, patience.signal));
		if (interruption) throw interruption.with({ outcomeUnknown });
	}
}
