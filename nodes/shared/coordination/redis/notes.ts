import type { Note, Notes } from '../coordination';
import { MAX_NOTES_PER_TOPIC } from '../coordination';
import type { Client, RedisConnection } from './connection';
import { LUA_NOW } from './connection';

// A topic is two keys: its sealed notes, and when each runs out.

const FORGET_OLD = `${LUA_NOW}
	local ended = redis.call('ZCOUNT', KEYS[2], '-inf', now)
	local over = math.max(ended, redis.call('ZCARD', KEYS[2]) - ${MAX_NOTES_PER_TOPIC})
	for _ = 1, over do redis.call('HDEL', KEYS[1], redis.call('ZPOPMIN', KEYS[2])[1]) end`;

const PUT = `${LUA_NOW}
	redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
	redis.call('ZADD', KEYS[2], now + ARGV[3], ARGV[1])
	local last = redis.call('ZRANGE', KEYS[2], -1, -1, 'WITHSCORES')[2]
	for _, key in ipairs(KEYS) do redis.call('PEXPIREAT', key, last) end
	${FORGET_OLD}`;

const READ = `${FORGET_OLD}
	return redis.call('HVALS', KEYS[1])`;

/** How long a note that met an outage goes on trying to arrive. */
const LATEST_MS = 60 * 60_000;

export class RedisNotes implements Notes {
	constructor(private readonly redis: RedisConnection) {}

	async put(topic: string, note: Omit<Note, 'at'>, keepMs: number): Promise<void> {
		const { redis } = this;
		const field = redis.hash(`${topic} ${note.key}`);
		const sealed = redis.vault.seal(JSON.stringify({ ...note, at: Date.now() }));
		const put = async (client: Client): Promise<unknown> =>
			await client.eval(PUT, 2, ...this.keysOf(topic), field, sealed, Math.ceil(keepMs));
		await redis.deliver(put, Math.min(keepMs, LATEST_MS));
	}

	async read(topic: string): Promise<Note[]> {
		const { redis } = this;
		const sealed = await redis.ask(
			async (client) => (await client.eval(READ, 2, ...this.keysOf(topic))) as string[],
		);
		return sealed
			.flatMap((each) => redis.vault.open(each) ?? [])
			.map((text) => JSON.parse(text) as Note)
			.sort((a, b) => a.at - b.at);
	}

	completeSince(): number {
		return this.redis.cutOffAt;
	}

	/** The braces keep both on one node of a cluster. */
	private keysOf(topic: string): [string, string] {
		const tag = `{${this.redis.hash(topic)}}`;
		return [`notes:${tag}`, `expiries:${tag}`];
	}
}
