import type { Page, Place } from '../shared/api/pages';
import { DAY_MS } from '../shared/api/windows';
import type { FormResponse } from '../shared/model/records/forms';
import { shortHash, unpackHashes } from '../shared/triggers/hashes';
import { HOUR_MS, latest, MINUTE_MS, timeOf } from '../shared/triggers/time';

/** A patient on the roster, with the booking that put them there. */
export interface Listing {
	id: string;
	visitAt?: number;
	bookedAt?: number;
}

export interface Watched extends Listing {
	hash: string;
	listedAt: number;
	/** By n8n's clock, and 0 until the first look. */
	lookedAt: number;
	/** The sweep has yet to get to them. */
	isDue: boolean;
	/** They have a form outstanding. */
	isAwaited: boolean;
	/** Where their forms fill more than a page: the next one, and what the earlier ones showed. */
	place?: Place;
	hasShownOutstanding?: boolean;
}

/** Hashes only, which find their patients again when the roster is read. */
export interface SavedTurns {
	awaited?: string;
	next?: string;
}

/** A form that has been ignored for this long is no likelier to come back than any other. */
const AWAITED_MS = 30 * DAY_MS;
const MAX_SAVED_AWAITED = 2000;
const JUST_BOOKED_MS = 2 * HOUR_MS;
const DUE_SOON_MS = 2 * DAY_MS;
/** A form that was just sent may take this long to be listed. */
const LISTING_MS = 7 * MINUTE_MS;
/** Of so many looks, one goes to a form that is outstanding, and one to a visit that is new or near. */
const ROUND = 12;
/** Second looks give way while some patients have had no first. */
const FIRST_READING_ROUND = 2 * ROUND;

type Queues = Record<'awaited' | 'likely' | 'sweep', Watched[]>;

/** The ids of those who have had a look since a trigger's last poll. */
type LookedAt = ReadonlySet<string>;

/** Nobody is looked at twice in a poll, except for their next page. */
function isOpen({ id, place }: Watched, lookedAt: LookedAt): boolean {
	return !lookedAt.has(id) || place !== undefined;
}

function isOutstanding({ status, created_at, due_at }: FormResponse, now: number): boolean {
	return status !== 'completed' && now - latest(timeOf(created_at), timeOf(due_at)) < AWAITED_MS;
}

function isLikely({ visitAt = 0, bookedAt = 0 }: Watched, now: number): boolean {
	return now - bookedAt < JUST_BOOKED_MS || (visitAt > now && visitAt - now < DUE_SOON_MS);
}

/** Decides for all the triggers of a roster whose forms to read next: always those of the patient who has waited longest. */
export class PatientTurns {
	private readonly patients = new Map<string, Watched>();
	private readonly awaitedBefore = new Set<string>();
	private resumeAt = '';
	private due = 0;
	private queues?: Queues;

	/** Takes what a trigger saved before a restart, unless patients have been listed since. */
	recall({ awaited = '', next = '' }: SavedTurns = {}): void {
		if (this.size > 0) return;
		for (const hash of unpackHashes(awaited)) this.awaitedBefore.add(hash);
		this.resumeAt ||= next;
	}

	get size(): number {
		return this.patients.size;
	}

	get isSweeping(): boolean {
		return this.due > 0;
	}

	beginPoll(): void {
		this.queues = undefined;
	}

	private get(id: string): Watched {
		let patient = this.patients.get(id);
		if (!patient) {
			const hash = shortHash(id);
			const isAwaited = this.awaitedBefore.delete(hash);
			patient = { id, hash, listedAt: 0, lookedAt: 0, isDue: false, isAwaited };
			this.patients.set(id, patient);
		}
		return patient;
	}

	list(listings: Listing[], now: number): void {
		for (const { id, visitAt = 0, bookedAt = 0 } of listings.filter(({ id }) => id)) {
			const patient = this.get(id);
			const { visitAt: known = 0 } = patient;
			if (visitAt > now && (known <= now || visitAt < known)) patient.visitAt = visitAt;
			patient.bookedAt = latest(patient.bookedAt ?? 0, bookedAt);
			patient.listedAt = now;
			this.setDue(patient, true);
			this.queues = undefined;
		}
	}

	dropUnlistedSince(time: number): void {
		// The server tells its time only to the second.
		for (const [id, { listedAt }] of this.patients) {
			if (listedAt < time - 2000) this.patients.delete(id);
		}
		this.awaitedBefore.clear();
		this.queues = undefined;
	}

	/** Of the watched patients who have not completed a form that this n8n sent, the longest unseen. */
	nextSent(
		sent: ReadonlyMap<string, number>,
		lookedAt: LookedAt,
		watchesEveryone = false,
	): Watched | undefined {
		return [...sent]
			.filter(([id]) => watchesEveryone || this.patients.has(id))
			.map(([id, sentAt]) => ({ patient: this.get(id), sentAt }))
			.filter(({ patient, sentAt }) => patient.isAwaited || patient.lookedAt < sentAt + LISTING_MS)
			.map(({ patient }) => patient)
			.filter((patient) => isOpen(patient, lookedAt))
			.sort((a, b) => a.lookedAt - b.lookedAt)[0];
	}

	next(now: number, lookedAt: LookedAt): Watched | undefined {
		const queues = (this.queues ??= this.queue(now));
		const first = (queue: Watched[]): Watched | undefined =>
			queue.find((each) => isOpen(each, lookedAt));
		const swept = first(queues.sweep);
		this.resumeAt = swept?.hash ?? '';
		const round = swept?.lookedAt === 0 ? FIRST_READING_ROUND : ROUND;
		const turn = [queues.awaited, queues.likely][lookedAt.size % round] ?? [];
		return first(turn) ?? swept ?? first(queues.awaited);
	}

	notePage(patient: Watched, { records, next }: Page<FormResponse>, now: number): void {
		patient.hasShownOutstanding ||= records.some((response) => isOutstanding(response, now));
		patient.place = next;
		if (!next) this.finish(patient, patient.hasShownOutstanding);
	}

	finish(patient: Watched, isAwaited: boolean): void {
		const look = { lookedAt: Date.now(), isAwaited, place: undefined, hasShownOutstanding: false };
		Object.assign(patient, look);
		this.setDue(patient, false);
	}

	save(): SavedTurns {
		const awaited = [...this.patients.values()].filter(({ isAwaited }) => isAwaited);
		const hashes = [...this.awaitedBefore, ...awaited.map(({ hash }) => hash)];
		return { awaited: hashes.slice(-MAX_SAVED_AWAITED).join(''), next: this.resumeAt };
	}

	private setDue(patient: Watched, isDue: boolean): void {
		this.due += Number(isDue) - Number(patient.isDue);
		patient.isDue = isDue;
	}

	/** Of those not looked at yet, the likely come first, and the rest from where a restart left off. */
	private queue(now: number): Queues {
		const { resumeAt } = this;
		const rank = (each: Watched): number =>
			isLikely(each, now)
				? (each.visitAt ?? now)
				: Number.MAX_VALUE / (each.hash < resumeAt ? 1 : 2);
		const all = [...this.patients.values()]
			.map((patient) => ({ patient, lookedAt: patient.lookedAt, rank: rank(patient) }))
			.sort(
				(a, b) =>
					a.lookedAt - b.lookedAt || a.rank - b.rank || (a.patient.hash < b.patient.hash ? -1 : 1),
			)
			.map(({ patient }) => patient);
		return {
			sweep: all.filter(({ isDue }) => isDue),
			awaited: all.filter(({ isAwaited }) => isAwaited),
			likely: all.filter((each) => isLikely(each, now)),
		};
	}
}
