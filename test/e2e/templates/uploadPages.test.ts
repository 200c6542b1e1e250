import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';

import { fileNamed, registerPatients, SAMPLE } from '../../shared/sheets/expected';
import { TEMPLATES } from '../../support/templates';
import { until } from '../support';
import { launchBrowser } from '../support/browser';
import { formUrl, noAnswers, requestPage } from '../support/forms';
import { isN8n2 } from '../support/n8n';
import { csvAsWorkbook, readWorkbook } from '../support/sheets';
import type { TemplateRig } from '../support/templates';
import { SETTINGS, STAFF_LOGIN, withTemplate } from '../support/templates';

const CSV = readFileSync(join(TEMPLATES, 'samples/patients.csv'), 'utf8');
const FORBIDDEN = { kind: 'reply', status: 403 } as const;

let launched: Promise<Browser>;
afterAll(async () => (await launched)?.close());

const fileOf = (name: string, content: string | Buffer) => ({
	name,
	mimeType: 'application/octet-stream',
	buffer: Buffer.from(content),
});

/** Publishes the template, and gives a member of staff who has typed the login once. */
async function openForm({ n8n, mail, workflow, activate }: TemplateRig) {
	const { handled } = await activate();
	const url = formUrl(n8n, workflow.nodes[0]);
	expect((await requestPage(url)).status).toBe(401);
	const page = await (await (launched ??= launchBrowser())).newPage();
	page.setDefaultTimeout(120_000);
	await page.goto(url.replace('//', `//${STAFF_LOGIN.user}:${STAFF_LOGIN.password}@`));
	const shown = () => page.locator('.card:visible').innerText();

	async function answer(answers: Record<string, true | string>) {
		for (const [label, value] of Object.entries(answers)) {
			const field = page.getByText(label, { exact: true }).locator('..');
			await (value === true
				? field.locator('input').check()
				: field.locator('textarea').fill(value));
		}
	}

	/** Gives the text of the page that follows the upload. */
	async function upload(files: Array<ReturnType<typeof fileOf>>, answers = {}) {
		await page.goto(url);
		await page.locator('input[type=file]').setInputFiles(files);
		await answer(answers);
		await page.locator('#submit-btn').click();
		await page.waitForURL(/form-waiting/);
		return shown();
	}

	/** Gives the last page's text, and the report. */
	async function goAhead(answers = {}) {
		const { length } = mail.messages;
		await answer(answers);
		await page.getByRole('button', { name: 'Submit' }).dblclick();
		await page.locator('#submitted-form').waitFor();
		const report = await until('the report', () => mail.messages[length]);
		expect(report).toMatchObject({ to: [SETTINGS.report_email], html: '' });
		return { ...report, lastPage: await shown() };
	}

	const check = (name: string, content: string | Buffer, answers = {}) =>
		upload([fileOf(name, content)], answers);
	return { page, handled, upload, check, goAhead };
}

/** The seeded patients have the NHS numbers that the files use. */
function withOwnPatients({ clinic }: TemplateRig) {
	for (const { id } of clinic.data.patients.all())
		clinic.act.updatePatient(id, { nhs_number: null });
	return registerPatients(clinic);
}

it.concurrent(
	'the patient form shows what would happen to staff alone, and then stores the sheet once',
	withTemplate('07-import-patients.json', async (rig) => {
		const { patients } = rig.clinic.data;
		const seeded = patients.size;
		const { page, check, goAhead } = await openForm(rig);

		expect(await check('patients.csv', CSV)).toMatch(/would be added: 12\n[^]*about 1 min/);
		const guessed = page.url().split('?')[0];
		for (const url of [guessed, guessed.replace('form-waiting', 'webhook-waiting')]) {
			expect((await requestPage(url)).status).toBe(401);
			expect((await requestPage(url, undefined, noAnswers())).status).toBeGreaterThan(400);
		}
		const dry = await goAhead({ 'Dry Run': true });
		expect([dry.subject, patients.size]).toEqual(['Patient import (dry run): finished', seeded]);
		expect(dry.text).toContain('Patients that would be added: 12\n');

		const name = '<b>{{ 1+1 }}&amp;.xlsx';
		const checked = await check(name, csvAsWorkbook(`${CSV},=1+1,Lee,1985`));
		expect(checked).toContain(`File: ${name}\n`);

		rig.clinic.faults.add({ ...FORBIDDEN, method: 'POST', path: '/v1/patients', skip: 10 });
		const halted = await goAhead();
		expect(halted.lastPage).toMatch(`goes to ${SETTINGS.report_email} in about 1 min`);
		expect(halted.subject).toBe('Patient import: some rows need attention');
		expect(halted.text).toContain(`File: ${name}\n\nPatients that were added: 10\n`);
		expect(halted.text).toContain('Rejected: 3\n');
		const [{ fileName, content }] = halted.attachments;
		const { rows, formulas } = readWorkbook(content);
		expect(formulas).toEqual([]);
		expect(rows.slice(1)).toMatchObject([
			{ 'Date of Birth': '11/12/2019' },
			{ 'First Name': '=1+1' },
		]);

		await check(fileName, content);
		await goAhead();
		expect(await check('patients.csv', CSV)).toMatch(/added: 0\n[^]*Already there: 12/);
		expect(patients.all().slice(seeded)).toMatchObject(SAMPLE);
		expect(rig.mail.messages).toHaveLength(3);
	}),
);

