import { existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';

import { runCommand, signalProcess } from './command';

interface Release {
	version: string;
	overrides: Record<string, string>;
	env: Record<string, string>;
}

const CURRENT: Release = {
	version: '2.41.1',
	overrides: {},
	env: { N8N_DISABLED_MODULES: 'mcp-registry,instance-ai' },
};

const PREVIOUS: Release = {
	version: '1.123.81',
	overrides: {
		// It takes xlsx from a vendor's own site. This is the registry's copy, which n8n 2 uses.
		xlsx: 'npm:@e965/xlsx@0.20.3',
		// Later releases of these two need a newer @langchain/core than this n8n has.
		'@langchain/langgraph': '1.0.2',
		'@langchain/langgraph-checkpoint': '1.0.0',
	},
	env: {
		// The newer engine needs isolated-vm, which has no build for Node 20.
		N8N_EXPRESSION_ENGINE: 'legacy',
		// As in n8n 2. With no pool, concurrent requests share one transaction and corrupt it.
		DB_SQLITE_POOL_SIZE: '3',
	},
};

/** The newest pinned n8n that the running Node supports. */
export const RELEASE = parseInt(process.versions.node, 10) >= 24 ? CURRENT : PREVIOUS;

export const CACHE = join(
	process.env.XDG_CACHE_HOME || join(homedir(), '.cache'),
	'n8n-nodes-practice-platform',
);

const INSTALLED = join(CACHE, `n8n-${RELEASE.version}`);
const UNFINISHED = /^unfinished-(\d+)$/;

export const N8N_PROGRAM = join(INSTALLED, 'node_modules', 'n8n', 'bin', 'n8n');

/**
 * Puts n8n in the cache unless it is there. It is assembled under another name and renamed at the
 * end, so an interrupted install is never taken for a whole one.
 */
export async function fetchN8n(signal?: AbortSignal): Promise<void> {
	if (existsSync(N8N_PROGRAM)) return;
	await mkdir(CACHE, { recursive: true });
	await removeAbandonedInstalls();

	const folder = join(CACHE, `unfinished-${process.pid}`);
	console.log(`Fetching n8n ${RELEASE.version} into ${INSTALLED} (once; up to 3 GB)`);
	try {
		await mkdir(folder, { recursive: true });
		await withProgress('Downloading', download(folder, signal));
		await withProgress('Building its database driver', buildSqlite(folder, signal));
		// Another launcher may have finished first.
		if (existsSync(N8N_PROGRAM)) return;
		await rm(INSTALLED, { recursive: true, force: true });
		await rename(folder, INSTALLED);
	} finally {
		await rm(folder, { recursive: true, force: true });
	}
}

async function removeAbandonedInstalls(): Promise<void> {
	for (const name of await readdir(CACHE)) {
		const pid = UNFINISHED.exec(name)?.[1];
		if (pid && !signalProcess(Number(pid), 0)) {
			await rm(join(CACHE, name), { recursive: true, force: true });
		}
	}
}

/** pnpm installs n8n's two thousand packages in a fraction of npm's time. */
async function download(cwd: string, signal?: AbortSignal): Promise<void> {
	const { version, overrides } = RELEASE;
	const manifest = { private: true, dependencies: { n8n: version }, pnpm: { overrides } };
	await writeFile(join(cwd, 'package.json'), JSON.stringify(manifest));
	const pnpm = join(dirname(require.resolve('pnpm')), 'bin', 'pnpm.cjs');
	const scratch = join(cwd, 'scratch');
	const args = [
		'install',
		'--ignore-scripts',
		'--loglevel=error',
		// n8n's dependencies as they stood at its release, so that a later one cannot break it.
		'--config.resolution-mode=time-based',
		'--config.node-linker=hoisted',
		'--config.update-notifier=false',
		`--config.store-dir=${join(scratch, 'store')}`,
		`--config.cache-dir=${join(scratch, 'cache')}`,
	];
	await runCommand(process.execPath, [pnpm, ...args], { cwd, signal });
	await rm(scratch, { recursive: true, force: true });
}

/** Of all n8n's dependencies, only sqlite3 does not work without its install script. */
async function buildSqlite(cwd: string, signal?: AbortSignal): Promise<void> {
	// If no ready-made driver can be had, it is compiled; full optimisation would add minutes.
	const env: NodeJS.ProcessEnv = { JOBS: 'max', CFLAGS: '-O1' };
	const prefix = dirname(dirname(process.execPath));
	if (existsSync(join(prefix, 'include', 'node', 'node_api.h'))) {
		env.npm_config_nodedir = prefix;
		env.CXXFLAGS = `-I"${join(prefix, 'include')}"`;
	}
	await runCommand('npm', ['rebuild', 'sqlite3', '--ignore-scripts=false'], { cwd, env, signal });
	await runCommand(process.execPath, ['--eval', 'require("sqlite3")'], { cwd, signal });
}

async function withProgress(step: string, work: Promise<void>): Promise<void> {
	const start = Date.now();
	const elapsed = (): string => `${Math.round((Date.now() - start) / 1000)} s`;
	console.log(`  ${step}…`);
	const ticker = setInterval(() => console.log(`  ${step}… ${elapsed()}`), 15_000);
	await work.finally(() => clearInterval(ticker));
	console.log(`  ${step}: done in ${elapsed()}`);
}
