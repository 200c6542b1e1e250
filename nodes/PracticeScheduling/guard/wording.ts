import { londonTime, timestamp } from '../../shared/values/dates';
import type { Diary, Entry, Obstacle, Span } from '../../shared/verdicts/diary';
import { nearestFree } from '../../shared/verdicts/diary';

const NEAREST_NAMED = 3;

export function shown(time: number): string {
	return londonTime(timestamp(time)) ?? '';
}

export function fromTo({ start, end }: Span): string {
	const [from, to] = [shown(start), shown(end)];
	const day = from.slice(0, -'00:00'.length);
	return `from ${from} to ${to.startsWith(day) ? to.slice(day.length) : to}`;
}

/** It tells nothing about another patient, since a caller may hear it. */
export function inTheWay({ kind, entry }: Obstacle): string {
	switch (kind) {
		case 'noClinician':
			return "The visit has no clinician, so it would be in nobody's diary";
		case 'sameService':
			return `The patient is already booked for this service on ${shown(entry.start)}`;
		case 'leave':
			return `The clinician is away ${fromTo(entry)}`;
		case 'patientBusy':
			return `The patient has another visit ${fromTo(entry)}`;
		case 'clinicianBusy':
			return `The clinician has another visit ${fromTo(entry)}`;
	}
}

/** `starts` are the times at which the visit could begin, if nothing were in its way. */
export function offer(visit: Entry, diary: Diary, starts: number[]): string {
	const toCome = starts.filter((start) => start >= Date.now());
	const nearest = nearestFree(visit, diary, toCome, NEAREST_NAMED);
	return nearest.length > 0
		? `The nearest free times, in London time: ${nearest.map(shown).join('; ')}`
		: 'No free time was found near it';
}
