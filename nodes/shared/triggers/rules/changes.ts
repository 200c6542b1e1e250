import type { PolledRecord } from '../feeds/source';
import { shortHash } from '../hashes';
import type { Note } from '../seenRecords';
import { latest, timeOf } from '../time';
import type { Hit, Rule, Situation } from './rule';
import { isHistory } from './rule';

export interface Comparison<R> {
	/** Nothing, for a record that was not known. */
	previous?: string;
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
	{ now, run, recall }: Situation,
): Comparison<R> {
	const hash = shortHash(record.id);
	const before = recall(hash);
	const changes = before ? before.changes + Number(before.value !== value) : 0;
	// The count tells a second change to one value from the first, and no later edit moves it.
	const identity = [record.id, run, changes, value];
	return {
		previous: before?.value,
		note: { hash, time: now, value, changes },
		hit: { record, at: lastChangeOf(record), identity, previous: before?.value || null },
	};
}

export interface ChangePlan<R> {
	/** An id, a time, a status code or a hash; '' for none; nothing if it is not ready to compare. */
	valueOf: (record: R) => string | undefined;
	/** The new values that the user asked for. By default, any. */
	firesFor?: (value: string) => boolean;
	/** A new record counts as a change from no value. */
	includeNew?: boolean;
}

/** An event that only shows as a difference between two looks. */
export function changes<R extends PolledRecord>(plan: ChangePlan<R>): Rule<R> {
	const { valueOf, firesFor = () => true, includeNew } = plan;
	return {
		judge(record, situation) {
			const value = valueOf(record);
			if (value === undefined) return {};
			const { previous, note, hit } = compare(record, value, situation);
			const notes = [note];
			if (previous === value) return { notes };

			const { isWanted, hasBaseline } = situation;
			const countsAsNew = includeNew && !isHistory(timeOf(record.created_at), situation);
			const isEvent = previous !== undefined || (countsAsNew && value !== '');
			if (isEvent && isWanted && firesFor(value)) return { notes, hits: [hit] };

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
