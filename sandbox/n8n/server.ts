import type { ChildProcess } from 'node:child_process';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

import { freePort, LOOPBACK } from '../ports';
import { until } from '../until';
import { lastLines } from './command';
import { CACHE, N8N_PROGRAM, RELEASE } from './release';

export type Env = Record<string, string>;

export interface ServerOptions {
	/** n8n's user folder: its database, files and community packages. */
	folder: string;
	port: number;
	env?: Env;
	role?: keyof typeof READY_LINES;
}

const READY_LINES = { start: 'Editor is now accessible', worker: 'n8n worker is now ready' };
const START_MS = 240_000;
const STOP_MS = 10_000;

/** Nothing else is inherited: a shell's `DB_*` or `N8N_*` may point at somebody's real n8n. */
const INHERITED = ['PATH', 'HOME', 'TMPDIR', 'LANG', 'TZ'];

const PRIVATE_AND_QUIET: Env = {
	N8N_HOST: LOOPBACK,
	N8N_LISTEN_ADDRESS: LOOPBACK,
	N8N_WORKER_SERVER_ADDRESS: LOOPBACK,
	N8N_SECURE_COOKIE: 'false',
	N8N_DIAGNOSTICS_ENABLED: 'false',
	N8N_DYNAMIC_BANNERS_ENABLED: 'false',
	N8N_HIRING_BANNER_ENABLED: 'false',
	N8N_LICENSE_AUTO_RENEW_ENABLED: 'false',
	N8N_PERSONALIZATION_ENABLED: 'false',
	N8N_TEMPLATES_ENABLED: 'false',
	N8N_VERIFIED_PACKAGES_ENABLED: 'false',
	N8N_VERSION_NOTIFICATIONS_ENABLED: 'false',
	N8N_VERSION_NOTIFICATIONS_WHATS_NEW_ENABLED: 'false',
};

/** One n8n process. It can be stopped or killed, and started again on the same port and data. */
export class N8nServer {
	readonly url: string;

	readonly logFile: string;

	private child?: ChildProcess;

	constructor(private readonly options: ServerOptions) {
		this.url = `http://${LOOPBACK}:${options.port}`;
		this.logFile = join(options.folder, `n8n-${options.port}.log`);
	}

	get pid(): number | undefined {
		return this.child?.pid;
	}

	get running(): boolean {
		return this.child?.exitCode === null && this.child.signalCode === null;
	}

	/** Undefined while it runs, and after it was killed. */
	get exitCode(): number | undefined {
		return this.child?.exitCode ?? undefined;
	}

	log(): string {
		return readFileSync(this.logFile, 'utf8');
	}

	/** Resolves once n8n is ready. `env` holds for this start only. */
	async start(env: Env = {}, signal?: AbortSignal): Promise<void> {
		if (this.running) throw new Error('This n8n is already running');
		const { folder, role = 'start' } = this.options;
		const fullEnv = { ...(await this.baseEnv()), ...this.options.env, ...env };

		mkdirSync(folder, { recursive: true });
		const log = openSync(this.logFile, 'a');
		const earlier = this.log().length;
		this.child = spawn(process.execPath, [N8N_PROGRAM, role], {
			cwd: folder,
			env: fullEnv,
			stdio: ['ignore', log, log],
		});
		closeSync(log);

		const settled = (): boolean =>
			signal?.aborted || !this.running || this.log().includes(READY_LINES[role], earlier);
		const inTime = await until('n8n to start', settled, START_MS).catch(() => false);
		if (inTime && this.running && !signal?.aborted) return;
		await this.kill();
		signal?.throwIfAborted();
		throw this.failure('did not start');
	}

	/** Asks n8n to shut down, and kills it if it will not. */
	async stop(patienceMs = STOP_MS): Promise<void> {
		const patience = setTimeout(() => this.child?.kill('SIGKILL'), patienceMs);
		await this.end('SIGTERM');
		clearTimeout(patience);
	}

	/** `kill -9`: n8n gets no chance to save anything. */
	async kill(): Promise<void> {
		await this.end('SIGKILL');
	}

	async exited(): Promise<void> {
		if (this.child && this.running) await once(this.child, 'exit');
	}

	failure(what: string): Error {
		return new Error(`n8n ${RELEASE.version} ${what}. Its log ends:\n${lastLines(this.log())}`);
	}

	private async end(signal: NodeJS.Signals): Promise<void> {
		this.child?.kill(signal);
		await this.exited();
	}

	private async baseEnv(): Promise<NodeJS.ProcessEnv> {
		return {
			...Object.fromEntries(INHERITED.map((name) => [name, process.env[name]])),
			...PRIVATE_AND_QUIET,
			...RELEASE.env,
			N8N_USER_FOLDER: this.options.folder,
			N8N_PORT: String(this.options.port),
			N8N_RUNNERS_BROKER_PORT: String(await freePort()),
			N8N_DEFAULT_BINARY_DATA_MODE: 'filesystem',
			// On a busy machine n8n's ping of its database runs late, and n8n then answers 503 to all.
			DB_PING_INTERVAL_SECONDS: '86400',
			NODE_COMPILE_CACHE: join(CACHE, 'compiled'),
		};
	}
}
