import type { Account } from '../api/account';
import { pacerFor } from '../api/pacing';
import { MINUTE_MS } from './time';

/** The part of the rate limit that a client's triggers divide between them. The rest is actions'. */
export const TRIGGERS_SHARE = 2 / 3;
/** How many requests of each poll are kept free for it, however busy the client is. */
export const ASSURED_REQUESTS = 5;

/** What the triggers use and what is kept free for them stay within this part together. */
const MOST_WITHHELD = 3 / 4;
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

function activeOn({ clientKey }: Account, demands: Demand[]): Demand[] {
	return demands.filter(
		(each) => each.clientKey === clientKey && Date.now() - each.polledAt < RECENT_MS,
	);
}

/** An equal part of the triggers' share, plus an equal part of what quieter triggers leave. */
export function fairAllowance(account: Account, others: Demand[]): number {
	const rivals = activeOn(account, others);
	const quiet = rivals.filter(({ wantsMore }) => !wantsMore);
	const pool = account.pace.requestsPerMinute * TRIGGERS_SHARE;
	const spare = quiet.reduce((left, { used }) => left - used, pool);
	const part = Math.max(pool / (rivals.length + 1), spare / (rivals.length - quiet.length + 1));
	return Math.max(FEWEST_REQUESTS, Math.floor(part));
}

/** A poll never waits, so a job that takes each slot as it frees would shut it out for good. */
export function reserveNextPoll(
	account: Account,
	trigger: string,
	others: Demand[],
	last?: Demand,
): void {
	const rivals = activeOn(account, others);
	const used = rivals.reduce((sum, rival) => sum + rival.used, last?.used ?? 0);
	const spare = Math.max(0, account.pace.requestsPerMinute * MOST_WITHHELD - used);
	const requests = Math.min(ASSURED_REQUESTS, spare / (rivals.length + 1));
	const intervalMs = last ? Date.now() - last.polledAt : 0;
	pacerFor(account).reserve(trigger, requests, Math.max(5 * MINUTE_MS, 2 * intervalMs));
}
