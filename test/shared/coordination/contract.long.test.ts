import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';

import type { Coordination, Release } from '../../../nodes/shared/coordination/coordination';
import { MAX_NOTES_PER_TOPIC } from '../../../nodes/shared/coordination/coordination';
import { inMemory } from '../../../nodes/shared/coordination/memory';
import { useRedis } from './redisServer';

function useMemory() {
	const shared = inMemory();
	return { newProcess: () => shared };
}

describe.each([
	['in memory', useMemory],
	['in Redis', useRedis],
	['in a Redis cluster', () => useRedis({ isCluster: true })],
])('coordination %s', (_, use) => {
	const { newProcess } = use();
	let one: Coordination;
	let other: Coordination;
	let name: string;
	beforeEach(() => {
		[one, other, name] = [newProcess(), newProcess(), randomUUID()];
	});

	describe('the limiter', () => {
		const three = { capacity: 3, burst: 3 };

		it('lets no more through than fit, of all that ask at once', async () => {
			const asked = [one, other, one, other, one].map(({ limiter }) => limiter.take(name, three));

			const waits = (await Promise.all(asked)).filter((each) => typeof each === 'number');

			expect(waits).toHaveLength(2);
			for (const ms of waits) expect(Math.abs(ms - 58_000)).toBeLessThan(2100);
			expect(await one.limiter.take(`${name} other`, three)).toBeInstanceOf(Function);
		});

		it('gives what is beyond the burst in steps', async () => {
			const stepped = { capacity: 1202, burst: 3 };
			const start = Date.now();
			for (let taken = 0; taken < 13;) {
				const slot = await [one, other][taken % 2].limiter.take(name, stepped);
				if (typeof slot === 'number') {
					expect([taken >= 3, slot <= 51]).toEqual([true, true]);
					await sleep(slot);
				} else {
					slot(true);
					taken++;
				}
			}

			expect(Date.now() - start).toBeGreaterThanOrEqual(10 * 50);
		});

		it('frees the slot of a request that was not sent, and counts one that was from its reply', async () => {
			const only = { capacity: 1, burst: 1 };
			((await one.limiter.take(name, only)) as Release)(false);
			const release = (await one.limiter.take(name, only)) as Release;
			await sleep(300);
			const repliedAt = Date.now();
			release(true);

			const waitMs = (await one.limiter.take(name, only)) as number;

			expect(Date.now() + waitMs).toBeGreaterThanOrEqual(repliedAt + 60_000);
		});
	});

	describe('the lock', () => {
		it('has one holder for a name, in whatever order callers list theirs', async () => {
			const [a, b] = [`${name} a`, `${name} b`];
			let count = 0;
			const lists = [
				[a, b],
				[b, a, b],
			];

			await Promise.all(
				Array.from({ length: 12 }, async (_, index) => {
					const lease = await [one, other][index % 2].lock.acquire(lists[index % 2]);
					const seen = count;
					await sleep(5);
					expect(await lease.isHeld()).toBe(true);
					count = seen + 1;
					await lease.release();
				}),
			);

			expect(count).toBe(12);
		});

		it('lets callers with other names pass, and leaves nothing held by one that gave up', async () => {
			const first = await one.lock.acquire([`${name} b`]);
			const givenUp = other.lock.acquire([`${name} a`, `${name} b`], AbortSignal.timeout(100));
			await (await other.lock.acquire([`${name} c`])).release();

			await expect(givenUp).rejects.toMatchObject({ name: 'TimeoutError' });
			await first.release();

			const both = await one.lock.acquire([`${name} a`, `${name} b`], AbortSignal.timeout(2500));
			expect(await both.isHeld()).toBe(true);
			await both.release();
		});

		it('goes to whoever waits before it goes back to a job that asks again at once', async () => {
			const order: string[] = [];
			const hold = async ({ lock }: Coordination, who: string, ms: number) => {
				const lease = await lock.acquire([name]);
				order.push(who);
				await sleep(ms);
				await lease.release();
			};
			const job = hold(one, 'job', 1000).then(() => hold(one, 'job', 0));
			while (order.length === 0) await sleep(5);

			await Promise.all([job, hold(other, 'caller', 0)]);

			expect(order).toEqual(['job', 'caller', 'job']);
		});
	});

	describe('the notes', () => {
		it('give the latest for each key, oldest first, until each runs out', async () => {
			const before = Date.now();
			for (const [key, text, ms] of [
				['a', 'replaced', 60_000],
				['brief', '', 20],
				['b', 'Siân "Ó" 🙂', 60_000],
				['a', 'latest', 60_000],
			] as const) {
				await one.notes.put(name, { key, text }, ms);
				await sleep(25);
			}

			const notes = await other.notes.read(name);

			expect(notes).toMatchObject([
				{ key: 'b', text: 'Siân "Ó" 🙂' },
				{ key: 'a', text: 'latest' },
			]);
			expect(notes[0].at).toBeGreaterThan(before);
			expect(await other.notes.read(`${name} other`)).toEqual([]);
		});

		it('forget the oldest of too many', async () => {
			await one.notes.put(name, { key: 'oldest', text: '' }, 60_000);
			await sleep(5);
			for (let key = 0; key < MAX_NOTES_PER_TOPIC; key++) {
				await one.notes.put(name, { key: String(key), text: '' }, 60_000);
			}

			const keys = (await other.notes.read(name)).map(({ key }) => key);

			expect(keys).toHaveLength(MAX_NOTES_PER_TOPIC);
			expect(keys).not.toContain('oldest');
		});
	});
});
