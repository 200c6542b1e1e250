import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

import { CREDENTIAL_TYPE } from '../../sandbox/n8n/editor';
import {
	expectEveryRowAccountedFor,
	secretsIn,
	SOAK_JOBS,
	spoilOneRequestInFive,
} from '../support/soak';
import { step, UNPACED } from '../support/steps';
import type { OwnN8n, Practice } from './support';
import { openPractice, startOwnN8n, STEP } from './support';

let n8n: OwnN8n;
let practice: Practice;

beforeAll(async () => {
	n8n = await startOwnN8n({ env: { N8N_LOG_LEVEL: 'debug' } });
	practice = await openPractice(n8n);
});

afterAll(() => Promise.all([n8n.server.stop(), practice.clinic.close()]));

it('accounts for each of 2,000 writes through 20% faults, and gives no secret away', async () => {
	const { clinic, credential, run } = practice;
	spoilOneRequestInFive(clinic, 2);
	// So that a stalled request costs 3 s, not 30.
	const requestOptions = { timeout: 3000 };
	// With a client each, the jobs do not sit out each other's 429s.
	const clients = SOAK_JOBS.map(() => clinic.addClient());

	const runs = await Promise.all(
		SOAK_JOBS.map(async ({ what, rows }, job) => {
			const own = await n8n.createCredential({ ...clients[job], ...UNPACED });
			return run({ ...what, parameters: { ...what.parameters, requestOptions } }, rows, {
				onError: 'continueErrorOutput',
				credentials: { [CREDENTIAL_TYPE]: own },
			});
		}),
	);
	expectEveryRowAccountedFor(
		clinic,
		runs.map((each) => ({ items: each.succeeded().items(STEP), errorItems: each.items(STEP, 1) })),
	);

	// An error that stops a workflow is logged and saved in other ways than an item's.
	clinic.faults.clear();
	clinic.revokeClient(clinic.credentials.clientId);
	const stopped = await run(step('organization.get'));
	expect(stopped.error.message).toContain('did not accept the client ID and secret');

	const folder = join(n8n.handle.folder, '.n8n');
	const files = readdirSync(folder).filter((name) => /sqlite|\.log$/.test(name));
	const kept = [
		n8n.log(),
		...[...runs, stopped].map(({ saved }) => saved.data),
		...files.map((name) => readFileSync(join(folder, name), 'latin1')),
	].join('\n');
	expect(kept).toContain(credential.id);
	expect(secretsIn(kept, clinic, [clinic.credentials, ...clients])).toEqual([]);
});
