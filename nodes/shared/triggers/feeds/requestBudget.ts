import type { ApiAccess } from '../../api/access';
import type { Account, Pace } from '../../api/account';
import { pacerFor } from '../../api/pacing';
import { keepRoom } from '../../api/projectLimits';
import { MINUTE_MS } from '../time';
import type { Urgency } from './urgency';
import { isQuick } from './urgency';

/** The part of the rate limit that a client's feeds divide between them. The rest is actions'. */
const TRIGGERS_SHARE = 2 / 3;
/** A burst of quick looks may add this much for a minute, so that sweeps need not stop for it. */
const BURST_SHARE = 1 / 24;
/** Live looks may go this far, so that nothing else holds them up. */
const LIVE_SHARE = 3 / 4;
/** How many requests of each poll are kept free for it, however busy the client's jobs are. */
export const ASSURED_REQUESTS = 5;

/** Where feeds want more than there is, they get it in these proportions. */
const WEIGHTS: Record<Urgency, number> = { live: 512, due: 256, first: 128, routine: 48, spare: 1 };
/** The need of quick looks is their average over this time. */
const HISTORY_MINUTES = 5;
const HISTORY_MS = HISTORY_MINUTES * MINUTE_MS;
/** A request this old is about to leave the minute. */
const LEAVING_MS = 58_000;
/** By how much the room kept for a demand grows with each poll that leaves it unmet. */
const GROWTH = 4;
const NEXT_POLL_MS = 1.25 * MINUTE_MS;

interface Demand {
	feed: string;
	urgency: Urgency;
}

function nameOf({ feed, urgency }: Demand): string {
	return `${urgency} ${feed}`;
}

/** Divides the triggers' share of one client's rate limit, by feed and urgency. */
export class RequestBudget {
	private sent: Array<Demand & { at: number }> = [];
	/** The demands whose last poll ended with work left, and how much is kept free for their next. */
	private readonly unmet = new Map<string, Demand & { at: number; need: number }>();
	private readonly polledAt = new Map<string, number>();

	/** The part of the rate limit that a request may fill, or nothing if the triggers have filled it. */
	shareFor({ pace: { requestsPerMinute } }: Account, demand: Demand): number | undefined {
		const recent = this.sent.filter(({ at }) => Math.abs(Date.now() - at) < MINUTE_MS);
		const quick = recent.filter((each) => isQuick(each.urgency)).length / requestsPerMinute;
		// A poll cannot wait for the last one's requests to leave the minute, which they do as it goes on.
		const leaving = recent.filter(
			(each) => Date.now() - each.at > LEAVING_MS && nameOf(each) === nameOf(demand),
		);
		const usual =
			TRIGGERS_SHARE + Math.min(quick, BURST_SHARE) + leaving.length / requestsPerMinute;
		const share = demand.urgency === 'live' ? LIVE_SHARE : Math.min(usual, LIVE_SHARE);
		const ceiling = Math.max(1, Math.floor(requestsPerMinute * share));
		return recent.length < ceiling ? share : undefined;
	}

	/** Call the result when the request has ended, saying whether the rate limit let it through. */
	noteSent(demand: Demand): (wasSent: boolean) => void {
		const request = { ...demand, at: Date.now() };
		this.sent.push(request);
		return (wasSent) => (request.at = wasSent ? Date.now() : 0);
	}

	/** The work left may be a single page, so the room kept for it starts small and grows. */
	noteUnmet(demand: Demand, most: number): void {
		const before = this.unmet.get(nameOf(demand))?.need ?? 0;
		const need = Math.min(most, Math.max(ASSURED_REQUESTS, GROWTH * before));
		this.unmet.set(nameOf(demand), { ...demand, at: Date.now(), need });
	}

	noteMet(demand: Demand): void {
		this.unmet.delete(nameOf(demand));
	}

	/** How many requests the demand may have this minute: its fair part, with what others leave. */
	partOf({ pace }: Account, demand: Demand): number {
		const rivals = this.needs().filter((rival) => nameOf(rival) !== nameOf(demand));
		let left = pace.requestsPerMinute * TRIGGERS_SHARE + this.catchUpRequests(pace);
		let weights = rivals.reduce((sum, { urgency }) => sum + WEIGHTS[urgency], 0);
		weights += WEIGHTS[demand.urgency];
		rivals.sort((a, b) => a.need / WEIGHTS[a.urgency] - b.need / WEIGHTS[b.urgency]);
		for (const { need, urgency } of rivals) {
			left -= Math.min(need, (left * WEIGHTS[urgency]) / weights);
			weights -= WEIGHTS[urgency];
		}
		return Math.max(1, Math.floor(left + Number.EPSILON * pace.requestsPerMinute));
	}

	/** A poll never waits, so a job that takes each slot as it frees would shut it out for good. */
	reserveNextPoll(api: ApiAccess, feed: string): void {
		const { account } = api;
		const now = Date.now();
		const intervalMs = now - (this.polledAt.get(feed) ?? now);
		this.polledAt.set(feed, now);
		this.sent = this.sent.filter(({ at }) => Math.abs(now - at) < HISTORY_MS);

		const feeds = [...this.polledAt.values()].filter((at) => now - at < NEXT_POLL_MS).length;
		const used = this.sent.filter(({ at }) => now - at < NEXT_POLL_MS).length;
		const spare = Math.max(0, account.pace.requestsPerMinute * LIVE_SHARE - used);
		const requests = Math.min(ASSURED_REQUESTS, spare / feeds);
		const ms = Math.max(HISTORY_MS, 2 * intervalMs);
		pacerFor(account).reserve(feed, requests, ms);
		void keepRoom(api, 'requestsPerMinute', { owner: feed, requests, ms });
	}

	/** Sweeps may make up what bursts of quick looks cost them, while the average keeps to the share. */
	private catchUpRequests({ requestsPerMinute }: Pace): number {
		const recent = this.sent.filter(({ at }) => Date.now() - at < HISTORY_MS);
		const quick = recent.filter(({ urgency }) => isQuick(urgency)).length / HISTORY_MINUTES;
		const unused = requestsPerMinute * TRIGGERS_SHARE * HISTORY_MINUTES - recent.length;
		return Math.max(0, Math.min(quick, unused, requestsPerMinute * BURST_SHARE));
	}

	private needs(): Array<Demand & { need: number }> {
		const needs = new Map<string, Demand & { need: number }>();
		for (const request of this.sent) {
			const minutes = isQuick(request.urgency) ? HISTORY_MINUTES : 1;
			if (Date.now() - request.at >= minutes * MINUTE_MS) continue;
			const need = (needs.get(nameOf(request))?.need ?? 0) + 1 / minutes;
			needs.set(nameOf(request), { ...request, need });
		}
		for (const [name, demand] of this.unmet) {
			if (Math.abs(Date.now() - demand.at) >= NEXT_POLL_MS) this.unmet.delete(name);
			else if (demand.need > (needs.get(name)?.need ?? 0)) needs.set(name, demand);
		}
		return [...needs.values()];
	}
}
