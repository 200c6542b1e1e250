import type { Allowance } from './rollingWindow';

/** Call it when the request has ended, saying whether it went out at all. */
export type Release = (wasSent: boolean) => void;

/** Counts requests over a rolling minute. */
export interface Limiter {
	/** Counts one more under `name` if it fits, or else says how many milliseconds to wait. */
	take(name: string, allowance: Allowance): Promise<Release | number>;
}

export interface Lease {
	/** False once its names may have gone to someone else. Asking renews it. */
	isHeld(): Promise<boolean>;
	/** It never fails: a lease that cannot be given back runs out. */
	release(): Promise<void>;
}

export interface Lock {
	/** Waits until nobody else has any of the names. If `signal` aborts, it rejects and holds none. */
	acquire(names: string[], signal?: AbortSignal): Promise<Lease>;
}

export interface Note {
	key: string;
	text: string;
	/** When it was written, by the writer's clock. */
	at: number;
}

/** Beyond this, a topic forgets its oldest notes. */
export const MAX_NOTES_PER_TOPIC = 5000;

/** What one execution leaves for another, or for a trigger. */
export interface Notes {
	/** Replaces the topic's note with that key. It never fails, but may arrive late. */
	put(topic: string, note: Omit<Note, 'at'>, keepMs: number): Promise<void>;
	/** The oldest first. */
	read(topic: string): Promise<Note[]>;
	/** Notes from before this time may have been lost. */
	completeSince(): number;
}

/** All that the executions of one n8n must agree on, however many processes run them. */
export interface Coordination {
	limiter: Limiter;
	lock: Lock;
	notes: Notes;
}

/** The other processes cannot be asked. Any method may reject with it, unless it says otherwise. */
export class Unreachable extends Error {}

/** For what can do without the other processes. */
export async function orElse<T, Fallback>(
	asking: Promise<T>,
	fallback: Fallback,
): Promise<T | Fallback> {
	return await asking.catch((error: Error) =>
		error instanceof Unreachable ? fallback : Promise.reject(error),
	);
}
