import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { RELEASED_TEMPLATES } from '../../support/released';
import { csvAsWorkbook, readWorkbook } from '../support/sheets';
import type { TemplateRig } from '../support/templates';
import { SETTINGS, withReleasedTemplate } from '../support/templates';

const TEMPLATE = '07-import-patients.json';
const CSV = readFileSync(join(RELEASED_TEMPLATES, 'samples/patients.csv'), 'utf8');
const [HEADINGS, FIRST_ROW, SECOND_ROW] = CSV.split('\n');

// prettier-ignore
const FIELDS = [
	'title', 'first_name', 'last_name', 'date_of_birth', 'sex', 'email', 'mobile', 'mobile_country_dial_code', 'nhs_number', 'address_line_1', 'city', 'postcode', 'is_opted_out_of_sms',
];
// prettier-ignore
const STORED = [
	['Ms', 'Siân', "O'Brien-Nguyễn", '1985-04-03', 'female', 'sian.obrien@example.com', '07700900301', 'GB', '9990000107', 'Flat 2, 14 Mill Lane', 'London', 'N1 9ZZ', false],
	['Mr', 'Tom', 'Ashworth', '1970-12-25', 'male', 'tom.ashworth@example.com', '07700900302', 'GB', '9990000115', '3 Quay Street', 'Bristol', 'BS1 9ZZ', true],
	['Mrs', 'Zoë', 'Müller', '1962-04-03', 'female', null, '07700900303', 'GB', null, null, null, null, true],
	[null, 'Łukasz', 'Wiśniewski', '1990-06-15', 'male', 'lukasz@example.com', '07700900304', 'GB', '9990000123', '8 Kiln Row', 'Leeds', 'LS1 9ZZ', false],
	['Dr', 'Amélie', 'Fontaine', '1988-02-29', 'female', 'amelie@example.com', '639981234', 'FR', null, null, null, null, false],
	['Miss', 'Niamh', 'Ó Súilleabháin', '2003-02-01', 'female', 'niamh@example.com', null, null, '9990000131', '21 Weir Road', 'Derby', 'DE1 9ZZ', false],
	['Mx', 'Robin', 'Vale', '1999-10-31', 'other', 'robin@example.com', '07700900307', 'GB', null, 'The "Old" Forge', 'Ely', 'CB7 9ZZ', true],
	['Mr', 'José', 'García Peña', '1947-07-07', 'male', null, '07700900308', 'GB', '9990000158', null, 'London', null, true],
	['Mrs', 'Mei', '李', '1975-04-03', 'female', 'mei@example.com', '07700900309', 'GB', null, '5 Tanner Close', 'York', 'YO1 9ZZ', false],
	['Mr', 'Kwame', 'Boateng', '2000-01-01', null, 'kwame@example.com', '07700900310', 'GB', '9990000166', null, null, null, false],
	['Ms', 'Ingrid', 'Sørensen', '1929-06-30', 'female', null, null, null, null, 'Rose Cottage', 'Bath', 'BA1 9ZZ', true],
	['Master', 'Arlo', 'de la Cruz', '2019-12-11', 'male', 'delacruz@example.com', '07700900312', 'GB', '9990000174', '40 Beacon Hill', 'Hove', 'BN3 9ZZ', false],
];

async function openForm({ clinic, mail, activate }: TemplateRig) {
	const seeded = clinic.data.patients.size;
	const { handled, submit } = await activate();
	let uploads = 0;

	async function upload(name: string, content: string | Buffer) {
		const type = /\.csv$/i.test(name) ? 'text/csv' : '';
		await submit({ Sheet: new File([content], name, { type }) });
		const runs = await handled(++uploads);
		expect(mail.messages).toHaveLength(uploads);
		const email = mail.messages.at(-1);
		expect(email).toMatchObject({ to: [SETTINGS.report_email], html: '' });
		return { email, run: runs.at(-1) };
	}
	const stored = () =>
		clinic.data.patients
			.all()
			.slice(seeded)
			.map((patient) => FIELDS.map((field) => patient[field]));
	return { upload, stored, submit };
}

