import { randomUUID } from 'node:crypto';

import { installPackage } from '../../../sandbox/n8n/package';
import type { Env } from '../../../sandbox/n8n/server';
import { N8nServer } from '../../../sandbox/n8n/server';
import { freePort } from '../../../sandbox/ports';
import { scratchFolder, startOwnN8n, tarball } from './instances';
import { isN8n2 } from './n8n';
import { StartingGate } from './queueGate';
import { startPostgres, startRedis } from './queueServices';

export const WORKERS = [0, 1, 2];

async function newWorker(env: Env) {
	const folder = await scratchFolder();
	await installPackage(tarball(), folder);
	return new N8nServer({ role: 'worker', folder, port: await freePort(), env });
}

/** Main, three workers, PostgreSQL and Redis, all on loopback. The caller must `stop` them. */
export async function startQueueMode(settings: Env = {}) {
	const cleanUps: Array<() => Promise<unknown>> = [];
	async function stop() {
		while (cleanUps.length > 0) await cleanUps.pop()();
	}

	try {
		const postgres = await startPostgres();
		cleanUps.push(postgres.stop);
		const redis = await startRedis();
		cleanUps.push(redis.stop);
		const env = {
			EXECUTIONS_MODE: 'queue',
			N8N_ENCRYPTION_KEY: randomUUID(),
			N8N_DEFAULT_BINARY_DATA_MODE: isN8n2 ? 'database' : 'default',
			...postgres.env,
			...redis.env,
			...settings,
		};
		// Main goes first, since it sets up the database.
		const main = await startOwnN8n({ env });
		cleanUps.push(() => main.server.kill());

		const workers = await Promise.all(WORKERS.map(() => newWorker(env)));
		cleanUps.push(() => Promise.all(workers.map((worker) => worker.kill())));
		await Promise.all(workers.map((worker) => worker.start()));

		/** Which worker ran the execution, by their logs, or -1. */
		const workerOf = (id: string) =>
			workers.findIndex((worker) => worker.log().includes(`Worker started execution ${id} `));
		const gate = new StartingGate(main, workerOf);
		cleanUps.push(() => gate.server.stop());
		await gate.server.start();

		return { main, workers, redis, workerOf, publish: gate.publish.bind(gate), stop };
	} catch (error) {
		await stop();
		throw error;
	}
}

export type QueueMode = Awaited<ReturnType<typeof startQueueMode>>;
