import { readEntries } from '../../../nodes/shared/sheets/entries';
import { readSheets } from '../../../nodes/shared/sheets/file';
import { HeadingMatcher } from '../../../nodes/shared/sheets/headings';
import { sheetOfItems } from '../../../nodes/shared/sheets/items';
import type { SheetChoices } from '../../../nodes/shared/sheets/layout';
import { patientColumns } from '../../../nodes/shared/sheets/patientColumns';
import {
	ada,
	ADA_ROW,
	bookOf,
	dateCell,
	edited,
	HEADINGS,
	saved,
	SHEET,
	withPassword,
} from './workbooks';

const layout = {
	columns: patientColumns,
	needs: [[['firstName', 'lastName'], ['fullName']], [['dateOfBirth']]],
} as ConstructorParameters<typeof HeadingMatcher>[0];
const utf8 = { binaryToString: async (bytes) => String(bytes) };

const BEN_ROW = ['Ben', 'Marsh', dateCell(25927)];
const ADA = { firstName: 'Ada', lastName: 'Quill', dateOfBirth: '1985-04-03' };

async function read(file: Buffer | string, choices: SheetChoices = {}) {
	const matcher = new HeadingMatcher(layout, choices);
	const sheets = await readSheets(Buffer.from(file), utf8, (cells) => matcher.countKnown(cells));
	return await readEntries(sheets, matcher);
}

const refusal = (cause: string | RegExp) => ({ message: expect.stringMatching(cause) });

describe.each(['xlsx', 'xls', 'ods'] as const)('an %s', (type) => {
	it('gives date cells as dates, whatever they are shown as', async () => {
		const rows = [[], HEADINGS, ['Ada', 'Quill', dateCell(31140, 'mm/dd/yy')]];

		expect(await read(saved(bookOf({ Patients: rows }), type))).toMatchObject([
			{ sheet: 'Patients', row: 3, values: ADA, cells: { DOB: '03/04/1985' }, problems: [] },
		]);
	});

	it('skips a hidden sheet', async () => {
		const book = bookOf({ Old: [HEADINGS, BEN_ROW], Now: [HEADINGS, ADA_ROW] });
		book.Workbook = { Sheets: [{ Hidden: 1 }, { Hidden: 0 }] };
		const hide = (xml: string) =>
			xml
				.replace(
					'<table:table table:name="Old" table:style-name="ta1"',
					'<table:table table:name="Old" table:style-name="gone"',
				)
				.replace(
					'<style:style ',
					'<style:style style:name="gone"><style:table-properties table:display="false"/></style:style>$&',
				);
		const file =
			type === 'ods' ? edited(saved(book, type), 'content.xml', hide) : saved(book, type);

		expect(await read(file)).toMatchObject([
			{ sheet: 'Old', isSkipped: true, problems: ['The sheet is hidden.'] },
			{ sheet: 'Now', isSkipped: false, values: ADA },
		]);
	});

	it('says so when it is cut short', async () => {
		const file = saved(ada(), type);
		await expect(read(file.subarray(0, file.length / 2))).rejects.toMatchObject(refusal('damaged'));
	});
});

it('skips a row that an ods has filtered out', async () => {
	let rows = 0;
	const file = edited(
		saved(bookOf({ All: [HEADINGS, BEN_ROW, ADA_ROW] }), 'ods'),
		'content.xml',
		(xml) =>
			xml.replace(/<table:table-row/g, (tag) =>
				++rows === 2 ? `${tag} table:visibility="filter"` : tag,
			),
	);
	expect((await read(file)).map(({ isSkipped }) => isSkipped)).toEqual([true, false]);
});

it.each(['xlsx', 'ods'] as const)('says that an %s fails its checksum', async (type) => {
	const file = saved(bookOf({ All: [HEADINGS, ADA_ROW] }), type);
	const name = type === 'ods' ? 'content.xml' : SHEET;
	// An entry's checksum stands 30 bytes before its name.
	file[file.lastIndexOf(name) - 30] ^= 1;

	await expect(read(file)).rejects.toMatchObject(refusal('damaged'));
});

it('says that a workbook has a password', async () => {
	await expect(read(withPassword())).rejects.toMatchObject(refusal('password'));
});

it('reports a formula with no result, and a cell that a spreadsheet turned into a date', async () => {
	const rows = [HEADINGS, [{ t: 'n', f: 'Z9' }, dateCell(46000), dateCell(31140)]];

	const [{ problems }] = await read(saved(bookOf({ Patients: rows })));

	expect(problems).toEqual([
		expect.stringMatching(/^"Forename" holds an error or a formula/),
		expect.stringMatching(/^"Surname" was turned into a date/),
	]);
});

