import type { Browser, Page } from 'playwright-core';

import type { Clinic } from '../../sandbox/clinic';
import { startClinic } from '../../sandbox/clinic';
import { fetchAndClose } from '../../sandbox/loopback';
import { runCommand } from '../../sandbox/n8n/command';
import { CREDENTIAL_TYPE } from '../../sandbox/n8n/editor';
import { communityFolder } from '../../sandbox/n8n/package';
import { LOOPBACK } from '../../sandbox/ports';
import { UNPACED } from '../support/steps';
import type { OwnN8n } from './support';
import { pollEvery, startOwnN8n, tarball, until } from './support';
import { openBrowser } from './support/browser';
import { submitForm } from './support/forms';
import { inHours } from './support/templateChecks';

// Follows docs/agencies.md. The n8n is its own, since an import takes the newest credential there is.
let n8n: OwnN8n;
let browser: Browser;
let page: Page;
const clinics: Clinic[] = [];

async function installAsReadmeSays(cwd: string) {
	await runCommand('npm', ['install', '--prefix', communityFolder(cwd), tarball()], { cwd });
}

beforeAll(async () => {
	n8n = await startOwnN8n({ withEditor: true, install: installAsReadmeSays });
	({ browser, page } = await openBrowser(n8n));
});

afterAll(() =>
	Promise.all([browser?.close(), n8n?.server.stop(), ...clinics.map((each) => each.close())]),
);

async function importInEditor(file: string) {
	const { id } = await n8n.createWorkflow({ name: file, nodes: [], connections: {} });
	await page.goto(`/workflow/${id}`);
	await page.getByTestId('canvas-plus-button').waitFor();
	await page.getByTestId('workflow-import-input').setInputFiles(`templates/${file}`);
	return until(`the editor to save ${file}`, async () => {
		const saved = await n8n.workflow(id);
		return saved.nodes.length > 0 && saved;
	});
}

async function takeOn(name: string) {
	const clinic = await startClinic({ idSalt: name, rateLimits: false });
	clinics.push(clinic);
	const login = { user: name, password: 'Phone-only-1' };
	const credentials = [
		await n8n.createCredential({ ...clinic.credentials, ...UNPACED }, CREDENTIAL_TYPE, name),
		await n8n.createCredential({ host: LOOPBACK }, 'smtp', name),
		await n8n.createCredential(login, 'httpBasicAuth', name),
	];
	const slot = await importInEditor('02-offer-canceled-slot.json');
	const enquiry = await importInEditor('06-web-enquiry.json');
	const phone = await importInEditor('13-receptionist.json');
	await page.goto('about:blank');

	const chosen = [slot, enquiry, phone]
		.flatMap(({ nodes }) => nodes)
		.flatMap((node) => Object.values(node.credentials ?? {}));
	expect(new Set(chosen.map(({ id }) => id))).toEqual(new Set(credentials.map(({ id }) => id)));

	slot.nodes[0].parameters.pollTimes = pollEvery(3);
	phone.nodes[0].parameters.path = name;
	for (const { id, nodes, connections } of [slot, enquiry, phone]) {
		await n8n.activate(await n8n.rest('PATCH', `/workflows/${id}`, { nodes, connections }));
	}
	return { name, clinic, login, form: enquiry.nodes[0], phone };
}

it('keeps two clinics apart that import the same templates', async () => {
	const [north, south] = [await takeOn('Northgate'), await takeOn('Southbank')];

	for (const { name, clinic, form } of [north, south]) {
		const patient_id = clinic.act.addPatient({ last_name: name }).id;
		const { id } = clinic.act.addBooking({ patient_id, start_time: inHours(48) });
		clinic.act.cancelBooking(id, { reason: 'too_unwell' });
		await submitForm(n8n, form, {
			'First name': 'Ada',
			'Last name': name,
			Email: 'ada@example.com',
			Message: 'Do you see children?',
			Privacy: ['I have read the privacy notice'],
		});
	}

	for (const { name, clinic } of [north, south]) {
		const { tasks, leads } = clinic.data;
		const named = (records: object[]) => JSON.stringify(records).match(/Northgate|Southbank/g);
		await until(`${name}'s task and lead`, async () => named(tasks.all()) && named(leads.all()));

		expect(new Set(named([...tasks.all(), ...leads.all()]))).toEqual(new Set([name]));
		// She is on the waiting list, which has another id in each clinic.
		expect(tasks.all().at(-1).content).toContain('Baxter-Hale');
	}

	const callSouth = ({ user, password }) =>
		fetchAndClose(`${n8n.url}/webhook/Southbank`, {
			method: 'POST',
			headers: {
				authorization: `Basic ${btoa(`${user}:${password}`)}`,
				'content-type': 'application/json',
			},
			body: JSON.stringify({
				action: 'identify',
				name: 'Sian Pritchard',
				date_of_birth: '12/06/1984',
			}),
		});
	expect((await callSouth(south.login)).status).toBe(200);
	expect([401, 403]).toContain((await callSouth(north.login)).status);

	const { nodes, connections } = north.phone;
	await expect(n8n.activate({ name: 'Same path', nodes, connections })).rejects.toThrow(
		/conflict/i,
	);
});