it.concurrent(
	'stores 12 untidy patients from a CSV, and none twice',
	withReleasedTemplate(TEMPLATE, async (rig) => {
		const { upload, stored } = await openForm(rig);

		const { email } = await upload('patients.csv', CSV);
		const again = await upload('AS EXCEL SAVES IT.CSV', `\ufeff${CSV.replaceAll('\n', '\r\n')}`);

		expect(stored()).toEqual(STORED);
		expect(email.subject).toBe('Patient import: every row was stored');
		expect(email.text).toContain('Added: 12\nAlready registered, and left unchanged: 0');
		expect(again.email.text).toContain('Added: 0\nAlready registered, and left unchanged: 12');
	}),
);

it.concurrent(
	'stores the same 12 from an xlsx with date and number cells',
	withReleasedTemplate(TEMPLATE, async (rig) => {
		const { upload, stored } = await openForm(rig);

		const { run } = await upload('patients.xlsx', csvAsWorkbook(CSV));

		const [first] = run.json('Read the Excel file');
		expect(first).toMatchObject({ 'Date of Birth': 31140, Mobile: 7700900301 });
		expect(stored()).toEqual(STORED);
	}),
);

it.concurrent(
	'stores the good rows, and reports the others in a sheet whose text stays text',
	withReleasedTemplate(TEMPLATE, async (rig) => {
		const { upload, stored } = await openForm(rig);
		const names = ['=1+1', '+1+1', '-1+1', '@SUM(1)', '\t=1+1', '\r=1+1', "{{ 1+1 }} $& $'"];
		const bad = names.map((name) => `,"${name}",Lee,31/02/1985,,,,,,,,`);

		const csv = [HEADINGS, FIRST_ROW, ...bad, SECOND_ROW].join('\n');
		const { email } = await upload('<b>{{ 1+1 }}.csv', csv);

		expect(stored()).toEqual(STORED.slice(0, 2));
		expect(email.subject).toBe('Patient import: some rows were rejected');
		expect(email.text).toMatch(/^File: <b>\{\{ 1\+1 \}\}\.csv\s+Added: 2\n.*: 0\nRejected: 7\n/);
		const [{ fileName, content }] = email.attachments;
		const { rows, formulas } = readWorkbook(content);
		expect(fileName).toBe('rejected-rows.xlsx');
		expect(formulas).toEqual([]);
		expect(rows.map((row) => row['First Name'])).toEqual(names);
		expect(Object.keys(rows[0])).toEqual([...HEADINGS.split(','), 'Problem']);
		for (const { Problem } of rows) expect(Problem).toContain("'Date of Birth'");

		const again = await upload(fileName, content);

		expect(again.email.text).toContain('Added: 0');
		expect(readWorkbook(again.email.attachments[0].content).rows).toHaveLength(names.length);
	}),
);

it.concurrent(
	'rejects a name whose accents were lost to a CSV that is not UTF-8',
	withReleasedTemplate(TEMPLATE, async (rig) => {
		const { upload, stored } = await openForm(rig);
		const csv = Buffer.from([HEADINGS, FIRST_ROW, SECOND_ROW].join('\n'), 'latin1');

		const { email } = await upload('patients.csv', csv);

		expect(stored()).toEqual([STORED[1]]);
		expect(readWorkbook(email.attachments[0].content).rows).toMatchObject([
			{ Problem: expect.stringMatching(/'First Name'.*CSV UTF-8/) },
		]);
	}),
);

it.concurrent(
	'stores nothing from a file that it cannot read in full, and says why',
	withReleasedTemplate(TEMPLATE, async (rig) => {
		const { upload, stored, submit } = await openForm(rig);
		const Sheet = new File([CSV], 'patients.csv');
		expect(await submit({ Sheet }, { signedIn: false })).toBe(401);

		for (const [csv, why] of [
			[CSV.replace('SMS opt-out', 'No texts'), 'these columns: sms_opt_out\n'],
			[`${HEADINGS}\n${SECOND_ROW}`.replaceAll(',', ';'), 'these columns: title, first_name'],
			[`${CSV}Mr,Short,Row\n`, 'on line 15'],
			[HEADINGS, 'has no rows'],
			[CSV.replace('25/12/1970', '12/25/1970'), '12/25/1970 has its month first'],
		]) {
			const { email } = await upload('patients.csv', csv);

			expect(email.subject).toBe('Patient import: nothing was imported');
			expect(email.text).toContain(why);
		}
		expect(stored()).toEqual([]);
	}),
);
