import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdir } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';

import { fetchAndClose } from '../../sandbox/loopback';
import { runCommand } from '../../sandbox/n8n/command';
import type { Saved } from '../../sandbox/n8n/editor';
import { isOurs, OWNER, signIn } from '../../sandbox/n8n/editor';
import { readTemplates } from '../../sandbox/n8n/furnish';
import { PACKAGE_NAME } from '../../sandbox/n8n/package';
import { freePort, LOOPBACK } from '../../sandbox/ports';
import { fromRows, node, scratchFolder, until } from './support';
import { expectExampleDone } from './support/example';
import { N8n } from './support/n8n';

const cleanUps: Array<() => unknown> = [];

afterEach(async () => {
	for (const cleanUp of cleanUps.splice(0)) await cleanUp();
});

/** A server that takes requests and never answers. */
async function silentServer() {
	const server = createServer();
	await once(server.listen(0, LOOPBACK), 'listening');
	cleanUps.push(() => server.close().closeAllConnections());
	return { server, port: (server.address() as AddressInfo).port };
}

/** `npm start` in a session of its own, as in a terminal. */
function npmStart(env: Record<string, string>) {
	const child = spawn('npm', ['start'], { env: { ...process.env, ...env }, detached: true });
	const pid = child.pid as number;
	const closed = once(child, 'close');
	const launcher = {
		pid,
		output: '',
		closed,
		async ctrlC() {
			if (child.exitCode === null && child.signalCode === null) process.kill(-pid, 'SIGINT');
			await closed;
		},
		printed: (pattern: RegExp) =>
			until(
				`npm start to print ${pattern}`,
				() => {
					const match = pattern.exec(launcher.output);
					if (!match && child.exitCode !== null) throw new Error(launcher.output);
					return match;
				},
				240_000,
			),
	};
	for (const stream of [child.stdout, child.stderr]) {
		stream.on('data', (text) => (launcher.output += text));
	}
	cleanUps.push(launcher.ctrlC);
	return launcher;
}

async function livingProcesses() {
	const table = await runCommand('ps', ['-A', '-o', 'pid=,ppid=,stat='], { cwd: '.' });
	const rows = [...table.matchAll(/(\d+) +(\d+) +[^Z ]/g)];
	return rows.map(([, pid, parent]) => ({ pid: Number(pid), parent: Number(parent) }));
}

async function expectCtrlCToEndEverything(launcher: ReturnType<typeof npmStart>) {
	const before = await livingProcesses();
	const family = new Set([launcher.pid]);
	for (const member of family) {
		for (const { pid, parent } of before) if (parent === member) family.add(pid);
	}
	expect(family.size).toBeGreaterThan(2);

	await launcher.ctrlC();

	const allGone = async () => !(await livingProcesses()).some(({ pid }) => family.has(pid));
	await until('every process to end', allGone, 15_000);
}

async function openExample(launcher: ReturnType<typeof npmStart>) {
	const [, url, id] = await launcher.printed(/(http:\S+)\/workflow\/(\w+)[^]*Ctrl-C/);
	const n8n = new N8n({ url, cookie: await signIn(url), logFile: '', folder: '', filesFolder: '' });
	return { n8n, example: await n8n.workflow(id) };
}

it('opens a working example and the templates, stops on Ctrl-C, and starts again', async () => {
	const busy = await silentServer();
	const env = {
		SANDBOX_DATA: await scratchFolder(),
		SANDBOX_N8N_PORT: String(busy.port),
		SANDBOX_CLINIC_PORT: String(await freePort()),
	};
	const first = npmStart(env);
	const { n8n, example } = await openExample(first);
	expect(first.output).toContain(`Port ${busy.port} is not free`);
	expect(first.output).toContain(OWNER.password);
	const [clinicPage] = await first.printed(/http:\S+\/sandbox/);
	expect((await fetchAndClose(clinicPage)).status).toBe(200);

	const visit = expectExampleDone(await n8n.run(example));
	expect((await n8n.run(example)).error.message).toContain(
		`already booked for this service on ${visit.booking.start_time_london}`,
	);

	const workflows = await n8n.rest<Saved[]>('GET', '/workflows');
	const names = [example, ...(await readTemplates())].map(({ name }) => name);
	expect(workflows.map(({ name }) => name).sort()).toEqual(names.sort());
	for (const { id } of workflows) {
		const { nodes } = await n8n.workflow(id);
		const needy = nodes.filter((each) => isOurs(each) || each.type.endsWith('.emailSend'));
		expect(needy.filter((each) => !each.credentials)).toEqual([]);
	}

	const credentials = await n8n.rest<Saved[]>('GET', '/credentials');
	const [smtp] = credentials.filter(({ name }) => name === 'Sandbox mail');
	const email = node(
		'emailSend',
		{ fromEmail: 'desk@example.com', toEmail: 'zoe@example.com', subject: 'See you, Zoë' },
		{ typeVersion: 2.1, credentials: { smtp: { id: smtp.id, name: smtp.name } } },
	);
	(await n8n.run(fromRows([{}], email))).succeeded();
	await first.printed(/Email to zoe@example\.com: See you, Zoë/);

	const rival = npmStart(env);
	expect(await rival.closed).toEqual([1, null]);
	expect(rival.output).toContain('already running');

	await expectCtrlCToEndEverything(first);

	const second = await openExample(
		npmStart({ ...env, SANDBOX_CLINIC_PORT: String(await freePort()) }),
	);
	expectExampleDone(await second.n8n.run(second.example));
	expect(await second.n8n.rest('GET', '/workflows')).toHaveLength(workflows.length + 1);
	expect(await second.n8n.rest('GET', '/credentials')).toHaveLength(credentials.length);
}, 600_000);

it('leaves no process and no half-installed n8n after Ctrl-C during the download', async () => {
	const registry = await silentServer();
	const asked = once(registry.server, 'request');
	const cache = await scratchFolder();
	const launcher = npmStart({
		XDG_CACHE_HOME: cache,
		SANDBOX_DATA: await scratchFolder(),
		npm_config_registry: `http://${LOOPBACK}:${registry.port}`,
		npm_config_update_notifier: 'false',
	});
	await launcher.printed(/Downloading/);
	await asked;

	await expectCtrlCToEndEverything(launcher);

	expect(await readdir(join(cache, PACKAGE_NAME))).toEqual([]);
});
