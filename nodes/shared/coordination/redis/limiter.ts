import { randomUUID } from 'node:crypto';

import type { Limiter, Release } from '../coordination';
import { orElse } from '../coordination';
import type { Allowance } from '../rollingWindow';
import { WINDOW_MS } from '../rollingWindow';
import type { RedisConnection } from './connection';
import { LUA_NOW } from './connection';

// The limiter libraries count in fixed windows, which let twice a limit into the API's rolling
// minute. So this is `RollingWindow` as a sorted set: each request, at the time it counts from.

const COUNT = `
	redis.call('ZADD', KEYS[1], now + 1, ARGV[1])
	redis.call('PEXPIRE', KEYS[1], ${WINDOW_MS + 1})`;

const TAKE = `${LUA_NOW}
	local capacity, burst = tonumber(ARGV[2]), tonumber(ARGV[3])
	local step = ${WINDOW_MS} / (capacity - burst + 1)
	redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now - ${WINDOW_MS})
	local used = redis.call('ZREVRANGE', KEYS[1], burst - 1, capacity - 1, 'WITHSCORES')
	local wait = 0
	for steps = 1, #used / 2 do
		wait = math.max(wait, used[2 * steps] + math.floor(steps * step + 0.5) - now)
	end
	if wait > 0 then return wait end
	${COUNT}
	return 0`;

export class RedisLimiter implements Limiter {
	constructor(private readonly redis: RedisConnection) {}

	async take(name: string, { capacity, burst }: Allowance): Promise<Release | number> {
		const { redis } = this;
		const [key, id] = [`limit:${redis.hash(name)}`, randomUUID()];
		const waitMs = await redis.ask(
			async (client) => (await client.eval(TAKE, 1, key, id, capacity, burst)) as number,
		);
		if (waitMs > 0) return waitMs;
		return (wasSent) => {
			const closing = redis.ask(async (client) =>
				wasSent ? await client.eval(LUA_NOW + COUNT, 1, key, id) : await client.zrem(key, id),
			);
			void orElse(closing, undefined);
		};
	}
}
