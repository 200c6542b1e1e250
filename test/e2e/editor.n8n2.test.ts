import type { INode, INodeParameters } from 'n8n-workflow';
import type { Browser, Page } from 'playwright-core';

import type { Clinic } from '../../sandbox/clinic';
import { SEED, startClinic } from '../../sandbox/clinic';
import { addDays, londonDate } from '../../sandbox/clinic/time';
import { addRecentWork } from '../../sandbox/recentWork';
import { step } from '../support/steps';
import type { OwnN8n } from './support';
import { fromRows, node, practiceNode, startOwnN8n } from './support';
import { openBrowser } from './support/browser';

// One visit to the editor, so the tests run in order. With an n8n of its own, it starts with no
// credential, as a newcomer does.
let n8n: OwnN8n;
let clinic: Clinic;
let browser: Browser;
let page: Page;

beforeAll(async () => {
	clinic = await startClinic();
	n8n = await startOwnN8n({ withEditor: true });
	({ browser, page } = await openBrowser(n8n));
});

afterAll(() => Promise.all([browser?.close(), n8n?.server.stop(), clinic.close()]));

const part = (testId: string) => page.getByTestId(testId).filter({ visible: true });
const text = (words: string | RegExp) => page.getByText(words, { exact: true });

/** `SCREENSHOTS=1` renews the pictures in the docs. */
async function screenshot(name: string) {
	if (!process.env.SCREENSHOTS) return;
	await page.locator('.el-notification').first().waitFor({ state: 'hidden' });
	await page.screenshot({ path: `docs/images/${name}.png`, animations: 'disabled' });
}

async function searchNodes(words: string, name = 'Practice Scheduling') {
	await part('node-creator-search-bar').fill(words);
	await text(name).waitFor();
}

/** Opens a picker, and returns the labels that it offers once `wanted` is all that is left. */
async function offered(parameter: string, words: string, wanted: RegExp) {
	await part(`resource-locator-${parameter}`).getByTestId('rlc-input').click();
	await part('rlc-item').first().waitFor();
	await part('rlc-search').fill(words);
	await part('rlc-item').filter({ hasNotText: wanted }).first().waitFor({ state: 'hidden' });
	await part('rlc-item').first().waitFor();
	return part('rlc-item').allInnerTexts();
}

async function outputOnceItHas(words: string) {
	await part('output-panel').getByText('Schema').click();
	await part('output-panel').getByText(words).first().waitFor();
	return part('output-panel').innerText();
}

/** Saves "nothing → `before` → the operation → `noOp`", and opens it on the canvas. */
async function openWorkflow(operation: string, ...before: INode[]) {
	const { node: type, parameters } = step(operation);
	const credential = await n8n.createCredential(clinic.credentials);
	const settings = { name: operation, typeVersion: 2 };
	const ours = practiceNode(type, credential, parameters as INodeParameters, settings);
	const workflow = fromRows([{}], ...before, ours, node('noOp'));
	workflow.nodes.forEach((each, index) => (each.position = [240 * index, 0]));
	await page.goto(`/workflow/${(await n8n.createWorkflow(workflow)).id}`);
}

const openNode = (name: string) => page.locator(`[data-node-name="${name}"]`).first().dblclick();

it('finds the nodes in the panel', async () => {
	await page.goto('/workflow/new');
	await part('canvas-plus-button').click();
	await searchNodes('practice');

	const names = await part('node-creator-item-name').allInnerTexts();

	expect(names.filter((name) => name.startsWith('Practice '))).toHaveLength(9);
});

it.each([
	['appointments', 'Practice Scheduling'],
	['invoices', 'Practice Billing'],
	['availability', 'Practice Scheduling'],
	['holiday', 'Practice Scheduling'],
	['cancel', 'Practice Scheduling'],
	['payor', 'Practice Billing'],
	['check setup', 'Practice Directory'],
	['booking canceled', 'Practice Scheduling'],
])('finds %j in the panel', async (words, name) => {
	await part('node-creator-search-bar').fill('practice tasks');
	await text(name).waitFor({ state: 'hidden' });
	await searchNodes(words, name);

	expect((await part('node-creator-item-name').allInnerTexts()).slice(0, 5)).toContain(name);
});

