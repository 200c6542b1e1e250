import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

import type { Clinic } from '../../../sandbox/clinic';

const FOLDER = join(__dirname, 'files');

export const FILE_NAMES = readdirSync(FOLDER).filter((name) => !name.startsWith('.'));
export const fileNamed = (name: string) => readFileSync(join(FOLDER, name));

// prettier-ignore
const FIELDS = [
	'title', 'first_name', 'last_name', 'date_of_birth', 'sex', 'email', 'mobile', 'mobile_country_dial_code', 'nhs_number', 'address_line_1', 'city', 'postcode', 'is_opted_out_of_sms',
];
/** The patients of templates/samples/patients.csv. */
// prettier-ignore
export const SAMPLE = [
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
].map((values) => Object.fromEntries(FIELDS.map((field, index) => [field, values[index]])));

const person = (first_name: string, last_name: string, date_of_birth: string, more = {}) => ({
	first_name,
	last_name,
	date_of_birth,
	...more,
});
const ADA = person('Ada', 'Quill', '1985-04-03');
const BEN = person('Ben', 'Marsh', '1970-12-25');
const CY = person('Cy', 'Reed', '2003-02-01');
const FULL_ADA = {
	...ADA,
	mobile: '07700900401',
	phone: null,
	nhs_number: '9990000107',
	postcode: 'N1 9ZZ',
};
const ACCENTED = [person('Zoë', 'Müller', '1985-04-03'), { ...BEN, last_name: 'O’Neill' }, CY];
const FAMILY = { email: 'q@example.com', address_line_1: '1 Elm Row', is_opted_out_of_sms: true };
const NO_CONTACT = { email: null, mobile: null };

interface Expected {
	/** Each row's outcome, and what its problems say. By default each stored patient is `created`. */
	rows?: string[];
	stored: object[];
	error?: string;
}

const each = (names: string, expected: Expected) =>
	names.split(' ').map((name) => [name, expected]);

