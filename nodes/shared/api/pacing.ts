import type { Account, Pace } from './account';
import { Failure } from './failure';
import type { Patience } from './retry';
import { pause } from './waiting';

export type Limit = keyof Pace;

/** Call it when the request has ended, saying whether it went out at all. */
export type Release = (wasSent: boolean) => void;

export interface Claim {
	/** The narrowest limit that the request counts against. */
	limit: Limit;
	pace: Pace;
	/** The part of each limit that the request may fill, so that it leaves others room. */
	share: number;
	deadline: number;
}

const WINDOW_MS = 60_000;
const MAX_RESERVED_PART = 0.25;
const WIDEST_FIRST: Limit[] = ['requestsPerMinute', 'writesPerMinute', 'patientCreatesPerMinute'];

/**
 * The server counts a request when it arrives, which is only known to be before its reply. So a
 * slot stays taken until a minute after the reply, and a slow network can never cause a 429.
 */
class RollingWindow {
	private readonly expiries: number[] = [];
	private inFlight = 0;
	heldUntil = 0;

	/** How long until a request fits, with `ahead` others going first. */
	delayMs(capacity: number, ahead: number): number {
		const now = Date.now();
		while ((this.expiries[0] ?? Infinity) <= now) this.expiries.shift();
		const excess = this.expiries.length + this.inFlight + ahead - capacity;
		// Beyond the known expiries this is a lower bound, and the caller asks again.
		const freeAt = excess < 0 ? now : (this.expiries[excess] ?? this.expiries.at(-1) ?? now + 1000);
		return Math.max(freeAt, this.heldUntil) - now;
	}

	open(): void {
		this.inFlight++;
	}

	close(wasSent: boolean): void {
		this.inFlight--;
		// The extra millisecond covers the rounding of both clocks.
		if (wasSent) this.expiries.push(Date.now() + WINDOW_MS + 1);
	}
}

function limitsInUse(delayMs: number): Failure {
	return new Failure(
		"The API's rate limit is in use",
		`Other work with this client has taken the requests allowed this minute. There is room again in about ${Math.ceil(delayMs / 1000)} s.`,
		{ kind: 'throttled', retryAfterMs: delayMs },
	);
}

export class Pacer {
	private readonly windows: Record<Limit, RollingWindow> = {
		requestsPerMinute: new RollingWindow(),
		writesPerMinute: new RollingWindow(),
		patientCreatesPerMinute: new RollingWindow(),
	};
	private readonly waiting: Claim[] = [];
	private readonly reservations = new Map<string, { requests: number; until: number }>();

	/** Waits for room, first come first served. */
	async acquire(claim: Claim, patience: Patience): Promise<Release> {
		const limits = WIDEST_FIRST.slice(0, WIDEST_FIRST.indexOf(claim.limit) + 1);
		this.waiting.push(claim);
		try {
			for (;;) {
				const ahead = patience.jumpsQueue ? 0 : this.countAhead(claim);
				const reserved = patience.jumpsQueue ? 0 : this.countReserved(claim.pace);
				const delay = Math.max(
					...limits.map((limit) => this.delayMs(limit, claim, ahead, reserved)),
				);
				if (delay <= 0) break;
				if (!patience.waitsForLimits || Date.now() + delay >= claim.deadline) {
					throw limitsInUse(delay);
				}
				await pause(delay, patience.signal);
			}
		} finally {
			this.waiting.splice(this.waiting.indexOf(claim), 1);
		}
		for (const limit of limits) this.windows[limit].open();
		return (wasSent) => limits.forEach((limit) => this.windows[limit].close(wasSent));
	}

	/** After a 429, every request of that kind waits, not only the one that met it. */
	hold(limit: Limit, ms: number): void {
		const window = this.windows[limit];
		window.heldUntil = Math.max(window.heldUntil, Date.now() + ms);
	}

	/** For `ms`, jobs leave some requests a minute to those who jump the queue and cannot wait. */
	reserve(owner: string, requests: number, ms: number): void {
		this.reservations.set(owner, { requests, until: Date.now() + ms });
	}

	private countReserved({ requestsPerMinute }: Pace): number {
		let reserved = 0;
		for (const [owner, { requests, until }] of this.reservations) {
			if (until > Date.now()) reserved += requests;
			else this.reservations.delete(owner);
		}
		return Math.min(reserved, Math.floor(requestsPerMinute * MAX_RESERVED_PART));
	}

	private countAhead(claim: Claim): number {
		const earlier = this.waiting.slice(0, this.waiting.indexOf(claim));
		return earlier.filter(({ limit }) => limit === claim.limit).length;
	}

	private delayMs(limit: Limit, { pace, share }: Claim, ahead: number, reserved: number): number {
		const open = pace[limit] - (limit === 'requestsPerMinute' ? reserved : 0);
		return this.windows[limit].delayMs(Math.max(1, Math.floor(open * share)), ahead);
	}
}

const pacers = new Map<string, Pacer>();

/** One pacer for every node and workflow in this process that uses the same client. */
export function pacerFor({ clientKey }: Account): Pacer {
	const pacer = pacers.get(clientKey) ?? new Pacer();
	pacers.set(clientKey, pacer);
	return pacer;
}
