import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';

import { signIn } from '../../../sandbox/n8n/editor';
import { installPackage } from '../../../sandbox/n8n/package';
import type { Env } from '../../../sandbox/n8n/server';
import { N8nServer } from '../../../sandbox/n8n/server';
import { freePort } from '../../../sandbox/ports';
import { N8n } from './n8n';

export type OwnN8n = N8n & { server: N8nServer };

function fromSetup(name: string) {
	const value = process.env[name];
	if (!value) throw new Error('Run this file with "npm run test:e2e"');
	return value;
}

export const tarball = () => fromSetup('E2E_TARBALL');

/** An empty folder outside the checkout, removed when the run ends. */
export const scratchFolder = () => mkdtemp(join(fromSetup('E2E_FOLDER'), 'scratch-'));

/** The n8n that all files share. Leave its process alone, and deactivate what you activate. */
export function sharedN8n() {
	return new N8n(JSON.parse(fromSetup('E2E_SHARED_N8N')));
}

export function shareN8n(n8n: N8n) {
	process.env.E2E_SHARED_N8N = JSON.stringify(n8n.handle);
}

/**
 * An n8n for one file, which must stop it. After `server.kill()` or `server.stop()`,
 * `server.start(env)` brings it back with the same address, data and session.
 */
export async function startOwnN8n({
	env = {} as Env,
	// Preparing the editor's pages is a quarter of the time that n8n takes to start.
	withEditor = false,
	install = (userFolder: string) => installPackage(tarball(), userFolder),
} = {}): Promise<OwnN8n> {
	const folder = await scratchFolder();
	const filesFolder = await scratchFolder();
	await install(folder);
	const server = new N8nServer({
		folder,
		port: await freePort(),
		env: { N8N_RESTRICT_FILE_ACCESS_TO: filesFolder, N8N_DISABLE_UI: String(!withEditor), ...env },
	});
	await server.start();
	try {
		const { url, logFile } = server;
		const handle = {
			url,
			cookie: await signIn(url),
			logFile,
			folder,
			filesFolder,
			get pid() {
				return server.pid;
			},
		};
		return Object.assign(new N8n(handle), { server });
	} catch (error) {
		await server.kill();
		throw server.failure(`could not be signed in to (${error})`);
	}
}