it('creates the credential, and says why its test fails until the secret is right', async () => {
	await searchNodes('practice scheduling');
	await text('Practice Scheduling').click();
	await text(/^Actions \(/).click();
	await text('Create a booking').click();
	await page.getByRole('button', { name: /Set up credential|Connect to/ }).click();
	const form = part('editCredential-modal');
	async function save(values: object) {
		for (const [name, value] of Object.entries(values)) {
			await form.getByTestId(`parameter-input-${name}`).locator('input').fill(value);
		}
		await form.getByRole('button', { name: 'Save' }).click();
	}

	await save({ ...clinic.credentials, clientSecret: 'wrong' });
	await form.getByText('More details').click();
	await form.getByText('did not accept the client ID and secret').waitFor();
	await save(clinic.credentials);
	await form.waitFor({ state: 'hidden' });

	expect(clinic.requests).toContainEqual(
		expect.objectContaining({ path: '/v1/token', status: 200 }),
	);
});

it('keeps the search box while a phone number is half typed', async () => {
	await part('resource-locator-patientId').getByTestId('rlc-input').click();
	await part('rlc-item').first().waitFor();
	await part('rlc-search').fill('07700 9');
	await text('No results').waitFor();

	expect(await part('rlc-search').inputValue()).toBe('07700 9');
	await part('rlc-search').fill('');
	await part('rlc-item').first().waitFor();
	await part('rlc-search').press('Escape');
});

it('tells namesakes apart in the patient picker', async () => {
	const labels = await offered('patientId', 'John Smith', /John Smith/);
	await screenshot('picker');
	await part('rlc-item').filter({ hasText: '1991' }).click();

	expect(labels.sort()).toEqual([
		expect.stringContaining('17 Feb 1991'),
		expect.stringContaining('2 Nov 1958'),
	]);
});

it('books the next free slot of a variant from its picker', async () => {
	const before = clinic.data.bookings.size;
	await offered('serviceVariantId', 'physio', /Physiotherapy/);
	await part('rlc-item').click();
	await part('parameter-input-timing').click();
	await page.getByRole('option', { name: /Next Free Slot/ }).click();
	await part('node-execute-button').first().click();

	expect(await outputOnceItHas('start_time_london')).toContain('Mr John Smith');
	await screenshot('booking');
	expect(clinic.data.bookings.all().slice(before)).toMatchObject([
		{ patient_id: SEED.patients.johnSmithJunior, service_variant_id: SEED.variants.physiotherapy },
	]);
	expect(clinic.sentEmails).toEqual([]);
});

it('books a variant by name, after saying which ones a vaguer name could be', async () => {
	const before = clinic.data.bookings.size;
	const variant = part('resource-locator-serviceVariantId');
	async function bookNamed(name: string, outcome: string) {
		await variant.locator('input').last().fill(name);
		await variant.locator('input').last().blur();
		await part('node-execute-button').first().click();
		await part('output-panel').getByText(outcome).first().waitFor();
	}
	await variant.getByTestId('rlc-mode-selector').click();
	await page.getByRole('option', { name: 'By Name' }).filter({ visible: true }).click();

	await bookNamed('follow up', '"Follow-up · GP follow-up", "Follow-up · Skin follow-up"');
	await bookNamed('SKIN FOLLOW UP', 'start_time_london');

	expect(clinic.data.bookings.all().slice(before)).toMatchObject([
		{ service_variant_id: SEED.variants.skinFollowUp },
	]);
});

it("opens the booking list by default, and finds a named patient's past visit", async () => {
	await part('parameter-input-operation').click();
	await page.getByRole('option', { name: /^Cancel/ }).click();

	const labels = await offered('bookingId', 'Sian Pritchard', /Pritchard/);
	await part('rlc-search').press('Escape');

	expect(labels).toContainEqual(
		expect.stringMatching(/^ARRIVED · .*Siân Pritchard · Dr .* · Consultation/),
	);
});

it('fetches a test event', async () => {
	const { id } = clinic.act.cancelBooking(SEED.bookings.coming, { reason: 'too_unwell' });
	await part('ndv-close-button').click();
	await part('node-creator-plus-button').click();
	await searchNodes('practice scheduling');
	await text('Practice Scheduling').click();
	await text(/^Triggers \(/).click();
	await text('On booking canceled').click();
	await page.getByRole('button', { name: 'Fetch Test Event' }).first().click();

	expect(await outputOnceItHas('event_id')).toContain(id);
	expect(await text(/Practice nodes store nothing/).isVisible()).toBe(true);
	await screenshot('trigger');
});

it('imports a sheet, first as a dry run that stores nothing', async () => {
	const sheet = 'Forename,Surname,DOB\nAda,Quill,03/04/1985\nBen,Quill,03/04/2085\n';
	const quills = () => clinic.data.patients.all().filter(({ last_name }) => last_name === 'Quill');
	const dryRun = part('parameter-input-dryRun').locator('.el-switch');
	const output = part('output-panel');
	await openWorkflow('patient.import', await n8n.filesNode({ 'patients.csv': sheet }));
	await openNode('patient.import');
	await part('collection-parameter-add').click();
	await page.getByText('Dry Run', { exact: true }).filter({ visible: true }).click();
	await dryRun.click();

	await part('node-execute-button').first().click();
	await output.getByText('Table').click();
	await output.getByText('is in the future').first().waitFor();

	expect(await output.innerText()).toMatch(/estimated_minutes[^]*created[^]*rejected/);
	expect(quills()).toEqual([]);

	await dryRun.click();
	await part('node-execute-button').first().click();
	await output.getByText('estimated_minutes').waitFor({ state: 'hidden' });
	await output.getByText('is in the future').first().waitFor();

	expect(quills()).toMatchObject([{ first_name: 'Ada', date_of_birth: '1985-04-03' }]);
	expect(await output.innerText()).toContain(quills()[0].id);
});

it("previews an operation's fields before it has run", async () => {
	await openWorkflow('invoice.getAll');
	await openNode('noOp');

	await part('ndv-input-panel').getByText('total_major').first().waitFor();

	expect(clinic.requests.filter(({ path }) => path === '/v1/invoices')).toEqual([]);
});

it('previews the figures, and makes a page that fits a phone and asks for nothing', async () => {
	await openWorkflow('report.figures');
	await openNode('noOp');
	await part('ndv-input-panel').getByText('no_show_rate').first().waitFor();

	addRecentWork(clinic, 130, 0.72);
	const to = addDays(`${londonDate(clinic.now()).slice(0, 8)}01`, -1);
	const { node: type, parameters } = step('report.figures', { from: `${to.slice(0, 8)}01`, to });
	const credential = await n8n.createCredential(clinic.credentials);
	const ours = practiceNode(type, credential, parameters as INodeParameters, { name: 'Figures' });
	const [practice] = (await n8n.run(fromRows([{}], ours))).succeeded().items('Figures');

	const tab = await browser.newPage({ viewport: { width: 1100, height: 1060 } });
	const asked: string[] = [];
	tab.on('request', (request) => asked.push(request.url()));
	await tab.setContent(String(await n8n.download(practice)));
	if (process.env.SCREENSHOTS) await tab.screenshot({ path: 'docs/images/figures.png' });
	await tab.setViewportSize({ width: 360, height: 700 });

	expect(await tab.locator('.tiles b').first().innerText()).toBe(String(practice.json.visits));
	expect(await tab.evaluate('document.documentElement.scrollWidth')).toBe(360);
	expect(asked).toEqual([]);
});
