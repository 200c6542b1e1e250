import type { ApiAccess } from '../../api/access';
import type { Sender } from '../../api/client';
import type { Failure } from '../../api/failure';
import type { ListRequest, Page, Place } from '../../api/pages';
import type { Vault } from '../../values/vault';

// A source says what to read. The reader in `feeds/` decides when, and for whom.

/** Why a request is wanted. Each gets what those before it leave of the rate limit. */
export const PRIORITIES = [
	/** Where changes are likeliest, at every poll or nearly. */
	'live',
	/** A short reading whose time has come. */
	'due',
	/** A first reading, or one that catches up. */
	'first',
	/** A sweep that is the only way to find a change. */
	'routine',
	/** A sweep behind quicker looks, in case they missed something. */
	'spare',
] as const;

export type Priority = (typeof PRIORITIES)[number];

/** What the engine assumes of any record. Its id is empty where the reply held none. */
export interface PolledRecord {
	id: string;
	created_at?: string | null;
	updated_at?: string | null;
}

/** The time that one pass answers for. */
export interface Span {
	/** When the pass began. */
	now: number;
	/** Everything that could be seen before this has been. */
	from: number;
}

/** How to make a pass: one reading of some lists, which may take many polls. */
export interface PassPlan<R> {
	priority: Priority;
	/** By default there is a pass at every poll. */
	everyMinutes?: number;
	/** The same span must give the same lists, since a pass may be resumed or shared. */
	lists(span: Span): Array<ListRequest<R>>;
	/** Where a pass begins, if not at the beginning. */
	start?: Place;
	/** Ends a pass before its list does. */
	isEnough?(page: Page<R>, pages: number, span: Span): boolean;
}

export interface LaneProgress {
	/** When the last finished pass began. */
	readonly lastPassAt?: number;
	/** How many requests that took. It is not saved. */
	readonly lastPages: number;
}

/** Passes that follow one another. */
export interface Lane<R = unknown> {
	/** Names its progress in the saved state, and the passes that triggers can share. */
	name: string;
	/** It only finds events sooner, so nothing waits for it. */
	isShortcut?: true;
	/** It reads only what has changed, of which there is nothing when a trigger starts from now. */
	startsRested?: true;
	/** Nothing while the lane is not needed. */
	plan(progressOf: (lane: string) => LaneProgress | undefined): PassPlan<R> | undefined;
	take(page: Page<R>, span: Span, place?: Place): void;
	begin?(span: Span): void;
	end?(span: Span): void;
	/**
	 * For a lane whose pages give work that its triggers share: that goes on, and the pass with it.
	 * Such a pass is not saved, and can be joined at any point.
	 */
	isBusy?(): boolean;
}

/** A request outside any pass, such as for one patient's forms. */
export interface Look<Reply = unknown> {
	/** What it is about, for the other triggers that hear the reply. */
	topic: string;
	priority: Priority;
	send(api: Sender): Promise<Reply>;
	/** Only the trigger that asked gets this call. */
	take?(reply: Reply | Failure): void;
}

/** Gives the next look, if there is one. */
export type LookQueue = () => Look | undefined;

/** One trigger's poll. */
export interface Turn {
	api: ApiAccess;
	/** The looks that were made since the trigger's last poll, by it or by another. */
	looks(): ReadonlyArray<Pick<Look, 'topic' | 'priority'>>;
}

/** What a source is given of the trigger that follows it. */
export interface Trigger<R> {
	/** Whatever happened before this is history. */
	since: number;
	/** What its follower last saved. */
	saved?: object;
	vault: Vault;
	/** By the server's clock. */
	now(): number;
	/** Whatever is older has been looked for twice. */
	settledAt(): number;
	/** Puts records to its rule. */
	show(records: R[]): void;
	/** The follower has learnt something that it could not read again after a crash. */
	mustSave(): void;
	/** One value for all the triggers of this list. */
	shared<T>(kind: new () => T): T;
}

/** A source at work for one trigger. It can be made again from what it saves. */
export interface Follower {
	lanes: Lane[];
	looks?(turn: Turn): LookQueue[] | Promise<LookQueue[]>;
	/** Takes the reply to any trigger's look, and returns a failure that this one should report. */
	hear?(topic: string, reply: unknown): Failure | undefined;
	/** Plain JSON, with no patient's id or details. */
	save?(): object;
}

/** Where an event's records come from. */
export interface Source<R> {
	/** Triggers whose sources name one list share a reader. */
	list: string;
	/** What the events are about, where an edit of it makes all that was seen meaningless. */
	subject?: string;
	/** How long after its time an event may still be found. A week by default. */
	memoryMs?: number;
	/** How many requests a poll may send, where the usual number is too few. */
	maxRequests?: number;
	/** Whether it would have shown the record at a time. By default, it shows all of its list. */
	covers?(record: R, at: number): boolean;
	follow(trigger: Trigger<R>): Follower;
}
