import { randomUUID } from 'node:crypto';
import { sleep } from 'n8n-workflow';

import type { Lease, Lock } from '../coordination';
import { orElse } from '../coordination';
import { MemoryLock } from '../memory';
import type { Client, RedisConnection } from './connection';
import { PATIENCE_MS } from './connection';
import type * as Library from './semaphore.bundle';

/** How long a holder that was killed keeps its names. */
const LEASE_MS = 20_000;
const RENEW_MS = 1000;
/** After a break in the connection, holders get this long to put back the keys that Redis has lost. */
const RECOVERY_MS = 3000;
/** A place in line is only for fairness, so it may run out while its owner lives. */
const PLACE_MS = 3000;
const POLL_MS = 20;

/** One key, for one owner. */
class Key {
	/** Someone else may have had it since it was taken. */
	wasLost = false;
	private readonly identifier = randomUUID();
	private isGivenBack = false;

	constructor(
		private readonly redis: RedisConnection,
		private readonly key: string,
		private readonly lifetimeMs: number,
	) {}

	async take(signal?: AbortSignal): Promise<void> {
		const tryOnce = async (client: Client): Promise<boolean> => {
			if (Date.now() - this.redis.cutOffAt < RECOVERY_MS)
				return await client.ping().then(() => false);
			// A try whose answer was lost may have got it.
			return (await this.mutex().tryAcquire()) || (await this.mutex('own').tryAcquire());
		};
		while (!(await this.redis.insist(tryOnce, PATIENCE_MS, signal))) await sleep(POLL_MS);
	}

	/** A key that has gone is put back, since its holder's write may still be on its way. */
	async renew(): Promise<void> {
		await this.redis.insist(async () => {
			if (await this.mutex('own').tryAcquire()) return;
			this.wasLost = true;
			if (!this.isGivenBack) await this.mutex().tryAcquire();
		}, PATIENCE_MS);
	}

	async giveBack(): Promise<void> {
		this.isGivenBack = true;
		await this.redis.deliver(async () => await this.mutex('own').release(), this.lifetimeMs);
	}

	/** The library's own renewal would reject unhandled in an outage, which ends the process. */
	private mutex(holder?: 'own'): Library.Mutex {
		const { Mutex } = require('./semaphore.bundle') as typeof Library;
		return new Mutex(this.redis.client, this.key, {
			identifier: this.identifier,
			acquiredExternally: holder && true,
			lockTimeout: this.lifetimeMs,
			refreshInterval: 0,
			acquireAttemptsLimit: 1,
			retryInterval: 0,
		});
	}
}

class RedisLease implements Lease {
	private readonly keys: Key[] = [];
	private isReleased = false;

	constructor(
		private readonly redis: RedisConnection,
		private readonly inProcess: Lease,
	) {
		void this.keepAlive();
	}

	async add(name: string, signal?: AbortSignal): Promise<void> {
		const hash = this.redis.hash(name);
		const key = new Key(this.redis, hash, LEASE_MS);
		// Whoever waits holds the next place, so a bulk job cannot take the name straight back.
		const place = new Key(this.redis, `next:${hash}`, PLACE_MS);
		const take = async (): Promise<void> => {
			await place.take(signal);
			await key.take(signal);
		};
		await take()
			.catch((error: Error) => {
				void key.giveBack();
				throw error;
			})
			.finally(() => void place.giveBack());
		this.keys.push(key);
	}

	async isHeld(): Promise<boolean> {
		await Promise.all(this.keys.map(async (key) => await key.renew()));
		return !this.keys.some(({ wasLost }) => wasLost);
	}

	async release(): Promise<void> {
		this.isReleased = true;
		await Promise.all(this.keys.splice(0).map(async (key) => await key.giveBack()));
		await this.inProcess.release();
	}

	private async keepAlive(): Promise<void> {
		while (!this.isReleased) {
			await sleep(RENEW_MS);
			await orElse(this.isHeld(), false);
		}
	}
}

export class RedisLock implements Lock {
	/** Keeps this process's callers in order, and all but the first of them away from Redis. */
	private readonly inProcess = new MemoryLock();

	constructor(private readonly redis: RedisConnection) {}

	async acquire(names: string[], signal?: AbortSignal): Promise<Lease> {
		const lease = new RedisLease(this.redis, await this.inProcess.acquire(names, signal));
		// Everyone takes names in one order, so no two wait for each other.
		for (const name of new Set(names.toSorted())) {
			await lease.add(name, signal).catch(async (error: Error) => {
				await lease.release();
				throw error;
			});
		}
		return lease;
	}
}
