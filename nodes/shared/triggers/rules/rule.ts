import type { IDataObject } from 'n8n-workflow';

import type { Note, Seen } from '../seenRecords';
import { CLOCK_GRAIN_MS } from '../time';

/** All that a rule knows beside the record. Times are on the server's clock. */
export interface Situation {
	/** When the record was read. */
	now: number;
	/** When the trigger was switched on. */
	since: number;
	/** Whatever happened before this is history. */
	floor: number;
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

export function isHistory(at: number, { since, floor, isFirstPoll }: Situation): boolean {
	// The first poll may find history from within the very second that `since` names.
	return !(at >= floor) || (isFirstPoll && at < since + CLOCK_GRAIN_MS);
}
