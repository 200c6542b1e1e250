import { sleep } from 'n8n-workflow';

import { readAccount } from '../../../nodes/shared/api/account';
import { Job } from '../../../nodes/shared/api/job';
import type { Limit } from '../../../nodes/shared/api/pacing';
import { actionRetryPolicy } from '../../../nodes/shared/api/retry';
import { inMemory } from '../../../nodes/shared/coordination/memory';
import { useClinic } from '../../support/useClinic';

const REPLY_MS = 100;
const times = <T>(count: number, make: () => T) => Array.from({ length: count }, make);

/** Each worker loads the package for itself, and all share one coordination. */
async function useWorkers(limit: Limit = 'writesPerMinute') {
	const { credentials } = await useClinic({ empty: true });
	const account = readAccount(credentials);
	const shared = inMemory();
	const start = Date.now();
	const sentAt: number[] = [];

	function newWorker(isCutOff = false) {
		let modules;
		jest.isolateModules(() => {
			jest.doMock('n8n-workflow', () => ({ sleep }));
			modules = {
				...jest.requireActual('../../../nodes/shared/api/projectLimits'),
				...jest.requireActual('../../../nodes/shared/coordination/coordination'),
			};
		});
		const fail = () => Promise.reject(new modules.Unreachable());
		const coordination = isCutOff ? { limiter: { take: fail }, notes: { read: fail } } : shared;
		async function send(retryPolicy) {
			const wanted = { limit, pace: account.pace, share: 1, deadline: Infinity };
			const release = await modules.takeSlots({ account, coordination, retryPolicy }, wanted);
			sentAt.push(Date.now() - start);
			await sleep(REPLY_MS);
			release(true);
		}
		return {
			send,
			keepRoom: (room) => modules.keepRoom({ account, coordination }, limit, room),
			/** Says how long the job took. */
			async run(requests: number) {
				const began = Date.now();
				const policy = actionRetryPolicy(undefined, undefined, new Job(`${requests}`, requests));
				for (let sent = 0; sent < requests; sent++) await send(policy);
				return Date.now() - began;
			},
		};
	}
	const busiestMinute = () =>
		Math.max(
			...sentAt.map((at) => sentAt.filter((each) => each >= at && each < at + 60_000).length),
		);
	return { newWorker, busiestMinute };
}

it.each([
	[2, 90],
	[3, 60],
	[6, 30],
])('gives %i workers the 60 writes a minute of their project, and no more', async (count, each) => {
	const { newWorker, busiestMinute } = await useWorkers();

	const durations = await Promise.all(times(count, () => newWorker()).map(({ run }) => run(each)));

	expect(busiestMinute()).toBe(60);
	expect(Math.max(...durations)).toBeLessThan(1.05 * 180_000);
});

it('gives three workers 240 requests a minute', async () => {
	const { newWorker, busiestMinute } = await useWorkers('requestsPerMinute');

	await Promise.all(times(3, () => newWorker()).map(({ run }) => run(100)));

	expect(busiestMinute()).toBe(240);
});

it('serves a live caller within 5 s beside three jobs, on whichever worker', async () => {
	const { newWorker, busiestMinute } = await useWorkers();
	const workers = times(4, () => newWorker());
	const jobs = workers.slice(0, 3).map(({ run }) => run(55));

	const waits = await Promise.all(
		[2, 25, 47, 59, 61, 66, 90, 119, 123].map(async (second, index) => {
			await sleep(second * 1000);
			return await workers[index % 4].run(1);
		}),
	);
	await Promise.all(jobs);

	expect(Math.max(...waits)).toBeLessThan(5000);
	expect(busiestMinute()).toBe(60);
});

it("keeps room for the main process's poll, which cannot wait", async () => {
	const { newWorker } = await useWorkers('requestsPerMinute');
	const [main, ...workers] = times(4, () => newWorker());
	await main.keepRoom({ owner: 'feed', requests: 5, ms: 300_000 });
	const jobs = workers.map(({ run }) => run(100));
	await sleep(61_000);

	const poll = times(5, () => main.send({ jumpsQueue: true, waitsForLimits: false }));

	await expect(Promise.all(poll)).resolves.toHaveLength(5);
	await Promise.all(jobs);
});

it('keeps to its own 30 writes a minute when the others are out of reach', async () => {
	const { newWorker, busiestMinute } = await useWorkers();

	expect(await newWorker(true).run(45)).toBeLessThan(63_000);
	expect(busiestMinute()).toBe(30);
});
