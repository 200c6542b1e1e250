import type { Account } from '../api/account';
import { pacerFor } from '../api/pacing';
import { MINUTE_MS } from './time';

/** The part of the rate limit that a client's triggers divide between them. The rest is actions'. */
export const TRIGGERS_SHARE = 2 / 3;
/** How many requests of each poll are kept free for it, however busy the client is. */
export const ASSURED_REQUESTS = 5;

/** Enough to identify the clinic, make an event's look-up and read a page. */
const FEWEST_REQUESTS = 3;
const RECENT_MS = 1.5 * MINUTE_MS;

export interface Demand {
	clientKey: string;
	polledAt: number;
	used: number;
	/** The poll ended with work left. */
	wantsMore: boolean;
}

/** An equal part of the triggers' share, plus an equal part of what quieter triggers leave. */
export function fairAllowance({ clientKey, pace }: Account, others: Demand[]): number {
	const rivals = others.filter(
		(other) => other.clientKey === clientKey && Date.now() - other.polledAt < RECENT_MS,
	);
	const quiet = rivals.filter(({ wantsMore }) => !wantsMore);
	const pool = pace.requestsPerMinute * TRIGGERS_SHARE;
	const spare = quiet.reduce((left, { used }) => left - used, pool);
	const part = Math.max(pool / (rivals.length + 1), spare / (rivals.length - quiet.length + 1));
	return Math.max(FEWEST_REQUESTS, Math.floor(part));
}

/** A poll never waits, so a job that takes each slot as it frees would shut it out for good. */
export function reserveNextPoll(account: Account, trigger: string, last?: Demand): void {
	const intervalMs = last ? Date.now() - last.polledAt : 0;
	pacerFor(account).reserve(trigger, ASSURED_REQUESTS, Math.max(5 * MINUTE_MS, 2 * intervalMs));
}
