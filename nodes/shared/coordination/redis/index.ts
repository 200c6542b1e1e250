import type { Coordination } from '../coordination';
import type { RedisConnection } from './connection';
import { RedisLimiter } from './limiter';
import { RedisLock } from './lock';
import { RedisNotes } from './notes';

/** For an n8n of several processes. Every name is hashed, every note sealed, and every key expires. */
export function inRedis(redis: RedisConnection): Coordination {
	return {
		limiter: new RedisLimiter(redis),
		lock: new RedisLock(redis),
		notes: new RedisNotes(redis),
	};
}
