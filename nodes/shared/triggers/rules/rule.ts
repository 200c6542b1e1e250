import type { IDataObject } from 'n8n-workflow';

import type { Note, Seen } from '../seenRecords';
import type { PolledRecord } from '../sources/source';
import { CLOCK_GRAIN_MS, latest, timeOf } from '../time';

/** All that a rule knows beside the record. Times are on the server's clock. */
export interface Situation {
	now: number;
	/** When the trigger started, or the day that it started from. */
	since: number;
	/** Whatever happened before this is history. */
	floor: number;
	/** Whatever is older has been looked for twice. */
	settledAt: number;
	/** Tells this run of the trigger from earlier ones. */
	run: number;
	isFirstPoll: boolean;
	/** Everything had been read at least once before this poll. */
	hasBaseline: boolean;
	/** The record passes the user's filters. */
	isWanted: boolean;
	recall: (hash: string) => Readonly<Seen> | undefined;
}

/** An event that is to be emitted. */
export interface Hit<R> {
	record: R;
	at: number;
	/** With the event's name, this makes the `event_id`. */
	identity: unknown[];
	/** For a change, the value before it: null where there was none. */
	previous?: string | null;
	/** The record's fields that the item holds even if it is simplified. */
	changedFields?: string[];
	/** It is noted but not emitted, unless its look-up clears the doubt. */
	isInDoubt?: boolean;
	/** What to note instead, if the settings before an edit do not want it yet. */
	deferral?: Note;
	/** Keys that the item gains. */
	details?: IDataObject;
}

export interface Verdict<R> {
	hits?: Array<Hit<R>>;
	notes?: Note[];
	/**
	 * n8n saves the notes only with an execution. `now` is for those without which a crash would lose
	 * or repeat an event. `later` is for those that can wait for the first reading to end, or an hour.
	 */
	save?: 'now' | 'later';
}

/** What counts as an event. A rule changes nothing: it says what to emit and what to remember. */
export interface Rule<R> {
	judge(record: R, situation: Situation): Verdict<R>;
	/** What "Fetch test event" may show of a record that passes the filters. */
	example(record: R, now: number): Omit<Hit<R>, 'identity'> | undefined;
}

/** The earliest that a change can have happened which has only just shown. */
export function changedAt({ updated_at }: PolledRecord, { settledAt }: Situation): number {
	return latest(timeOf(updated_at), settledAt);
}

export function isHistory(at: number, { since, floor, isFirstPoll }: Situation): boolean {
	// The first poll may find history from within the very second that `since` names.
	return !(at >= floor) || (isFirstPoll && at < since + CLOCK_GRAIN_MS);
}
