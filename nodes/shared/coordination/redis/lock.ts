import { randomUUID } from 'node:crypto';
import { sleep } from 'n8n-workflow';

import type { Lease, Lock } from '../coordination';
import { orElse } from '../coordination';
import { MemoryLock } from '../memory';
import type { RedisConnection } from './connection';
import { PATIENCE_MS } from './connection';
import type * as Library from './semaphore.bundle';

/** How long a holder that was killed keeps its names. */
const LEASE_MS = 20_000;
const RENEW_MS = 5000;
/** A place in line is only for fairness, so it may run out while its owner lives. */
const PLACE_MS = 3000;
const POLL_MS = 20;

/** One key, for one owner. */
class Key {
	private readonly identifier = randomUUID();

	constructor(
		private readonly redis: RedisConnection,
		private readonly key: string,
		private readonly lifetimeMs: number,
	) {}

	async take(signal?: AbortSignal): Promise<void> {
		const tryOnce = async (): Promise<boolean> => await this.mutex().tryAcquire();
		while (!(await this.redis.insist(tryOnce, PATIENCE_MS, signal))) await sleep(POLL_MS);
	}

	async renew(): Promise<boolean> {
		return await this.redis.insist(async () => await this.mutex('own').tryAcquire(), PATIENCE_MS);
	}

	async giveBack(): Promise<void> {
		const release = async (): Promise<void> => await this.mutex('own').release();
		await orElse(this.redis.insist(release, 0), undefined);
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
		await place.take(signal);
		await key.take(signal).finally(async () => await place.giveBack());
		this.keys.push(key);
	}

	async isHeld(): Promise<boolean> {
		return (await Promise.all(this.keys.map(async (key) => await key.renew()))).every(Boolean);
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
