import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { startClinic } from '../../sandbox/clinic';
import {
	expectPatientFile,
	FILE_NAMES,
	fileNamed,
	PATIENT_FILES,
	registerPatients,
	SAMPLE,
} from '../shared/sheets/expected';
import { DIARY_FILES, LAB_FILES } from '../shared/sheets/expectedRecords';
import { step, UNPACED } from '../support/steps';
import { TEMPLATES } from '../support/templates';
import { fromRows, node, practiceNode, sharedN8n } from './support';
import { csvAsWorkbook, readWorkbook } from './support/sheets';
import type { TemplateRig } from './support/templates';
import { SETTINGS, withTemplate } from './support/templates';

const CSV = readFileSync(join(TEMPLATES, 'samples/patients.csv'), 'utf8');
const FORBIDDEN = { kind: 'reply', status: 403 } as const;

it('gives each of the files its result', async () => {
	const n8n = sharedN8n();
	const clinics = await Promise.all(
		FILE_NAMES.map(() => startClinic({ empty: true, rateLimits: false })),
	);
	const clinicOf = (name: string) => clinics[FILE_NAMES.indexOf(name)];
	// Each file goes to a clinic of its own, which an expression in the credential chooses.
	const credential = await n8n.createCredential({
		...UNPACED,
		baseUrl: "={{ $('manualTrigger').item.json.baseUrl }}",
		clientId: "={{ $('manualTrigger').item.json.clientId }}",
		clientSecret: "={{ $('manualTrigger').item.json.clientSecret }}",
	});
	async function importFiles(resource: string, names: string[]) {
		const rows = names.map((name) => ({
			...clinicOf(name).credentials,
			file: fileNamed(name).toString('base64'),
		}));
		const { node: type, parameters } = step(`${resource}.import`);
		const settings = { name: 'Import', typeVersion: 2, onError: 'continueRegularOutput' } as const;
		const toFile = node(
			'convertToFile',
			{ operation: 'toBinary', sourceProperty: 'file' },
			{ typeVersion: 1.1 },
		);
		const run = await n8n.run(
			fromRows(rows, toFile, practiceNode(type, credential, parameters, settings)),
		);
		const items = run.succeeded().items('Import');
		return names.map((_, index) =>
			items.filter(({ pairedItem }) => pairedItem['item'] === index).map(({ json }) => json),
		);
	}

	try {
		const names = Object.keys(PATIENT_FILES);
		const reports = await importFiles('patient', names);
		names.forEach((name, index) => expectPatientFile(name, reports[index], clinicOf(name)));

		for (const [resource, checks] of [
			['booking', DIARY_FILES],
			['testResult', LAB_FILES],
		] as const) {
			const own = Object.keys(checks);
			const ids = own.map((name) => registerPatients(clinicOf(name)));
			const reports = await importFiles(resource, own);
			own.forEach((name, index) => checks[name](reports[index], clinicOf(name), ids[index]));
		}
	} finally {
		await Promise.all(clinics.map((clinic) => clinic.close()));
	}
});

/** Gives a function that uploads a file through the template's form, and gives the email about it. */
async function openForm({ mail, activate }: TemplateRig) {
	const { handled, submit } = await activate();
	expect(await submit({ Sheet: new File([CSV], 'a.csv') }, { signedIn: false })).toBe(401);
	let uploads = 0;
	return async (name: string, content: string | Buffer, answers = {}) => {
		await submit({ Sheet: new File([content], name), ...answers });
		await handled(++uploads);
		expect(mail.messages).toHaveLength(uploads);
		expect(mail.messages.at(-1)).toMatchObject({ to: [SETTINGS.report_email], html: '' });
		return mail.messages.at(-1);
	};
}

/** The seeded patients have the NHS numbers that the files use. */
function withOwnPatients({ clinic }: TemplateRig) {
	for (const { id } of clinic.data.patients.all())
		clinic.act.updatePatient(id, { nhs_number: null });
	return registerPatients(clinic);
}

it.concurrent(
	'the patient template stores a sheet once, and emails every problem',
	withTemplate('07-import-patients.json', async (rig) => {
		const { patients } = rig.clinic.data;
		const seeded = patients.size;
		const upload = await openForm(rig);

		const dry = await upload('patients.csv', CSV, {
			'Dry run': ['Only check the sheet, and store nothing'],
		});
		expect([dry.subject, patients.size]).toEqual(['Patient import (dry run): finished', seeded]);
		expect(dry.text).toMatch(/will take 1 min[^]*Added: 12/);

		rig.clinic.faults.add({ ...FORBIDDEN, method: 'POST', path: '/v1/patients', skip: 10 });
		const halted = await upload('<b>{{ 1+1 }}.xlsx', csvAsWorkbook(`${CSV},=1+1,Lee,1985`));
		expect(halted.subject).toBe('Patient import: some rows need attention');
		expect(halted.text).toMatch(/^File: <b>\{\{ 1\+1 \}\}\.xlsx\s+Added: 10\n[^]*Rejected: 3\n/);
		const [{ fileName, content }] = halted.attachments;
		const { rows, formulas } = readWorkbook(content);
		expect(formulas).toEqual([]);
		expect(rows.slice(1)).toMatchObject([
			{ 'Date of Birth': '11/12/2019' },
			{ 'First Name': '=1+1' },
		]);

		await upload(fileName, content);
		const again = await upload('patients.csv', CSV);
		expect(patients.all().slice(seeded)).toMatchObject(SAMPLE);
		expect([again.subject, again.attachments]).toEqual(['Patient import: finished', []]);
		expect(again.text).toContain('Added: 0\nAlready there: 12');

		for (const [file, cause] of [
			[CSV.replace('25/12/1970', '12/25/1970'), /month first.*row 3/],
			['', /no file|no rows/],
		] as const) {
			const refused = await upload('patients.csv', file);
			expect(refused).toMatchObject({
				subject: 'Patient import: nothing was imported',
				text: expect.stringMatching(cause),
			});
		}
	}),
);

it.concurrent.each([
	['11-import-diary.json', 'diary.csv', 'bookings', 2, /Added: 2\n[^]*Rejected: 2/],
	['12-lab-feed.json', 'lab-feed.csv', 'testResults', 3, /Added: 6\n[^]*Rejected: 0/],
] as const)(
	'%s emails a failure, and stores its sheet once',
	(template, name, table, count, counts) =>
		withTemplate(template, async (rig) => {
			const { data, faults, sentEmails } = rig.clinic;
			withOwnPatients(rig);
			const [seeded, emailed] = [data[table].size, sentEmails.length];
			const upload = await openForm(rig);

			faults.add({ ...FORBIDDEN, path: '/v1/patients' });
			expect((await upload(name, fileNamed(name))).subject).toMatch(/nothing was imported$/);
			faults.add({ ...FORBIDDEN, method: 'POST' });
			const halted = await upload(name, fileNamed(name));
			expect(halted.subject).toMatch(/some rows need attention$/);
			expect([halted.attachments.length, data[table].size]).toEqual([1, seeded]);

			expect((await upload(name, fileNamed(name))).text).toMatch(counts);
			expect((await upload(name, fileNamed(name))).text).toContain('Added: 0');
			expect([data[table].size, rig.clinic.sentEmails.length]).toEqual([seeded + count, emailed]);
		})(),
);
