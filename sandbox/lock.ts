import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

import { signalProcess } from './n8n/command';

/** Keeps a second launcher away from a data folder that is in use. Returns the way to let go. */
export async function lockFolder(folder: string): Promise<() => Promise<void>> {
	const path = join(folder, 'launcher.pid');
	const unlock = (): Promise<void> => rm(path, { force: true });
	const holder = Number(await readFile(path, 'utf8').catch(() => ''));
	if (holder > 0 && signalProcess(holder, 0)) {
		throw new Error(
			`The sandbox is already running (process ${holder}). Stop it with Ctrl-C, or set SANDBOX_DATA to another folder. If it is not running, delete ${path}.`,
		);
	}
	await unlock();
	await mkdir(folder, { recursive: true });
	await writeFile(path, String(process.pid), { flag: 'wx' });
	return unlock;
}
