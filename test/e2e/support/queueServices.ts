import type { SpawnOptions } from 'node:child_process';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { freePort, LOOPBACK } from '../../../sandbox/ports';
import { until } from '../../../sandbox/until';

const DEBIAN_POSTGRES = '/usr/lib/postgresql';

/** Starts a server and waits for the line that says it is ready. Returns the way to stop it. */
async function serve(program: string, args: string[], ready: string, options: SpawnOptions = {}) {
	const child = spawn(program, args, options);
	let log = '';
	for (const stream of [child.stdout, child.stderr]) stream?.on('data', (text) => (log += text));
	await once(child, 'spawn');
	const closed = once(child, 'close');
	const stop = async () => {
		child.kill('SIGINT');
		await closed;
	};
	const settled = () => log.includes(ready) || child.exitCode !== null;
	await until(program, settled).catch(stop);
	if (!log.includes(ready)) throw new Error(`${program} did not start:\n${log}`);
	return stop;
}

/** Debian keeps the server's programs off the PATH. */
function postgresProgram(name: string) {
	const version = existsSync(DEBIAN_POSTGRES) && readdirSync(DEBIAN_POSTGRES).sort().at(-1);
	return version ? join(DEBIAN_POSTGRES, version, 'bin', name) : name;
}

/** PostgreSQL refuses to run as root. */
function unprivilegedUser() {
	if (process.getuid?.() !== 0) return undefined;
	const id = (flag: string) => Number(execFileSync('id', [flag, 'nobody']));
	return { uid: id('-u'), gid: id('-g') };
}

export async function startPostgres() {
	const folder = mkdtempSync(join(tmpdir(), 'practice-postgres-'));
	const user = unprivilegedUser();
	if (user) chownSync(folder, user.uid, user.gid);
	const options = { ...user, cwd: folder, env: { PATH: process.env.PATH, LC_ALL: 'C' } };
	const setup = ['-D', folder, '--username=n8n', '--auth=trust', '--encoding=UTF8', '--no-sync'];
	execFileSync(postgresProgram('initdb'), setup, options);

	const port = String(await freePort());
	const args = ['-D', folder, '-h', LOOPBACK, '-p', port, '-k', '', '-F'];
	const stop = await serve(postgresProgram('postgres'), args, 'ready to accept', options);
	return {
		env: {
			DB_TYPE: 'postgresdb',
			DB_POSTGRESDB_HOST: LOOPBACK,
			DB_POSTGRESDB_PORT: port,
			DB_POSTGRESDB_USER: 'n8n',
			DB_POSTGRESDB_DATABASE: 'postgres',
		},
		async stop() {
			await stop();
			rmSync(folder, { recursive: true });
		},
	};
}

/** It saves nothing, so after `stop`, `start` brings it back empty on the same port. */
export async function startRedis() {
	const port = await freePort();
	const args = ['--bind', LOOPBACK, '--port', String(port), '--save', ''];
	const start = () => serve('redis-server', args, 'Ready to accept');
	let stop = await start();
	return {
		address: { host: LOOPBACK, port },
		env: { QUEUE_BULL_REDIS_HOST: LOOPBACK, QUEUE_BULL_REDIS_PORT: String(port) },
		stop: () => stop(),
		async start() {
			stop = await start();
		},
	};
}
