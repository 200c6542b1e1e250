import { once } from 'node:events';
import { join, resolve } from 'node:path';

import { furnishDemo, startDemoClinic } from './demo';
import { runInterruptibly } from './interruption';
import { lockFolder } from './lock';
import type { Mail } from './mail';
import { startMailCatcher } from './mail';
import { Editor, OWNER, signIn } from './n8n/editor';
import { installPackage, packPackage } from './n8n/package';
import { CACHE, fetchN8n, RELEASE } from './n8n/release';
import { N8nServer } from './n8n/server';
import { freePort } from './ports';

const DATA = resolve(process.env.SANDBOX_DATA || join(CACHE, `sandbox-${RELEASE.version}`));

/** The same at every start, so that a credential the user made goes on working. */
const CLIENT = { id: 'sandbox', secret: 'sandbox-secret' };

/** Undone in reverse order, however the launcher ends. */
const cleanUps: Array<() => Promise<void>> = [];

async function choosePort(variable: string, usual: number): Promise<number> {
	const wanted = Number(process.env[variable] || usual);
	if (!Number.isInteger(wanted) || wanted < 1 || wanted > 65_535) {
		throw new Error(`${variable} must be a port number, such as ${usual}.`);
	}
	const port = await freePort(wanted);
	if (port !== wanted) console.log(`Port ${wanted} is not free, so using ${port}`);
	return port;
}

function printMail({ to, subject }: Mail): void {
	// A subject can hold what the public typed, which must not steer the terminal.
	console.log(`Email to ${to.join(', ')}: ${subject}`.replace(/\p{Cc}/gu, ' '));
}

async function signInAsOwner(url: string): Promise<Editor> {
	const cookie = await signIn(url).catch((cause: unknown) => {
		const advice = `If you changed the owner's password, delete ${DATA} to start afresh.`;
		throw new Error(`Could not sign in to n8n. ${advice}\n${String(cause)}`, { cause });
	});
	return new Editor(url, cookie);
}

async function run(signal: AbortSignal): Promise<void> {
	const interrupted = once(signal, 'abort');
	cleanUps.push(await lockFolder(DATA));

	await fetchN8n(signal);
	console.log('Building the package');
	await installPackage(await packPackage(join(DATA, 'pack'), signal), DATA);

	const port = await choosePort('SANDBOX_N8N_PORT', 5678);
	const n8n = new N8nServer({ folder: DATA, port, env: { GENERIC_TIMEZONE: 'Europe/London' } });
	const mail = await startMailCatcher(printMail);
	cleanUps.push(() => mail.close());
	const clinic = await startDemoClinic(n8n.url, {
		caughtMail: mail.messages,
		client: CLIENT,
		port: await choosePort('SANDBOX_CLINIC_PORT', 5680),
	});
	cleanUps.push(() => clinic.close());

	cleanUps.push(() => n8n.stop());
	console.log(`Starting n8n ${RELEASE.version}`);
	await n8n.start({}, signal);
	const { example } = await furnishDemo(await signInAsOwner(n8n.url), clinic, mail.credentials);

	console.log(`
Ready. Open the example, sign in, and press "Execute workflow".
Press it again to see a second booking for the same patient refused.

  Example   ${n8n.url}/workflow/${example.id}
  Email     ${OWNER.email}
  Password  ${OWNER.password}

  Clinic    ${clinic.url}/sandbox (make things happen, and see the results)
  API       ${clinic.url}, client ID ${CLIENT.id}, secret ${CLIENT.secret}
  Data      ${DATA} (your workflows, and n8n's log)

Emails are not sent: the clinic's page shows them. Ctrl-C stops everything.
`);
	await Promise.race([interrupted, n8n.exited()]);
	if (!signal.aborted) throw n8n.failure('stopped');
}

runInterruptibly(async (signal) => {
	try {
		await run(signal);
	} finally {
		for (const cleanUp of cleanUps.reverse()) await cleanUp();
	}
});
