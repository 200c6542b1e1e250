import { DateTime } from 'luxon';

import { DAY_MS } from '../api/windows';
import { CLINIC_ZONE } from '../values/moments';

/** In epoch milliseconds. The end is not part of it, so spans that are back to back do not overlap. */
export interface Span {
	start: number;
	end: number;
}

/** A visit that holds its time, an absence, or working hours. Ids are in lower case. */
export interface Entry extends Span {
	id: string;
	kind: 'visit' | 'leave' | 'hours';
	clinicianId?: string;
	patientId?: string;
	serviceId?: string;
	/** Only an agenda shows a visit's room. */
	roomId?: string;
	/** A visit's own variant, or those that can be booked in working hours. */
	variantIds?: string[];
	/** A visit that only grows longer has its day, and its time up to here, already. */
	heldUntil?: number;
}

export type Obstacle =
	| { kind: 'noClinician'; entry?: undefined }
	| { kind: 'sameService' | 'leave' | 'clinicianBusy' | 'patientBusy'; entry: Entry };

const SHORTEST_STEP_MS = 300_000;

export function overlap(a: Span, b: Span): boolean {
	return a.start < b.end && b.start < a.end;
}

/** Whether the spans leave no gap in the wanted one. */
export function cover(spans: Span[], { start, end }: Span): boolean {
	const inOrder = [...spans].sort((a, b) => a.start - b.start);
	const reach = inOrder.reduce(
		(until, span) => (span.start <= until ? Math.max(until, span.end) : until),
		start,
	);
	return reach >= end;
}

function dayNumber(time: number): number {
	return Math.floor(time / DAY_MS);
}

/** Entries by whose they are and when they start, so that a look costs the same in a diary of any size. */
export class Diary {
	private readonly entries = new Map<string, Entry>();
	private readonly shelves = new Map<string, Entry[]>();

	/** `changes` lie over the entries: each takes the place of any with its id. */
	constructor(
		entries: Entry[] = [],
		private readonly changes?: Diary,
	) {
		for (const entry of entries) this.put(entry);
	}

	/** It takes the place of any entry with its id. */
	put(entry: Entry): void {
		this.entries.set(entry.id, entry);
		const day = entry.end - entry.start > DAY_MS ? 'long' : dayNumber(entry.start);
		for (const owner of [entry.clinicianId, entry.patientId, entry.roomId]) {
			const shelf = `${owner} ${day}`;
			if (owner && !this.shelves.get(shelf)?.push(entry)) this.shelves.set(shelf, [entry]);
		}
	}

	has(id: string): boolean {
		return this.entries.has(id);
	}

	/** A clinician's, a patient's or a room's entries that overlap the span. */
	*during(owner: string | undefined, span: Span): Generator<Entry> {
		const first = dayNumber(span.start) - 1;
		const days = Array.from({ length: dayNumber(span.end) - first + 1 }, (_, day) => first + day);
		for (const day of ['long', ...days]) {
			for (const entry of this.shelves.get(`${owner} ${day}`) ?? []) {
				const isCurrent =
					(this.changes?.entries.get(entry.id) ?? this.entries.get(entry.id)) === entry;
				if (isCurrent && overlap(entry, span)) yield entry;
			}
		}
		yield* this.changes?.during(owner, span) ?? [];
	}
}

let lastDay: Span = { start: 0, end: 0 };

/** It is remembered, since zones are slow and the times asked about come in runs. */
function londonDayAround(time: number): Span {
	if (time < lastDay.start || time >= lastDay.end) {
		const start = DateTime.fromMillis(time, { zone: CLINIC_ZONE }).startOf('day');
		lastDay = { start: start.toMillis(), end: start.plus({ days: 1 }).toMillis() };
	}
	return lastDay;
}

/** May this visit be here? It is never in its own way, so a visit that moves keeps its id. */
export function obstacleTo(visit: Entry, diary: Diary): Obstacle | undefined {
	const { clinicianId, patientId, serviceId, start, end, heldUntil } = visit;
	if (!clinicianId) return { kind: 'noClinician' };
	if (end <= start) return undefined;

	const isOtherVisit = ({ kind, id }: Entry): boolean => kind === 'visit' && id !== visit.id;
	const day = londonDayAround(start);
	const isSameService = (other: Entry): boolean =>
		isOtherVisit(other) &&
		serviceId !== undefined &&
		heldUntil === undefined &&
		other.serviceId === serviceId &&
		other.start >= day.start;

	const taken = { start: heldUntil ?? start, end };
	const looks = [
		['sameService', patientId, day, isSameService],
		['leave', clinicianId, taken, ({ kind }: Entry): boolean => kind === 'leave'],
		['patientBusy', patientId, taken, isOtherVisit],
		['clinicianBusy', clinicianId, taken, isOtherVisit],
	] as const;
	for (const [kind, owner, span, isInTheWay] of looks) {
		for (const entry of diary.during(owner, span)) if (isInTheWay(entry)) return { kind, entry };
	}
	return undefined;
}

/** The patient's visit for the same service that starts between `from` and this one. */
export function earlierVisit(visit: Entry, diary: Diary, from: number): Entry | undefined {
	if (!visit.patientId || from >= visit.start) return undefined;
	return [...diary.during(visit.patientId, { start: from, end: visit.start })].find(
		({ id, start, serviceId }) => id !== visit.id && start >= from && serviceId === visit.serviceId,
	);
}

/** The clinician's working hours for this variant, cut into lengths of the visit. */
export function workingStarts(visit: Entry, diary: Diary, within: Span): number[] {
	const step = Math.max(visit.end - visit.start, SHORTEST_STEP_MS);
	const hours = [...diary.during(visit.clinicianId, within)].filter(({ kind }) => kind === 'hours');
	const forVariant = hours.filter(({ variantIds }) =>
		variantIds?.some((id) => visit.variantIds?.includes(id)),
	);
	return (forVariant.length > 0 ? forVariant : hours).flatMap(({ start, end }) => {
		const first = start + Math.max(0, Math.ceil((within.start - start) / step)) * step;
		const length = Math.floor((Math.min(end, within.end) - first) / step);
		return Array.from({ length }, (_, index) => first + index * step);
	});
}

/** Those of `starts` at which nothing is in the visit's way and that are nearest its own, in order. */
export function nearestFree(visit: Entry, diary: Diary, starts: number[], count: number): number[] {
	const distance = (start: number): number => Math.abs(start - visit.start);
	const isFree = (start: number): boolean =>
		!obstacleTo(
			{ ...visit, start, end: start + visit.end - visit.start, heldUntil: undefined },
			diary,
		);
	const firstFree = (inOrder: number[]): number[] => {
		const free: number[] = [];
		for (const start of inOrder) if (isFree(start) && free.push(start) === count) break;
		return free;
	};
	const all = [...new Set(starts)].sort((a, b) => a - b);
	const before = all.filter((start) => start < visit.start).reverse();
	const after = all.filter((start) => start >= visit.start);
	return [...firstFree(before), ...firstFree(after)]
		.sort((a, b) => distance(a) - distance(b) || a - b)
		.slice(0, count)
		.sort((a, b) => a - b);
}
