import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import * as library from 'ioredis';

import { inRedis } from '../../../nodes/shared/coordination/redis';
import { RedisConnection } from '../../../nodes/shared/coordination/redis/connection';
import { freePort, LOOPBACK } from '../../../sandbox/ports';
import { until } from '../../../sandbox/until';

const PASSWORD = 'invented';

/** A Redis of the test file's own, and ways to act as the processes of an n8n that uses it. */
export function useRedis({ isCluster = false } = {}) {
	const folder = mkdtempSync(join(tmpdir(), 'practice-redis-'));
	const connections: RedisConnection[] = [];
	let server: ReturnType<typeof spawn>;
	let port: number;
	let busPort: number;

	const cli = (...args: string[]) =>
		execFileSync('redis-cli', ['-h', LOOPBACK, '-p', String(port), ...args], {
			env: { ...process.env, REDISCLI_AUTH: PASSWORD },
			encoding: 'utf8',
		}).trim();

	async function start() {
		const args = ['--bind', LOOPBACK, '--port', `${port}`, '--save', '', '--requirepass', PASSWORD];
		const cluster = ['--cluster-enabled', 'yes', '--cluster-port', `${busPort}`];
		if (isCluster) args.push(...cluster, '--cluster-announce-ip', LOOPBACK);
		server = spawn('redis-server', args, { cwd: folder });
		let log = '';
		server.stdout.on('data', (text) => (log += text));
		await until('Redis', () => log.includes('Ready to accept'));
		if (!isCluster) return;
		cli('cluster', 'addslotsrange', '0', '16383');
		await until('the cluster', () => cli('cluster', 'info').includes('cluster_state:ok'));
	}

	async function stop() {
		if (server.kill('SIGKILL')) await once(server, 'close');
	}

	beforeAll(async () => {
		[port, busPort] = [await freePort(), await freePort()];
		await start();
	});
	afterEach(() => connections.splice(0).forEach(({ client }) => client.disconnect()));
	afterAll(async () => {
		await stop();
		rmSync(folder, { recursive: true });
	});

	function newProcess(secret = 'encryption key') {
		const settings = {
			host: LOOPBACK,
			port,
			db: 0,
			username: '',
			password: PASSWORD,
			tls: false,
			dualStack: false,
			clusterNodes: isCluster ? `${LOOPBACK}:${port}` : '',
		};
		const connection = new RedisConnection({ library, settings, prefix: 'n8n', secret });
		connections.push(connection);
		return { ...inRedis(connection), die: () => connection.client.disconnect() };
	}

	return { newProcess, cli, start, stop, signal: (name: NodeJS.Signals) => server.kill(name) };
}
