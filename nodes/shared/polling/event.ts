import type { IDataObject } from 'n8n-workflow';

import type { ListRequest } from '../api/pages';
import type { Field } from '../fields/field';
import type { Scan } from './scan';

/** Sends at most one request, and says whether it has more to do in this poll. */
export type Lane = () => Promise<boolean>;

/** What to read. Its lanes take turns, and show the scan each record that they find. */
export interface Source {
	lanes(scan: Scan): Lane[];
	/** How long after its time an event may still be found. A week by default. */
	memoryMs?: number;
}

export interface Occurrence {
	/** When it happened. With NaN it has not. */
	at: number;
	/** Tells apart the times that it can happen to one record. */
	instance?: string | number;
	/**
	 * It is a state that goes on, and an edit moves `at`. So it is remembered for as long as it is
	 * seen, even where it is history.
	 */
	lasts?: true;
}

/** An event that is to be emitted. */
export interface Hit {
	record: IDataObject;
	at: number;
	/** With the event's name, this makes the `event_id`. */
	identity: unknown[];
	/** For a change, the value before it: null where there was none. */
	previous?: string | null;
}

/** What counts. */
export interface Rule {
	/** Also notes the record in the scan's ledger, as far as it needs to. */
	judge(record: IDataObject, scan: Scan): Hit | undefined;
	/** It needs a baseline of earlier values. */
	compares?: true;
}

export interface Watch {
	source: Source;
	rule: Rule;
	/** The user's filters. They are checked here, since a server may ignore a filter in a query. */
	matches?: (record: IDataObject) => boolean;
	simplify?: (record: IDataObject) => IDataObject;
	/** A short list that is read at each poll, for `extras`. */
	lookup?: ListRequest;
	/** Keys that the item gains, simplified or not. */
	extras?: (hit: Hit, lookedUp: IDataObject[]) => IDataObject;
}

export interface TriggerEvent {
	name: string;
	fields: Field[];
	/** `settings` has the checked value of each field that is set, under its parameter name. */
	watch(settings: IDataObject): Watch;
}
