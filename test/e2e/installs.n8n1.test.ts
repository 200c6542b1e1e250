import { cp, mkdir, readdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';

import manifest from '../../package.json';
import { startClinic } from '../../sandbox/clinic';
import { exampleWorkflow } from '../../sandbox/example';
import { runCommand } from '../../sandbox/n8n/command';
import { withCredentials } from '../../sandbox/n8n/furnish';
import { communityFolder, installPackage, PACKAGE_NAME } from '../../sandbox/n8n/package';
import type { N8n } from './support';
import { scratchFolder, sharedN8n, startOwnN8n, tarball } from './support';
import { expectExampleDone } from './support/example';
import { startRegistry } from './support/registry';

/** `npm run` hands this checkout's settings down, where a user's shell would not have them. */
const env = { npm_config_ignore_scripts: undefined, npm_config_prefer_offline: 'true' };

/** The source as a fresh clone has it: nothing installed, nothing built. */
async function copyOfSource() {
	const folder = await scratchFolder();
	const generated = ['.git', '.build', 'dist', 'node_modules'];
	for (const name of await readdir('.')) {
		if (!generated.includes(name)) await cp(name, join(folder, name), { recursive: true });
	}
	return folder;
}

async function expectMainJobDone(n8n: N8n) {
	const clinic = await startClinic();
	try {
		const credential = await n8n.createCredential(clinic.credentials);
		const run = await n8n.run(withCredentials(exampleWorkflow, { clinic: credential }));
		const { booking, task } = expectExampleDone(run);
		expect(clinic.data.bookings.all()).toContainEqual(expect.objectContaining({ id: booking.id }));
		expect(clinic.data.tasks.all()).toContainEqual(expect.objectContaining({ id: task.id }));
	} finally {
		await clinic.close();
	}
}

async function expectWorksWhenInstalledBy(install: (userFolder: string) => Promise<void>) {
	const n8n = await startOwnN8n({ install });
	await expectMainJobDone(n8n).finally(() => n8n.server.stop());
}

describe('the tarball', () => {
	it('holds only what n8n needs', async () => {
		const listing = await runCommand('tar', ['-tzf', tarball()], { cwd: '.' });
		const paths = listing.trim().replaceAll('package/', '').split('\n');

		const { credentials, nodes } = manifest.n8n;
		const codexFiles = nodes.map((path) => `${path}on`);
		expect(paths).toEqual(expect.arrayContaining([...credentials, ...nodes, ...codexFiles]));
		const needed =
			/^(package\.json|README\.md|LICENSE|dist\/(THIRD_PARTY_LICENSES\.txt|icons\/.+\.svg|(nodes|credentials)\/.+(\.js|\.node\.json|\/needs\.json)|nodes\/\w+\/__schema__\/.+\.json))$/;
		expect(paths.filter((path) => !needed.test(path))).toEqual([]);
	});

	it('holds each bundled library with its license, and loads none until it is needed', async () => {
		const userFolder = await scratchFolder();
		await installPackage(tarball(), userFolder);
		const cwd = join(communityFolder(userFolder), 'node_modules', PACKAGE_NAME);
		const script = `
			const { credentials, nodes } = require('./package.json').n8n;
			for (const path of [...credentials, ...nodes]) require('./' + path);
			const libraries = () => Object.keys(require.cache).filter((path) => /\\.bundle\\.js$|libphonenumber|xlsx/.test(path)).length;
			const { parseE164 } = require('./dist/nodes/shared/values/phones');
			console.log(libraries(), parseE164('06 39 98 12 34', 'FR'), libraries());
		`;

		const output = await runCommand('node', ['-e', script], {
			cwd,
			env: { NODE_PATH: resolve('node_modules') },
		});

		expect(output.trim()).toBe('0 +33639981234 1');
		const licenses = await readFile(join(cwd, 'dist/THIRD_PARTY_LICENSES.txt'), 'utf8');
		expect(licenses).toMatch(/libphonenumber-js [^]+MIT License[^]+Apache License/);
		expect(licenses).toMatch(/damerau-levenshtein [\d.]+ =+\s+BSD 2-Clause License/);
		expect(licenses).toMatch(/@e965\/xlsx [\d.]+ =+\s+Apache License/);
	});

	it('books a visit and creates a task', () => expectMainJobDone(sharedN8n()));
});

it('builds itself on a plain install from a git URL, and brings no other package', async () => {
	const repository = await copyOfSource();
	const git = (...args: string[]) => runCommand('git', args, { cwd: repository });
	await git('init');
	await git('add', '.');
	await git('-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Copy');

	await expectWorksWhenInstalledBy(async (userFolder) => {
		const cwd = communityFolder(userFolder);
		await mkdir(cwd, { recursive: true });
		await writeFile(join(cwd, 'package.json'), '{}');
		await runCommand('npm', ['install', `git+file://${repository}`], { cwd, env });

		const installed = await readdir(join(cwd, 'node_modules'));
		expect(installed.filter((name) => !name.startsWith('.'))).toEqual([PACKAGE_NAME]);
	});
}, 600_000);

// Settings → Community Nodes itself takes another registry only with a paid licence, so this
// follows the installer's steps: `npm pack` of the latest version, then unpacking.
it('is built when an unbuilt checkout is published, and works from the registry', async () => {
	const checkout = await copyOfSource();
	await symlink(resolve('node_modules'), join(checkout, 'node_modules'));
	const downloads = await scratchFolder();
	const registry = await startRegistry();
	const npm = (cwd: string, ...args: string[]) =>
		runCommand('npm', [...args, ...registry.npmArgs, `--cache=${downloads}/cache`], { cwd, env });
	try {
		await npm(checkout, 'publish', '--provenance=false');
		const name = await npm(downloads, 'pack', `${PACKAGE_NAME}@latest`, '--quiet');

		await expectWorksWhenInstalledBy((folder) =>
			installPackage(join(downloads, name.trim()), folder),
		);
	} finally {
		await registry.close();
	}
});