describe('headings', () => {
	it.each([
		"Patient's First Name,PATIENT_SURNAME,D.O.B. (dd/mm/yyyy),NHS #",
		'given_name,familyName,birthDate,nhsNumber',
		'Forename(s),Last name*,Date of birth:,NHS No.',
	])('are known as %s', async (headings) => {
		const [{ values }] = await read(`${headings}\nAda,Quill,3/4/1985,9990000107`);
		expect(values).toEqual({ ...ADA, nhsNumber: '9990000107' });
	});

	it.each([
		['Forename,Surname,DOB,Next of kin email', 'Next of kin email'],
		['Forename,Surname,DOB,Email (parent)', 'Email (parent)'],
		['Patient,,,Next of kin\nForename,Surname,DOB,Email', 'Next of kin Email'],
	])("are not the patient's in %j", async (headings, ignored) => {
		const entry = (await read(`${headings}\nAda,Quill,3/4/1985,mo@example.com`)).at(-1);
		expect([entry.values, entry.ignoredColumns]).toEqual([ADA, [ignored]]);
	});

	it('are what the user says, by heading or by column', async () => {
		const file = 'Forename,Surname,Geboren,Forename,Email\nMo,Quill,3/4/1985,Ada,mo@example.com';
		const namedColumns = [
			{ heading: 'geboren', field: 'dateOfBirth' },
			{ heading: 'Column D', field: 'firstName' },
			{ heading: 'Email' },
		];

		const [{ values, ignoredColumns }] = await read(file, { namedColumns });

		expect([values, ignoredColumns]).toEqual([ADA, ['Forename', 'Email']]);
	});

	it('are followed when they change further down, and no row above them is lost', async () => {
		const file =
			'Cy,Reed,1/2/2003\nForename,Surname,DOB\nBen,Marsh,25/12/1970\nSurname,Forename,DOB\nQuill,Ada,3/4/1985';
		expect(await read(file)).toMatchObject([
			{ row: 1, isSkipped: true },
			{ row: 3, values: { firstName: 'Ben' } },
			{ row: 5, values: ADA },
		]);
	});
});

it.each([
	['', 'no rows'],
	['Forename,Surname,DOB', 'no rows'],
	['Forename,Surname,Age\nAda,Quill,41', 'no column for Date of Birth$'],
	['Forename,Surname,Last name,DOB\nAda,Quill,Kerr,3/4/1985', '"Surname" and "Last name"'],
	['Name,DOB\nAda Quill,04/03/1985\n\nBen Marsh,12/25/70', 'month first under "DOB" in row 4'],
	['Name,DOB\n"Ada Quill,3/4/1985\nBen Marsh,25/12/1970', 'quotation mark in row 2'],
])('refuses the file %j', async (file, cause) => {
	await expect(read(file)).rejects.toMatchObject(refusal(cause));
});

it('refuses dates that a month-first spreadsheet has half converted', async () => {
	const rows = [HEADINGS, ['Ada', 'Quill', dateCell(31110)], ['Ben', 'Marsh', '25/12/1970']];

	await expect(read(saved(bookOf({ Patients: rows })))).rejects.toMatchObject(
		refusal('swapped.*row 2'),
	);
	expect(await read(saved(bookOf({ Patients: [...rows, BEN_ROW] })))).toHaveLength(3);
});

it('takes no patient for the headings when columns are named by place', async () => {
	const namedColumns = [
		{ heading: 'Column A', field: 'fullName' },
		{ heading: 'Column B', field: 'dateOfBirth' },
	];
	const rows = 'Ada Quill,3/4/1985\nBen Marsh,unknown';

	expect(await read(`Wer,Wann\n${rows}\nWer,Wann`, { namedColumns })).toMatchObject([
		{ row: 2 },
		{ row: 3 },
	]);
	await expect(read('Ada Quill,3/4/1985', { namedColumns })).rejects.toMatchObject(
		refusal('no column'),
	);
});

it('reads only the sheet that the user names', async () => {
	const file = saved(bookOf({ Leavers: [HEADINGS, BEN_ROW], Current: [HEADINGS, ADA_ROW] }));

	const entries = await read(file, { sheetName: 'current' });

	expect(entries.map(({ isSkipped }) => isSkipped)).toEqual([true, false]);
	await expect(read(file, { sheetName: 'New' })).rejects.toMatchObject(refusal('no sheet'));
});

it('reports a row that a stray comma has shifted', async () => {
	const [{ problems }] = await read('DOB,Forename,Surname\n3/4/1985,Ada,Mary,Quill');
	expect(problems).toEqual([expect.stringContaining('more cells than there are headings')]);
});

it('keeps the surname Null, and text as it was typed, in NFC', async () => {
	const [{ values }] = await read('\nForename,Surname,DOB\nSia\u0302n,Null,="03/04/1985"');
	expect(values).toEqual({ ...ADA, firstName: 'Si\u00e2n', lastName: 'Null' });
});

it('takes five digits for a serial only where its column shows that they are', async () => {
	const born = async (...cells: number[]) =>
		(await read(['Name,DOB', ...cells.map((cell) => `A B,${cell}`)].join('\n')))[0].values;

	expect(await born(31140, 25927)).toHaveProperty('dateOfBirth', '1985-04-03');
	expect(await born(31140)).not.toHaveProperty('dateOfBirth');
	expect(await born(31140, 25927, 251270)).not.toHaveProperty('dateOfBirth');
});

it('reads items as rows, under their own row numbers', async () => {
	const matcher = new HeadingMatcher(layout, {});
	const item = { Forename: 'Ada', Surname: 'Quill', DOB: new Date('1985-04-03'), row_number: 7 };
	const sheetOf = (...items) => sheetOfItems(items.map((json, index) => ({ json, index })));

	expect(await readEntries([sheetOf(item, {})], matcher)).toMatchObject([
		{ row: 7, itemIndex: 0, values: ADA, ignoredColumns: [] },
		{ row: 3, itemIndex: 1, isSkipped: true },
	]);
	await expect(readEntries([sheetOf({ ...item, Surname_1: 'Kerr' })], matcher)).rejects.toThrow(
		'repeated',
	);
});

it.each([
	['O&#39;Neil', undefined],
	['Ren&eacute;e', undefined],
	['O&#x27;Neil', undefined],
	['Quill & Marsh', 'Quill & Marsh'],
])('reads the surname %s, from a web export, as %s', async (surname, lastName) => {
	const [{ values, unreadable }] = await read(`${HEADINGS}\nAda,"${surname}",03/04/1985`);

	expect(values).toEqual({ ...ADA, lastName });
	expect(unreadable).toEqual(lastName ? [] : ['lastName']);
});
