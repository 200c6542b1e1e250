import type * as Library from './lruCache.bundle';

interface Limits {
	max: number;
	ttl?: number;
}

export interface Recent<Value> {
	get(key: string): Value | undefined;
	has(key: string): boolean;
	set(key: string, value: Value): void;
	delete(key: string): void;
}

function newCache<Value extends object | string>({
	max,
	ttl,
}: Limits): Library.LRUCache<string, Value> {
	const { LRUCache } = require('./lruCache.bundle') as typeof Library;
	return new LRUCache<string, Value>({
		// The library's own `max` would take all the room at once.
		maxSize: max,
		sizeCalculation: () => 1,
		ttl,
		ttlAutopurge: ttl !== undefined,
		ttlResolution: 0,
		perf: { now: () => Date.now() },
	});
}

/** A map of at most `max` values, each of which leaves memory `ttl` milliseconds after it was set. */
export function recent<Value extends object | string>(limits: Limits): Recent<Value> {
	// Made at first use, since n8n loads every node at start-up whether or not it runs.
	let cache: Library.LRUCache<string, Value> | undefined;
	return {
		get: (key) => cache?.get(key),
		has: (key) => cache?.has(key) ?? false,
		set: (key, value) => void (cache ??= newCache(limits)).set(key, value),
		delete: (key) => void cache?.delete(key),
	};
}