it.concurrent(
	'the patient form has the controls that its problems name, and explains a refused file',
	withTemplate('07-import-patients.json', async (rig) => {
		const { clinic } = rig;
		const { page, handled, check, goAhead } = await openForm(rig);
		const born = { last_name: 'Quayle', date_of_birth: '1961-03-14', email: 'old@example.com' };
		const { id } = clinic.act.addPatient({ first_name: 'Marian', ...born });
		const seeded = clinic.data.patients.size;
		const sheet = (...rows: string[]) => ['First name,Last name,DOB,Email', ...rows].join('\n');
		const changes = sheet('Marian,Quayle,14/03/1961,new@example.com', 'Marion,Quayle,14/03/1961,');

		expect(await check('a.csv', changes)).toMatch(/added: 0\n.*updated: 0\n[^]*Allow Similar/);
		const ticks = { 'Update Existing': true, 'Allow Similar': true } as const;
		expect(await check('a.csv', changes, ticks)).toMatch(/added: 1\n.*updated: 1\n/);
		await goAhead();
		await handled(1);
		await requestPage(page.url(), STAFF_LOGIN, noAnswers());
		expect(clinic.data.patients.get(id).email).toBe('new@example.com');

		const many = await check('a.csv', sheet(...Array.from({ length: 30 }, (_, n) => `A,B,x${n},`)));
		expect([many.match(/, row \d+: /g).length, /left out: (\d+)/.exec(many)[1]]).toEqual([
			20,
			'30',
		]);

		expect(await check('a.csv', '')).toMatch(/was not imported[^]*The file is empty/);
		expect(await check('a.csv', 'Pet,Colour\nCat,Black')).toMatch(/was not imported[^]*heading/);
		expect(await goAhead()).toMatchObject({
			lastPage: expect.stringContaining('Nothing was imported'),
			subject: 'Patient import: nothing was imported',
			text: expect.stringContaining('heading'),
		});
		expect([clinic.data.patients.size, rig.mail.messages.length]).toEqual([seeded + 1, 2]);
	}),
);

it.concurrent(
	'a page that is left open ends its execution, and stores nothing',
	withTemplate('07-import-patients.json', async (rig) => {
		const seeded = rig.clinic.data.patients.size;
		rig.named('Show what would happen').parameters.resumeUnit = 'seconds';
		const { handled } = await rig.activate();
		const body = new FormData();
		body.append('field-0', new File([CSV], 'patients.csv'));

		await requestPage(formUrl(rig.n8n, rig.workflow.nodes[0]), STAFF_LOGIN, body);
		const [run] = await handled(1);

		expect(run.json('Describe the import')).toHaveLength(1);
		expect([rig.clinic.data.patients.size, rig.mail.messages]).toEqual([seeded, []]);
	}),
);

it.concurrent.each([
	['11-import-diary.json', 'diary.csv', 'bookings', 2, /Visits .* added: 2\n[^]*Rejected: 2/],
	['12-lab-feed.json', 'lab-feed.csv', 'testResults', 3, /Results .* added: 3\n[^]*stored: 6\n/],
] as const)(
	'%s stores nothing after a failed check, and then stores its sheet once',
	(template, name, table, count, counts) =>
		withTemplate(template, async (rig) => {
			const { data, faults, sentEmails } = rig.clinic;
			withOwnPatients(rig);
			const [seeded, emailed] = [data[table].size, sentEmails.length];
			const { check, goAhead } = await openForm(rig);

			faults.add({ ...FORBIDDEN, path: '/v1/patients' });
			expect(await check(name, fileNamed(name))).toMatch(
				/was not imported[^]*the practice software\. Tell whoever looks after this workflow\.\n/,
			);
			expect((await goAhead()).subject).toContain('(dry run)');

			expect(await check(name, fileNamed(name))).toMatch(counts);
			expect(data[table].size).toBe(seeded);
			expect((await goAhead()).text).toMatch(counts);
			expect(await check(name, fileNamed(name))).toContain('would be added: 0');
			expect([data[table].size, rig.clinic.sentEmails.length]).toEqual([seeded + count, emailed]);
		})(),
);

it.concurrent(
	'the diary form has the controls that its problems name',
	withTemplate('11-import-diary.json', async (rig) => {
		withOwnPatients(rig);
		const { page, check, goAhead } = await openForm(rig);
		const service = '<i>{{ 2+2 }}</i>';
		const diary = [
			'Patient,DOB,Date,Time,Service,Clinician',
			...['Ada Quill,03/04/1985', 'Ben Marsh,25/12/1970'].map(
				(who) => `${who},12/07/2021,09:30,${service},Okafor`,
			),
		].join('\n');
		const names = { 'Other Names': `${service} = GP follow-up` };
		const answers = { ...names, 'Allow Past Start': true } as const;

		expect(await check('a.csv', diary)).toContain(`'Other Names', like: ${service} =`);
		await page.getByRole('link', { name: 'Upload again' }).click();
		await page.getByRole('heading', { name: 'Import a diary' }).waitFor();
		expect(await check('a.csv', diary, names)).toContain('Allow Past Start');
		expect(await check('a.csv', diary, answers)).toContain('Skip Diary Checks');
		await check('a.csv', diary, { ...answers, 'Skip Diary Checks': true });

		expect((await goAhead()).text).toContain('Visits that were added: 2\n');
	}),
);

it.concurrent(
	'the form for lab files counts those that arrived, and names none on its page',
	withTemplate('08-import-lab-files.json', async (rig) => {
		const { page, handled, upload } = await openForm(rig);

		const shown = await upload([
			fileOf('9990000026_1984-06-12_Blood.pdf', '%PDF'),
			fileOf('9990000026_1984-06-12_Empty.pdf', ''),
			fileOf('scan.pdf', '%PDF'),
		]);
		await handled(1);

		expect(shown).toMatch(/^Files that arrived: 2\n[^]*records: 1\. Not filed: 1\./);
		expect(shown).not.toContain('.pdf');
		expect((await requestPage(page.url().split('?')[0])).status).toBe(isN8n2 ? 401 : 200);
	}),
);
