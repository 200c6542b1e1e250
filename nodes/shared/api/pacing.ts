import { sleep } from 'n8n-workflow';

import type { Release } from '../coordination/coordination';
import type { Allowance } from '../coordination/rollingWindow';
import { RollingWindow, WINDOW_MS } from '../coordination/rollingWindow';
import type { Account, Pace } from './account';
import { Failure } from './failure';
import type { Job } from './job';
import type { RetryPolicy } from './retry';
import { canceled } from './waiting';

export type Limit = keyof Pace;

export interface SlotRequest {
	/** The narrowest limit that the request counts against. */
	limit: Limit;
	/** It takes no slot of the limit on all requests, and claims that by itself later. */
	isWriteOnly?: boolean;
	pace: Pace;
	/** The part of each limit that the request may fill, so that it leaves others room. */
	share: number;
	deadline: number;
}

export interface Standing {
	/** Someone is probably waiting for the answer. */
	isLive: boolean;
	/** The lowest should go first. */
	rank: number;
}

interface Waiter extends SlotRequest, Pick<RetryPolicy, 'job' | 'jumpsQueue' | 'waitsForLimits'> {
	/** Ends the wait. */
	answer(outcome: Release | Failure): void;
}

const LIMITS_UNDER: Record<Limit, Limit[]> = {
	requestsPerMinute: ['requestsPerMinute'],
	writesPerMinute: ['requestsPerMinute', 'writesPerMinute'],
	patientCreatesPerMinute: ['requestsPerMinute', 'writesPerMinute', 'patientCreatesPerMinute'],
};

export function limitsOf({ limit, isWriteOnly }: SlotRequest): Limit[] {
	return LIMITS_UNDER[limit].filter((each) => !isWriteOnly || each !== 'requestsPerMinute');
}

/** How often a slot comes free beside a bulk job. One item may need several reads, but one write. */
const STEP_MS: Record<Limit, number> = {
	requestsPerMinute: 1500,
	writesPerMinute: 4000,
	patientCreatesPerMinute: 12_000,
};

/** From this many requests on, work is bulk. Below it, someone is probably waiting for the answer. */
const BULK = 5;
export const MAX_RESERVED_PART = 0.25;
const MAX_WAITING_PER_SOURCE = 500;

export function limitsInUse(delayMs: number): Failure {
	return new Failure(
		"The API's rate limit is in use",
		`Other work with this client has taken the requests allowed this minute. There is room again in about ${Math.ceil(delayMs / 1000)} s.`,
		{ kind: 'throttled', retryAfterMs: delayMs },
	);
}

function queueIsFull({ limit, pace }: SlotRequest): Failure {
	return new Failure(
		`${MAX_WAITING_PER_SOURCE} requests of this node are already waiting for the API's rate limit, so this one was not sent`,
		`They need about ${Math.ceil(MAX_WAITING_PER_SOURCE / pace[limit])} minutes. Retry the execution after that, and start this workflow less often.`,
	);
}

/** A limit that serves several tokens frees a slot for each of them in a step. */
export function staggered(limit: Limit, capacity: number, tokens: number = 1): Allowance {
	const heldBack = Math.min((tokens * WINDOW_MS) / STEP_MS[limit] - 1, Math.floor(capacity / 2));
	return { capacity, burst: capacity - heldBack };
}

/**
 * Keeps one token within its rate limits. A bulk job gets all of each minute's allowance, but part
 * of it in steps, so that a slot is always about to come free. It goes to whoever has used least.
 */
export class Pacer {
	private readonly windows: Record<Limit, RollingWindow> = {
		requestsPerMinute: new RollingWindow(),
		writesPerMinute: new RollingWindow(),
		patientCreatesPerMinute: new RollingWindow(),
	};
	/** In order of arrival. */
	private readonly waiting = new Set<Waiter>();
	private readonly reservations = new Map<string, { requests: number; until: number }>();
	private wakesAt = Infinity;

	/** Waits for the request's turn. */
	async acquire(wanted: SlotRequest, retryPolicy: RetryPolicy): Promise<Release> {
		const { job, jumpsQueue, waitsForLimits, signal } = retryPolicy;
		if (signal?.aborted) throw canceled();
		if (job && this.isFullFor(job)) throw queueIsFull(wanted);

		return await new Promise<Release>((resolve, reject) => {
			const answer: Waiter['answer'] = (outcome) => {
				this.waiting.delete(waiter);
				signal?.removeEventListener('abort', cancel);
				if (outcome instanceof Failure) reject(outcome);
				else resolve(outcome);
			};
			const cancel = (): void => answer(canceled());
			const waiter: Waiter = { ...wanted, job, jumpsQueue, waitsForLimits, answer };
			signal?.addEventListener('abort', cancel);
			this.waiting.add(waiter);
			this.serve();
		});
	}

	standing(limit: Limit, { job, jumpsQueue }: Pick<RetryPolicy, 'job' | 'jumpsQueue'>): Standing {
		const rank = this.rank({ job, limit });
		return { rank, isLive: jumpsQueue === true || (job !== undefined && rank < BULK) };
	}

