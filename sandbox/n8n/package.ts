import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

import { runCommand } from './command';

export const PACKAGE_NAME = 'n8n-nodes-practice-platform';

/** Builds and packs the checkout into a folder that is emptied first; returns the tarball's path. */
export async function packPackage(folder: string, signal?: AbortSignal): Promise<string> {
	await rm(folder, { recursive: true, force: true });
	await mkdir(folder, { recursive: true });
	const options = { cwd: process.cwd(), signal };
	await runCommand('npm', ['run', 'build'], options);
	await runCommand('npm', ['pack', '--ignore-scripts', '--pack-destination', folder], options);
	return join(folder, ...(await readdir(folder)));
}

/** Where an n8n with this user folder looks for community packages. */
export function communityFolder(userFolder: string): string {
	return join(userFolder, '.n8n', 'nodes');
}

/** Does what n8n's community installer does: unpack, and leave n8n to supply the peer packages. */
export async function installPackage(tarball: string, userFolder: string): Promise<void> {
	const cwd = join(communityFolder(userFolder), 'node_modules', PACKAGE_NAME);
	await rm(cwd, { recursive: true, force: true });
	await mkdir(cwd, { recursive: true });
	await runCommand('tar', ['-xzf', tarball, '--strip-components=1'], { cwd });

	const path = join(cwd, 'package.json');
	const manifest = JSON.parse(await readFile(path, 'utf8')) as Record<string, unknown>;
	delete manifest.devDependencies;
	delete manifest.peerDependencies;
	await writeFile(path, JSON.stringify(manifest));
}
