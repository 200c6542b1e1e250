import { setTimeout as sleep } from 'node:timers/promises';

import { Unreachable } from '../../../nodes/shared/coordination/coordination';
import { until } from '../../../sandbox/until';
import { useRedis } from './redisServer';

const redis = useRedis();
const ONE = { capacity: 1, burst: 1 };

beforeEach(() => redis.cli('flushall'));

it('keeps nothing readable, and nothing for good', async () => {
	const { limiter, lock, notes } = redis.newProcess();
	await limiter.take('Morgan', ONE);
	const lease = await lock.acquire(['Morgan']);
	await notes.put('Morgan', { key: 'Morgan', text: 'Morgan' }, 5000);

	const keys = redis.cli('keys', '*').split('\n');
	const READERS = { string: ['get'], hash: ['hgetall'], zset: ['zrange', '0', '-1'] };
	const values = keys.map((key) => {
		const [command, ...range] = READERS[redis.cli('type', key)];
		return redis.cli(command, key, ...range);
	});

	expect(keys).toHaveLength(4);
	for (const key of keys) {
		expect(key).toMatch(/^n8n:practice-platform:/);
		expect(Number(redis.cli('pttl', key))).toBeGreaterThan(0);
	}
	const decoded = values
		.join('\n')
		.split('\n')
		.map((text) => Buffer.from(text, 'base64url'));
	expect([keys, values, decoded].join()).not.toContain('Morgan');
	expect(await redis.newProcess("another n8n's key").notes.read('Morgan')).toEqual([]);
	await lease.release();
});

it("frees a dead holder's lock within 30 s, and keeps a living one's for longer", async () => {
	const [dead, living, waiter] = [redis.newProcess(), redis.newProcess(), redis.newProcess()];
	const kept = await living.lock.acquire(['kept']);
	const left = await dead.lock.acquire(['left']);
	dead.die();

	const taken = await waiter.lock.acquire(['left'], AbortSignal.timeout(30_000));

	await expect(waiter.lock.acquire(['kept'], AbortSignal.timeout(1000))).rejects.toBeDefined();
	expect(await kept.isHeld()).toBe(true);
	await Promise.all([kept, left, taken].map((lease) => lease.release()));
});

it('sits out a restart, delivers its notes afterwards, and knows that its lease is lost', async () => {
	const { limiter, lock, notes } = redis.newProcess();
	const before = await lock.acquire(['before']);
	await redis.stop();

	const waiting = lock.acquire(['during']);
	await notes.put('topic', { key: 'during', text: '' }, 60_000);
	await expect(limiter.take('limit', ONE)).rejects.toBeInstanceOf(Unreachable);
	await sleep(1000);
	await redis.start();

	const during = await waiting;
	expect([await before.isHeld(), await during.isHeld()]).toEqual([false, true]);
	await until('the note', async () => (await notes.read('topic')).length === 1);
	await Promise.all([before.release(), during.release()]);
});

it('keeps a waiter out while the holder lives, though Redis has lost the lock', async () => {
	const [holder, waiter] = [redis.newProcess(), redis.newProcess()];
	const held = await holder.lock.acquire(['diary']);
	let isIn = false;
	const waiting = waiter.lock.acquire(['diary']).finally(() => (isIn = true));
	await sleep(200);
	const before = Date.now();

	await redis.stop();
	await redis.start();
	await sleep(6000);

	expect([isIn, await held.isHeld()]).toEqual([false, false]);
	expect(waiter.notes.completeSince()).toBeGreaterThanOrEqual(before);
	await held.release();
	await (await waiting).release();
});

it('frees a lock soon that was given back while the connection was cut', async () => {
	const [holder, waiter] = [redis.newProcess(), redis.newProcess()];
	const held = await holder.lock.acquire(['diary']);
	redis.cli('client', 'kill', 'type', 'normal');
	await held.release();

	const taken = await waiter.lock.acquire(['diary'], AbortSignal.timeout(12_000));

	expect(await taken.isHeld()).toBe(true);
	await taken.release();
});

it('gives up on a silent Redis after 30 s, and does not wait again for each row', async () => {
	const { limiter, lock } = redis.newProcess();
	await limiter.take('limit', ONE);
	redis.signal('SIGSTOP');
	const secondsToFail = async (asking: Promise<unknown>) => {
		const start = Date.now();
		await expect(asking).rejects.toBeInstanceOf(Unreachable);
		return (Date.now() - start) / 1000;
	};

	const first = await secondsToFail(lock.acquire(['first']));
	const second = await secondsToFail(lock.acquire(['second']));
	const count = await secondsToFail(limiter.take('limit', ONE));
	redis.signal('SIGCONT');

	expect(first).toBeGreaterThanOrEqual(30);
	expect(second).toBeLessThan(10);
	expect(count).toBeLessThan(1.5);
});
