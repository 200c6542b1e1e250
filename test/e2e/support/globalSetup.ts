import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { packPackage } from '../../../sandbox/n8n/package';
import { fetchN8n, RELEASE } from '../../../sandbox/n8n/release';
import { shareN8n, startOwnN8n } from './instances';

export default async function globalSetup() {
	console.log(`\nPacking the package and starting n8n ${RELEASE.version}`);
	await fetchN8n();
	const folder = await mkdtemp(join(tmpdir(), 'practice-e2e-'));
	const removeFolder = () => rm(folder, { recursive: true, force: true, maxRetries: 3 });
	try {
		process.env.E2E_FOLDER = folder;
		process.env.E2E_TARBALL = await packPackage(join(folder, 'pack'));
		const n8n = await startOwnN8n({ withEditor: true });
		shareN8n(n8n);
		globalThis.endE2e = async () => {
			const { server } = n8n;
			if (!server.running) console.error(server.failure('stopped during the tests').message);
			await server.stop();
			await removeFolder();
		};
	} catch (error) {
		await removeFolder();
		throw error;
	}
}

declare global {
	var endE2e: () => Promise<void>;
}
