import type { Browser, Page } from 'playwright-core';

import type { Clinic } from '../../sandbox/clinic';
import { SEED, startClinic } from '../../sandbox/clinic';
import type { OwnN8n } from './support';
import { startOwnN8n } from './support';
import { openBrowser } from './support/browser';

// One visit to the editor, so the tests run in order. With an n8n of its own, it starts with no
// credential, as a newcomer does.
let n8n: OwnN8n;
let clinic: Clinic;
let browser: Browser;
let page: Page;

beforeAll(async () => {
	clinic = await startClinic();
	n8n = await startOwnN8n();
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

async function searchNodes(words: string) {
	await part('node-creator-search-bar').fill(words);
	await text('Practice Scheduling').waitFor();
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

it('finds the nodes in the panel', async () => {
	await page.goto('/workflow/new');
	await part('canvas-plus-button').click();
	await searchNodes('practice');

	const names = await part('node-creator-item-name').allInnerTexts();

	expect(names.filter((name) => name.startsWith('Practice '))).toHaveLength(9);
});

it('creates the credential, and says why its test fails until the secret is right', async () => {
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
	await screenshot('trigger');
});
