import type { IDataObject } from 'n8n-workflow';

import type { Sender } from '../api/client';
import type { Field } from '../fields/field';
import type { ParametersOf } from '../fields/valueTypes';
import type { Hit, Rule } from './rules/rule';
import type { PolledRecord, Source } from './sources/source';

/** What events gain from other records, which are read only when there is something to emit. */
export interface LookUp<R> {
	/** How many events one reading serves. By default, all. */
	batchSize?: number;
	/** The same events in the same order, with what they gain. */
	read(hits: Array<Hit<R>>, api: Sender): Promise<Array<Hit<R>>>;
	/** The keys that an item gains if the reading fails. Without them, it waits for one to succeed. */
	fallback?: IDataObject;
}

/** What an event reads and emits, given its settings. */
export interface Subscription<R extends PolledRecord = PolledRecord> {
	source: Source<R>;
	rule: Rule<R>;
	/** The user's filters. They are no part of any request, so that triggers can share those. */
	matches?(record: R): boolean;
	/** What an item holds. By default, the record as the API sent it. */
	json?(record: R): IDataObject;
	simplify?(record: R): IDataObject;
	/** Keys that the item gains, simplified or not. */
	extras?(hit: Hit<R>): IDataObject;
	lookUp?: LookUp<R>;
	/** How long after its record's own time an event is due, where a setting says so. */
	delayMs?: number;
	/** An event whose record was last read longer ago is dropped, for the source to show it again. */
	maxAgeMs?: number;
	/** For "Fetch test event", where the usual ones would seldom find anything. */
	sample?: { source?: Source<R>; rule?: Rule<R> };
}

export interface TriggerEvent<Fields extends Field[] = Field[], Settings = IDataObject> {
	name: string;
	fields: Fields;
	/** The settings that say when an event is due, and not whether. An edit of them leaves none out. */
	timing?: string[];
	/** `settings` has the checked value of each field that is set, under its parameter name. */
	subscribe(settings: Settings): Subscription;
}

export function triggerEvent<const F extends Field[]>(
	declared: TriggerEvent<F, ParametersOf<NoInfer<F>>>,
): TriggerEvent {
	// The reader of `fields` is what makes the settings fit their declared types.
	return declared;
}

/** The ids of the records that were given By Name, under their parameter names. */
export type NamedIds = Record<string, string>;

export type AfterLongPause = 'ask' | 'catchUp' | 'startFromNow';

/** A trigger node's choices, read and checked. */
export interface Choices {
	/** A hash of the workflow's id. */
	workflow: string;
	event: string;
	/** Changes with any setting that changes what counts. */
	key: string;
	startFrom?: number;
	afterLongPause: AfterLongPause;
	/** How long it can go without a poll while it is on. */
	pollGapMs: number;
	/** It sends nothing unless a record was given By Name. */
	lookUpNames(api: Sender): Promise<NamedIds>;
	setUp(named: NamedIds): Setup;
}

export interface Setup extends Pick<Choices, 'event' | 'key'> {
	/** With each name replaced by its id. */
	settings: IDataObject;
	subscription: Subscription;
	/** The subscription of earlier settings, with today's timing. */
	asBefore(settings: IDataObject): Subscription;
	maxRequests: number;
	simplify: boolean;
}
