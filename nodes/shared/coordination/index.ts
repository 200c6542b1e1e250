import type { Coordination } from './coordination';
import { Unreachable } from './coordination';
import { hostRedis, isQueueMode } from './host';
import { inMemory } from './memory';
import { inRedis } from './redis';
import { RedisConnection } from './redis/connection';

let chosen: Coordination | undefined;

function choose(): Coordination {
	if (!isQueueMode()) return inMemory();
	const redis = hostRedis();
	if (redis) return inRedis(new RedisConnection(redis));
	// A lock in one worker's memory would only seem to guard.
	const unknown = new Unreachable('this version of n8n does not show how to reach it');
	return { ...inMemory(), lock: { acquire: async () => await Promise.reject(unknown) } };
}

/** In n8n's own Redis in queue mode, and else in memory. */
export function hostCoordination(): Coordination {
	return (chosen ??= choose());
}
