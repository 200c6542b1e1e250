import { LRUCache } from './lruCache.bundle';

export type Recent<Value extends object | string | number> = LRUCache<string, Value>;

/** A map of at most `max` values, each of which leaves memory `ttl` milliseconds after it was set. */
export function recent<Value extends object | string | number>({
	max,
	ttl,
}: {
	max: number;
	ttl?: number;
}): Recent<Value> {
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
