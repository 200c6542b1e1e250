import { shortHash } from '../hashes';
import type { Note } from '../seenRecords';
import type { PolledRecord } from '../sources/source';
import { latest, MINUTE_MS, timeOf } from '../time';
import type { Hit, Rule, Situation } from './rule';
import { changedAt, isHistory } from './rule';

export interface Comparison<R> {
	/** Nothing, for a record that was not known. */
	previous?: string;
	previousDetail?: string;
	note: Note;
	/** The event, if the rule decides that there is one. */
	hit: Hit<R>;
}

export function lastChangeOf({ updated_at }: PolledRecord): number {
	return latest(timeOf(updated_at), 0);
}

/** Sets a record's value beside the one that was remembered. */
export function compare<R extends PolledRecord>(
	record: R,
	value: string,
	situation: Situation,
	detail?: string,
): Comparison<R> {
	const { now, run, recall } = situation;
	const hash = shortHash(record.id);
	const before = recall(hash);
	const changes = before ? before.changes + Number(before.value !== value) : 0;
	// The count tells a second change to one value from the first, and no later edit moves it.
	const identity = [record.id, run, changes, value];
	return {
		previous: before?.value,
		previousDetail: before?.detail,
		note: { hash, time: now, value, changes, detail },
		hit: { record, at: changedAt(record, situation), identity, previous: before?.value || null },
	};
}

export interface ChangePlan<R> {
	/** An id, a time, a status code or a hash; '' for none; nothing if it is not ready to compare. */
	valueOf: (record: R) => string | undefined;
	/** The new values that the user asked for. By default, any. */
	firesFor?: (value: string) => boolean;
	/** A new record counts as a change from no value. */
	includeNew?: boolean;
	/** Records come to its value, and do not begin with it. Nothing, where only a look-up can tell. */
	isPastStart?: (record: R) => boolean | undefined;
}

/** What is set sooner is part of making the record, as in an import. */
const MAKING_MS = MINUTE_MS;

function wasEdited({ created_at, updated_at }: PolledRecord): boolean {
	return timeOf(updated_at) - timeOf(created_at) > MAKING_MS;
}

/** An event that only shows as a difference between two looks. */
export function changes<R extends PolledRecord>(plan: ChangePlan<R>): Rule<R> {
	const { valueOf, firesFor = () => true, includeNew, isPastStart = () => false } = plan;
	return {
		judge(record, situation) {
			const value = valueOf(record);
			if (value === undefined) return {};
			const { previous, note, hit } = compare(record, value, situation);
			const notes = [note];
			if (previous === value) return { notes };

			const { isWanted, hasBaseline } = situation;
			// In a pause, a record can be made and changed before its first look.
			const counts = includeNew || (wasEdited(record) && isPastStart(record));
			const countsAsNew = counts !== false && !isHistory(timeOf(record.created_at), situation);
			const isEvent = previous !== undefined || (countsAsNew && value !== '');
			if (isEvent && isWanted && firesFor(value)) {
				const isInDoubt = previous === undefined && !counts;
				return { notes, hits: [{ ...hit, isInDoubt }], save: isInDoubt ? 'now' : undefined };
			}

			// Without the note, a change back to the wanted value, or the first change, would not show.
			const guardsEvent = previous === undefined ? !countsAsNew : firesFor(previous);
			return { notes, save: hasBaseline && isWanted && guardsEvent ? 'now' : 'later' };
		},
		example(record) {
			const value = valueOf(record);
			if (value === undefined || !firesFor(value)) return undefined;
			return { record, at: lastChangeOf(record), previous: value || null };
		},
	};
}
