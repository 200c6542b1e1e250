import type { ApiAccess } from '../../api/access';
import type { Account } from '../../api/account';
import { pacerFor } from '../../api/pacing';
import { keepRoom } from '../../api/projectLimits';
import type { Priority } from '../sources/source';
import { PRIORITIES } from '../sources/source';
import { MINUTE_MS } from '../time';

/** The part of the rate limit that a client's triggers may fill. The rest is actions'. */
export const TRIGGERS_SHARE = 3 / 4;
/** So many requests are given to no list, so that a burst can begin before sweeps give way. */
const BURST = 2;
/** What a sweep gets in a minute, however busy the priorities above it are. */
export const FLOOR = 2;
/** How many requests of each poll are kept free for it, however busy the client's jobs are. */
export const ASSURED_REQUESTS = 5;
/** Above this part of the share, a pass of several pages may not fit into one poll. */
const CROWDED_PART = 0.8;
const NEXT_POLL_MS = 1.25 * MINUTE_MS;
const SHORTEST_RESERVATION_MS = 5 * MINUTE_MS;

export interface Demand {
	list: string;
	priority: Priority;
}

function nameOf({ list, priority }: Demand): string {
	return `${priority} ${list}`;
}

function isWithin(ms: number, { at }: { at: number }): boolean {
	return Math.abs(Date.now() - at) < ms;
}

/**
 * Divides the triggers' share of one client's rate limit. A poll cannot wait its turn, so each list
 * is taken to need as much in the next minute as in the last, or more if it was cut short.
 */
export class Budget {
	private sent: Array<Demand & { at: number }> = [];
	private readonly unmet = new Map<string, Demand & { at: number; need: number; got: number }>();
	private readonly polledAt = new Map<string, number>();

	/** How long it is until the triggers may send another request, if they may not now. */
	waitMs({ pace }: Account, { priority }: Demand): number {
		this.sent = this.sent
			.filter((each) => isWithin(NEXT_POLL_MS, each))
			.sort((a, b) => a.at - b.at);
		// Allowances are only a plan, so a live look that found no slot at all has some kept for it.
		const isShutOut = [...this.unmet.values()].some(
			(each) => each.priority === 'live' && each.got === 0 && isWithin(NEXT_POLL_MS, each),
		);
		const kept = isShutOut && priority !== 'live' ? BURST : 0;
		const share = Math.floor(pace.requestsPerMinute * TRIGGERS_SHARE);
		const inTheWay = this.sent.at(-Math.max(1, share - kept));
		return inTheWay ? inTheWay.at + MINUTE_MS - Date.now() : 0;
	}

	isCrowded({ pace }: Account): boolean {
		const used = this.sent.filter((each) => isWithin(MINUTE_MS, each)).length;
		return used > pace.requestsPerMinute * TRIGGERS_SHARE * CROWDED_PART;
	}

	/** How many requests all of a list's triggers have sent since a time, within the last minute. */
	sentSince(time: number, { list, priority }: Demand): number {
		return this.sent.filter(
			(each) =>
				each.list === list &&
				each.priority === priority &&
				each.at > time &&
				isWithin(MINUTE_MS, each),
		).length;
	}

	/** Call the result when the request has ended, saying whether the rate limit let it through. */
	noteSent(demand: Demand): (wasSent: boolean) => void {
		const request = { ...demand, at: Date.now() };
		this.sent.push(request);
		return (wasSent) => (request.at = wasSent ? Date.now() : 0);
	}

	/** The work left may be a single page, so the need starts small and doubles, up to `most`. */
	noteUnmet(demand: Demand, got: number, most: number): void {
		const need = Math.min(most, Math.max(ASSURED_REQUESTS, 2 * got));
		this.unmet.set(nameOf(demand), { ...demand, at: Date.now(), need, got });
	}

	noteMet(demand: Demand): void {
		this.unmet.delete(nameOf(demand));
	}

	/** How many requests a poll may have: an even part of what the higher priorities leave. */
	allowance({ pace }: Account, demand: Demand): number {
		let left = pace.requestsPerMinute * TRIGGERS_SHARE - BURST;
		const peers: number[] = [];
		for (const { priority, need } of this.needsBeside(demand)) {
			const rank = PRIORITIES.indexOf(priority) - PRIORITIES.indexOf(demand.priority);
			if (rank === 0) peers.push(need);
			else left -= rank < 0 ? need : Math.min(need, FLOOR);
		}
		for (const [index, need] of peers.sort((a, b) => a - b).entries()) {
			left -= Math.min(need, left / (peers.length - index + 1));
		}
		return Math.max(FLOOR, Math.round(left));
	}

	/** A job that takes each slot as it frees would shut the list's polls out for good. */
	reserveNextPoll(api: ApiAccess, list: string): void {
		const { account } = api;
		const intervalMs = Date.now() - (this.polledAt.get(list) ?? Date.now());
		this.polledAt.set(list, Date.now());

		const lists = [...this.polledAt.values()].filter((at) => isWithin(NEXT_POLL_MS, { at })).length;
		const used = this.sent.filter((request) => isWithin(NEXT_POLL_MS, request)).length;
		const spare = Math.max(0, account.pace.requestsPerMinute * TRIGGERS_SHARE - used);
		const requests = Math.min(ASSURED_REQUESTS, spare / lists);
		const ms = Math.max(SHORTEST_RESERVATION_MS, 2 * intervalMs);
		pacerFor(account).reserve(list, requests, ms);
		void keepRoom(api, 'requestsPerMinute', { owner: list, requests, ms });
	}

	private needsBeside(demand: Demand): Array<Demand & { need: number }> {
		const needs = new Map<string, Demand & { need: number }>();
		for (const request of this.sent.filter((each) => isWithin(MINUTE_MS, each))) {
			needs.set(nameOf(request), { ...request, need: (needs.get(nameOf(request))?.need ?? 0) + 1 });
		}
		for (const [name, unmet] of this.unmet) {
			if (!isWithin(NEXT_POLL_MS, unmet)) this.unmet.delete(name);
			else if (unmet.need > (needs.get(name)?.need ?? 0)) needs.set(name, unmet);
		}
		needs.delete(nameOf(demand));
		return [...needs.values()];
	}
}