	/** After a 429, every request of that kind waits, not only the one that met it. */
	hold(limit: Limit, ms: number): void {
		const window = this.windows[limit];
		window.heldUntil = Math.max(window.heldUntil, Date.now() + ms);
	}

	/** For `ms`, jobs leave some requests a minute to those who jump the queue and cannot wait. */
	reserve(owner: string, requests: number, ms: number): void {
		for (const [other, { until }] of this.reservations) {
			if (until <= Date.now()) this.reservations.delete(other);
		}
		this.reservations.set(owner, { requests, until: Date.now() + ms });
	}

	/** A job that has begun is never turned away, since it would be left half done. */
	private isFullFor({ source, sent }: Job): boolean {
		if (sent.requestsPerMinute > 0) return false;
		const own = [...this.waiting].filter(({ job }) => job?.source === source);
		return own.length >= MAX_WAITING_PER_SOURCE;
	}

	/** Lets all go who can, and wakes again when the next one may. */
	private serve(): void {
		const now = Date.now();
		for (const window of Object.values(this.windows)) window.forgetExpired(now);
		const awaited = new Set<Limit>();
		let next = Infinity;

		const queue = [...this.waiting].map((waiter) => ({ waiter, rank: this.rank(waiter) }));
		for (const { waiter } of queue.sort((a, b) => a.rank - b.rank)) {
			const limits = limitsOf(waiter);
			const openings = limits.map((limit) => this.opensAt(limit, waiter, awaited.has(limit), now));
			const opensAt = Math.max(...openings);
			if (opensAt <= now) {
				waiter.answer(this.admit(waiter));
			} else if (!waiter.waitsForLimits || opensAt >= waiter.deadline) {
				waiter.answer(limitsInUse(opensAt - now));
			} else {
				next = Math.min(next, opensAt);
				limits.forEach((limit, index) => {
					awaited.add(limit);
					if ((openings[index] ?? now) > now) this.windows[limit].crowdedUntil = now + WINDOW_MS;
				});
			}
		}
		if (next < this.wakesAt) void this.wakeAt(next);
	}

	private async wakeAt(time: number): Promise<void> {
		this.wakesAt = time;
		await sleep(time - Date.now());
		if (this.wakesAt === time) this.wakesAt = Infinity;
		this.serve();
	}

	/** The lowest goes first: what its node has used this minute, and how large its own run is. */
	private rank({ job, limit }: Pick<Waiter, 'job' | 'limit'>): number {
		if (!job) return 0;
		const size = Math.max(job.items, job.sent[limit] + 1);
		const rank = this.windows[limit].usedBy(job) + Math.min(size, BULK);
		// A live caller may be waiting for its lock, so it goes before other bulk work.
		return job.locksHeld > 0 ? Math.min(rank, BULK) : rank;
	}

	private opensAt(limit: Limit, waiter: Waiter, isAwaited: boolean, now: number): number {
		const { job, pace, share } = waiter;
		const { isLive } = this.standing(waiter.limit, waiter);
		const reserved = limit === 'requestsPerMinute' && !isLive ? this.countReserved(pace) : 0;
		const capacity = Math.max(1, Math.floor((pace[limit] - reserved) * share));
		const goesAtOnce = isLive || !job || this.fits(job, limit, capacity, now);
		const allowance = goesAtOnce ? { capacity, burst: capacity } : staggered(limit, capacity);
		// A slot stays free for whoever is ahead but still waits for a narrower limit.
		return this.windows[limit].opensAt(allowance, isAwaited && !isLive ? 1 : 0, now);
	}

	/** Whether the rest of a job fits what is free, with nobody else in need of it. */
	private fits(job: Job, limit: Limit, capacity: number, now: number): boolean {
		const window = this.windows[limit];
		const left = job.items - job.sent[limit];
		const followsOtherParts = job.isPart && window.usedBy(job) > job.sent[limit];
		if (left <= 0 || followsOtherParts || now < window.crowdedUntil) return false;
		return window.used + left <= capacity;
	}

	private admit(waiter: Waiter): Release {
		const { job } = waiter;
		const use = { source: job?.source };
		for (const each of limitsOf(waiter)) {
			this.windows[each].open(use);
			if (job) job.sent[each]++;
		}
		return (wasSent) => {
			for (const each of limitsOf(waiter)) {
				this.windows[each].close(use, wasSent);
				if (job && !wasSent) job.sent[each]--;
			}
			// A reply only moves the next opening later, and its 429 must be noted before anyone goes.
			if (!wasSent) this.serve();
		};
	}

	private countReserved({ requestsPerMinute }: Pace): number {
		let reserved = 0;
		for (const { requests, until } of this.reservations.values()) {
			if (until > Date.now()) reserved += requests;
		}
		return Math.min(reserved, Math.floor(requestsPerMinute * MAX_RESERVED_PART));
	}
}

const pacers = new Map<string, Pacer>();

/** One pacer for every node and workflow in this process that uses the same client. */
export function pacerFor({ clientKey }: Account): Pacer {
	const pacer = pacers.get(clientKey) ?? new Pacer();
	pacers.set(clientKey, pacer);
	return pacer;
}