/** What each patient list gives in a practice that has none of its patients. */
export const PATIENT_FILES: Record<string, Expected> = {
	...Object.fromEntries([
		...each('semicolons.csv tabs.csv sep-line.csv mixed-line-ends.csv spaces-only-line.csv', {
			stored: SAMPLE,
		}),
		...each('title-rows.xlsx offset-table.xlsx later-sheet.xlsx', { stored: SAMPLE }),
		...each('clinic-headings.csv optional-column-absent.csv one-name-column.csv 1904-dates.xlsx', {
			stored: [FULL_ADA],
		}),
		...each('excel-plain-csv-cp1252.csv short-row.csv', { stored: ACCENTED }),
	]),
	'quote-in-unquoted-cell.csv': { stored: [ADA, { first_name: 'Robert "Bob"' }] },
	'two-digit-years.csv': { stored: [ADA, BEN, { date_of_birth: '1947-07-07' }] },
	'placeholder-in-optional-cell.csv': { stored: [NO_CONTACT, NO_CONTACT, NO_CONTACT] },
	'sex-unknown.csv': { stored: [{ sex: null }, { sex: null }, { sex: 'male' }] },
	'null-words.csv': {
		rows: ['created', 'rejected: "Address" holds an error.*"City" holds an error'],
		stored: [{ ...ADA, title: null, address_line_1: null, city: null, postcode: null }],
	},
	'error-cells.xlsx': {
		rows: ['SMS opt-out', 'Date of Birth', 'NHS number'].map(
			(heading) => `rejected: "${heading}" holds an error`,
		),
		stored: [],
	},
	'five-digit-dates.csv': { rows: Array(2).fill('rejected: .*more than one day'), stored: [] },
	'future-or-placeholder-birth-date.csv': {
		rows: ['rejected: .*future', 'rejected: .*placeholder'],
		stored: [],
	},
	'totals-row.csv': { rows: ['created', 'skipped: .*total'], stored: [ADA] },
	'repeated-headings.csv': {
		error: 'repeated headings.*First Name.*Last Name.*Mobile',
		stored: [],
	},
	'two-sheets.xlsx': { stored: [ADA, BEN] },
	'hidden-first-sheet.xlsx': { rows: ['skipped: .*sheet is hidden', 'created'], stored: [ADA] },
	'hidden-row.xlsx': { rows: ['created', 'skipped: .*row is hidden'], stored: [ADA] },
	'merged-cells.xlsx': { stored: [FAMILY, FAMILY] },
	'same-nhs-number-twice.csv': {
		rows: ['conflict: .*NHS number.*row 3', 'conflict: .*NHS number.*row 2'],
		stored: [],
	},
	'namesakes.csv': {
		rows: ['created', 'conflict: .*another patient'],
		stored: [{ nhs_number: '9990000107' }],
	},
	'one-slip-apart.csv': {
		rows: [3, 2, 5, 4]
			.map((row) => `conflict: The patient in row ${row} `)
			.concat('created', 'created'),
		stored: [{ first_name: 'Mia' }, { first_name: 'Leo' }],
	},
	'left-the-practice.csv': {
		rows: [
			'created',
			'skipped: "Status" says "Deceased"',
			'skipped: "Status" says "Archived"',
			'skipped: "Date of death" says "14/03/2024"',
			'skipped: "Merged At" says "2025',
		],
		stored: [ADA],
	},
	'gp-system.csv': {
		stored: [
			person('Adaeze', 'QUILL', '1985-04-03', {
				title: 'Mrs',
				address_line_1: 'Flat 2, 14 Mill Lane',
			}),
			person('Ben', 'MARSH', '1970-12-25', { title: 'Mr', address_line_1: '3 Kiln Row' }),
		],
	},
	'prefixed-headings.csv': {
		stored: [
			person('Cy', 'Reed', '2013-02-01', { sex: 'male', nhs_number: '9990000123', email: null }),
		],
	},
	'suffixes.csv': {
		stored: [
			{ ...BEN, title: null },
			{ ...ADA, title: null },
		],
	},
	'small-windows-1252.csv': { stored: [{ first_name: 'Hélène' }, { first_name: 'Piotr' }] },
	'tabs-and-commas.csv': {
		stored: [{ ...ADA, address_line_1: 'Flat 2, 14 Mill Lane, Headingley, Leeds' }, BEN],
	},
	'spoiled-letters.csv': { rows: Array(3).fill('rejected: .*has a symbol'), stored: [] },
	'abroad.csv': {
		stored: [
			{ mobile: '7700900123', mobile_country_dial_code: 'IN' },
			{ mobile: '07700900124', mobile_country_dial_code: 'GB' },
		],
	},
	'month-first.csv': { stored: [ADA, BEN, { date_of_birth: '2003-02-13' }] },
	'opt-out-1.csv': { stored: [{ ...ADA, is_opted_out_of_sms: false }] },
	'opt-out-2.csv': { stored: [{ ...ADA, is_opted_out_of_sms: true }] },
};

export type Report = Array<Record<string, unknown>>;

/** Each row as its outcome and its problems, such as "rejected: The test is not named." */
export function outcomes(report: Report) {
	return report.map(({ outcome, problems }) =>
		[outcome, (problems as string[]).join(' ')].filter(Boolean).join(': '),
	);
}

/** Matches `outcomes`: a bare outcome exactly, and one with problems by its start. */
export function like(...rows: string[]) {
	return rows.map((row) => (row.includes(':') ? expect.stringMatching(`^${row}`) : row));
}

export function expectPatientFile(name: string, report: Report, clinic: Clinic) {
	const { stored, rows = stored.map(() => 'created'), error } = PATIENT_FILES[name];
	expect({
		name,
		report: error ? report : outcomes(report),
		stored: clinic.data.patients.all(),
	}).toMatchObject({
		name,
		report: error ? [{ error: expect.stringMatching(error) }] : like(...rows),
		stored,
	});
}

export function registerPatients({ act }: Clinic) {
	return {
		ada: act.addPatient({ ...ADA, nhs_number: '9990000107' }).id,
		ben: act.addPatient({ ...BEN, nhs_number: '9990000115' }).id,
		cy: act.addPatient(CY).id,
	};
}

export type Registered = ReturnType<typeof registerPatients>;
