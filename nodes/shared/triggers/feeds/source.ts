import type { Vault } from '../../values/vault';
import type { Answer } from './feed';
import type { Lane, Reader } from './reader';

/** What the engine assumes of any record. Its id is empty where the reply held none. */
export interface PolledRecord {
	id: string;
	created_at?: string | null;
	updated_at?: string | null;
}

/** Hands records to the engine, with the answer that showed them. */
export type Show<R> = (records: R[], answer: Answer) => void;

/** How far a trigger has read. */
export interface Coverage {
	/** Whatever is older has been looked for twice. */
	settledAt: number;
	/** Everything has been read at least once. */
	hasBaseline: boolean;
	/** When the oldest reading that is still going on began. */
	underWaySince?: number;
	/** This poll taught it something that it could not read again after a crash. */
	mustSave?: boolean;
}

/** One trigger's place in a feed. It lives in memory, and can be made again from what it saves. */
export interface Follower<R> {
	lanes(reader: Reader, show: Show<R>): Lane[] | Promise<Lane[]>;
	coverage(): Coverage;
	/** Plain JSON, with no patient's id or details. */
	save(vault: Vault): object;
}

export interface Start {
	/** What the follower last saved, unless the trigger is new. */
	saved?: object;
	/** When the trigger was switched on. */
	since: number;
	vault: Vault;
}

/** Where an event's records come from. */
export interface Source<R> {
	/** Triggers whose sources have one name share their reading. */
	feed: string;
	/** How long after its time an event may still be found. A week by default. */
	memoryMs?: number;
	/** How many requests a poll may send, where the usual number is too few. */
	maxRequests?: number;
	follow(start: Start): Follower<R>;
}
