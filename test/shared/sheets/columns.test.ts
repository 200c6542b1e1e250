import { patientLayout } from '../../../nodes/PracticePatients/import/layout';
import { labLayout } from '../../../nodes/PracticeRecords/import/layout';
import { diaryLayout } from '../../../nodes/PracticeScheduling/booking/import/layout';
import { readEntries } from '../../../nodes/shared/sheets/entries';
import { readSheets } from '../../../nodes/shared/sheets/file';
import { HeadingMatcher } from '../../../nodes/shared/sheets/headings';
import type { Layout, SheetChoices } from '../../../nodes/shared/sheets/layout';
import { bookOf, dateCell, saved } from './workbooks';

const utf8 = { binaryToString: async (bytes) => String(bytes) };

async function read(layout: Layout<never>, file: Buffer | string, choices: SheetChoices = {}) {
	const matcher = new HeadingMatcher(layout, choices);
	const sheets = await readSheets(Buffer.from(file), utf8, (cells) => matcher.countKnown(cells));
	return await readEntries(sheets, matcher);
}

/** Reads a sheet that has what is needed, with more columns and a row for each of their lines. */
const withMore =
	(layout, headings: string, cells: string) =>
	(more: string, ...lines: string[]) =>
		read(layout, [`${headings},${more}`, ...lines.map((line) => `${cells},${line}`)].join('\n'));

const patients = withMore(patientLayout, 'Forename,Surname,DOB', 'Ada,Quill,3 Apr 1985');
const diary = withMore(diaryLayout, 'NHS No,Start,Service', '9990000107,12 Jul 2032 09:30,Physio');
const lab = withMore(labLayout, 'NHS No,Test,Result,Collected', '9990000107,K,4,24 Nov 2026');
const SHEETS = { patients, diary, lab };

const refusal = (cause: string | RegExp) => ({ message: expect.stringMatching(cause) });

describe('a patient who has gone', () => {
	it.each([
		['Status', 'Active', 'Transferred out'],
		['registration_status', 'Regular', 'Deducted'],
		['Standing', 'current', 'ARCHIVED'],
		['isActive', 'true', 'false'],
		['DEATHDATE', '0000-00-00', '2024-03-14'],
		['Date of Death', '31/12/9999', '14/03/2024'],
		['pat_deceased_yn', 'N', 'Y'],
		['voided', '0', '1'],
		['Status', 'C', 'Registered - Decd'],
		['Active', 'Yes', 'Not active'],
		['GP registration status', 'Registered', 'Deceased'],
		['Archived at', '01/01/1970 00:00', '02/03/2024'],
		['Merged into ID', '', '4417'],
		['reason_for_removal', 'null', 'EMB'],
	])('is known under %s, where %j stays and %j is left out', async (heading, stays, goes) => {
		expect(await patients(heading, stays, goes)).toMatchObject([
			{ isSkipped: false, problems: [] },
			{ isSkipped: true, problems: [`"${heading}" says "${goes}", so the row is left out.`] },
		]);
	});

	it('is known by the name of their sheet, unless the user asks for that sheet', async () => {
		const rows = [
			['Name', 'DOB'],
			['Ada Quill', '3/4/1985'],
		];
		const file = saved(bookOf({ Active: rows, 'Deceased patients': rows }));
		const skipped = async (choices = {}) =>
			(await read(patientLayout, file, choices)).map(({ isSkipped }) => isSkipped);

		expect(await skipped()).toEqual([false, true]);
		expect(await skipped({ sheetName: 'Deceased patients' })).toEqual([true, false]);
	});

	it('is not guessed from a code', async () => {
		const entries = await patients('Status', 'A', 'D');
		expect(entries.map(({ unreadable }) => unreadable)).toEqual([[], ['isGone']]);
	});
});

it.each([
	['patients', 'Remarks', 'Likes mornings', 'Deceased 2024'],
	['patients', 'Gym', 'Active', 'Inactive'],
	['patients', 'Date of death (GP notified)', '', '14/03/2024'],
	['diary', 'Cancelled via SMS', 'No', 'Yes'],
	['diary', 'Rescheduled', 'false', 'true'],
	['patients', 'Merged from', '', '4417'],
	['patients', 'Do not contact', 'No', 'Yes'],
	['diary', 'Outcome', 'Sent home', 'Cancelled'],
	['diary', 'Cancelled online', 'false', 'true'],
	['diary', 'Server time zone', '', 'Pacific Time'],
	['lab', 'As reported', 'see note', '<4'],
	['lab', 'Marker', 'x7', 'H'],
	['lab', 'operator_concept_id', '', '4171756'],
])('refuses %s with the column %s, which cannot be placed', async (kind, heading, ...cells) => {
	await expect(SHEETS[kind](heading, ...cells)).rejects.toMatchObject(
		refusal(`a column, "${heading.replace(/[()]/g, '.')}", .* row 3`),
	);
});

it.each([
	['patients', 'Remarks', 'Mother deceased', 'Left knee'],
	['patients', 'Alerts', 'Dead tooth', 'Cancelled last two visits'],
	['patients', 'Handedness', 'Right', 'Left'],
	['patients', 'Archive box', '12', '13'],
	['patients', 'NHS patient', 'Yes', 'No'],
	['diary', 'Date Scheduled', '1 Jun 2032', '2 Jun 2032'],
	['diary', 'Last appointment status', 'DNA', 'Cancelled'],
	['diary', 'Cancel by', '1 Jul 2032', '2 Jul 2032'],
	['lab', 'Result No', '1', '2'],
	['patients', 'Marital status', 'Married', 'Widowed'],
	['patients', 'Newsletter', 'Active', 'Inactive'],
	['patients', 'Last appointment status', 'Attended', 'Cancelled'],
	['patients', 'Next of kin deceased', 'No', 'Yes'],
	['patients', 'Patient source', 'Web', 'Friend'],
	['patients', 'State', 'Ohio', 'Maine'],
	['patients', 'National data opt-out', 'No', 'Yes'],
	['diary', 'Cancellation policy accepted', 'Yes', 'Yes'],
	['diary', 'Cancelled online', 'false', 'false'],
	['diary', 'Payment status', 'Paid', 'Cancelled'],
	['diary', 'Booking date', '1 Jun 2032', '2 Jun 2032'],
	['lab', 'Priority', 'Normal', 'High'],
	['lab', 'Ward', 'A', 'H'],
	['lab', 'Detection limit', '<1', '<2'],
	['lab', 'Result date', '25 Nov 2026', '26 Nov 2026'],
])('ignores and lists in %s the harmless column %s', async (kind, heading, ...cells) => {
	const fine = { isSkipped: false, problems: [], ignoredColumns: [heading] };
	expect(await SHEETS[kind](heading, ...cells)).toMatchObject([fine, fine]);
});

it('ignores a doubtful column that the user has ignored', async () => {
	const file = 'Name,DOB,Remarks\nAda Quill,3/4/1985,Deceased?';
	const entries = await read(patientLayout, file, { namedColumns: [{ heading: 'Remarks' }] });
	expect(entries).toMatchObject([{ isSkipped: false, ignoredColumns: ['Remarks'] }]);
});

it.each([
	['lab', 'Sgn', '<', { comparator: '<' }],
	['lab', 'Mark', 'HH', { isAbnormal: true }],
	['lab', 'Flag,Zed', 'N,H', { isAbnormal: true }],
	['lab', 'In', 'mmol/L', { units: 'mmol/L' }],
	['lab', 'Stage', 'Amended', { status: 'corrected' }],
	['lab', 'NORMAL_LOW,RangeHigh', '3,5', { lowerBound: 3, upperBound: 5 }],
	['diary', 'Stage', 'Cancelled by patient', { status: 'canceled' }],
	['diary', 'Status,deleted_at', 'booked,2026-01-01', { isCanceled: true }],
	['diary', 'Marked as No-Show', 'Yes', { isMissed: true }],
	['diary', 'Where from', 'Asia/Tokyo', { zone: 'Asia/Tokyo' }],
	['patients', 'Title,Street', 'ＭＲ.,Mill\u00a0Lane', { title: 'Mr', addressLine1: 'Mill Lane' }],
	['lab', 'Units', '10⁹/L', { units: '10⁹/L' }],
	['patients', 'Sex,Gender', 'F,Other', { sex: 'female' }],
	['patients', 'Email,E-mail address', 'a@example.com,a@example.com', { email: 'a@example.com' }],
	['patients', 'Address 2,Address 3', 'Leeds Road,Leeds', { addressLine2: 'Leeds Road, Leeds' }],
	['patients', 'Address,Street', '"Flat 2, Elm Row",Elm Row', { addressLine1: 'Flat 2, Elm Row' }],
	['patients', 'Post Code,address3,ADDR4', 'N1 9ZZ,Elm,Oak', { addressLine2: 'Elm, Oak' }],
	['patients', 'Mobile,mobile_country_dial_code', '0639981234,FR', { mobile: { country: 'FR' } }],
])('reads in %s the columns %s', async (kind, headings, cells, values) => {
	expect(await SHEETS[kind](headings, cells)).toMatchObject([{ values, problems: [] }]);
});

it("does not take a relative's number, which follows their name, for the patient's", async () => {
	const [{ values }] = await patients('Emergency contact,Contact number', 'Tom Quill,07700 900555');
	expect(values).not.toHaveProperty('phone');
});

it("takes the child for the patient, and never the parent with the child's birthday", async () => {
	const file = "First name,Last name,Child's name,Child's DOB\nJo,Reed,Cy Reed,1/2/2013";
	const [{ values }] = await read(patientLayout, file);

	expect(values).toEqual({ fullName: 'Cy Reed', dateOfBirth: '2013-02-01' });
	await expect(read(patientLayout, file.replace('\n', ',Email\n'))).rejects.toMatchObject(
		refusal('"Child\'s DOB"'),
	);
});

it('reports the rows of a visible sheet that it cannot read', async () => {
	const book = bookOf({
		Adults: [
			['Name', 'DOB'],
			['Ada Quill', '3/4/1985'],
		],
		Children: [
			['Name', 'Age'],
			['Cy Reed', 9],
		],
	});
	const problem = {
		isSkipped: false,
		problems: [expect.stringMatching(/"Children" has no column/)],
	};

	expect(await read(patientLayout, saved(book))).toMatchObject([
		{ problems: [] },
		problem,
		problem,
	]);
});

it('takes its separator from the headings, below any title', async () => {
	const file =
		'TABLE 1, of patients, by name\nName;DOB;Address\nQuill, Ada;3/4/1985;Flat 2, Elm, Oak';
	expect(await read(patientLayout, file)).toMatchObject([{ row: 3, problems: [] }]);
});

describe('month-first dates', () => {
	const born = async (...days: string[]) => {
		const rows = days.map((day) => `Al Lee,${day}`);
		return await read(patientLayout, ['Name,DOB,Joined', ...rows].join('\n'));
	};

	it('are copied so that they cannot be misread', async () => {
		const [first] = await born('04/03/85', '12/25/1970', '1/13/1990');

		expect(first.values).toMatchObject({ dateOfBirth: '1985-04-03' });
		expect([first.cells.DOB, first.copy.cells[1].text]).toEqual(['04/03/85', '03 Apr 85']);
	});

	it('in an ignored column refuse the file only where the dates that are read could be either', async () => {
		await expect(born('04/03/1985,12/25/2020', '05/06/1990,1/13/2021')).rejects.toMatchObject(
			refusal('month first under "Joined"'),
		);

		const [first] = await born('04/03/1985,12/25/2020', '25/06/1990,1/13/2021');
		expect(first.values).toMatchObject({ dateOfBirth: '1985-03-04' });
	});

	it('are refused beside a day-first date, or a date cell', async () => {
		const proofs = ['12/25/1970', '02/13/2003'];
		const rows = [dateCell(31110), ...proofs].map((day) => ['Al Lee', day]);

		await expect(born(...proofs, '25/12/1970')).rejects.toMatchObject(refusal('month first'));
		await expect(
			read(patientLayout, saved(bookOf({ All: [['Name', 'DOB'], ...rows] }))),
		).rejects.toMatchObject(refusal('month first'));
	});
});

it.each([
	[
		['5,9', '0,125', '1,250', '1.250,5', 'HPV 16,18'],
		['5.9', '0.125', '1.250', '1250.5', 'HPV 16,18'],
	],
	[
		['5,9', '6,1', '1.250'],
		['5.9', '6.1', undefined],
	],
	[
		['5,9', '6,1', '4.5'],
		[undefined, undefined, '4.5'],
	],
	[
		['1,250', '2,500'],
		[undefined, undefined],
	],
	[
		['5,9', '140'],
		[undefined, '140'],
	],
])('reads the results %j as %j', async (written, results) => {
	const rows = written.map((result) => `9990000107;K;${result};24 Nov 2026`);
	const entries = await read(labLayout, ['NHS No;Test;Result;Collected', ...rows].join('\n'));

	expect(entries.map(({ values }) => values['result']?.[0])).toEqual(results);
});

it.each([
	['Quill, Ada (Dr.)', 'Dr. Quill, Ada'],
	['Ben Marsh Jnr', 'Ben Marsh'],
	['Marsh III, Ben, PhD, FRCS', 'Marsh, Ben'],
	['Ada Obe', 'Ada Obe'],
	['Rahman, Md', 'Rahman, Md'],
	['JOÃO N’Diaye-Ó Sé', 'JOÃO N’Diaye-Ó Sé'],
	['RaÃºl Lee', undefined],
	['Ada Quill*', undefined],
	['Ada Quill (deceased)', undefined],
])('reads the name %s as %s', async (name, fullName) => {
	const [{ values }] = await read(patientLayout, `Name,DOB\n"${name}",3/4/1985`);
	expect(values).toEqual({ fullName, dateOfBirth: '1985-04-03' });
});

it.each([
	['06 39 98 12 34,France', 'FR'],
	['(212) 555-0123,USA', 'US'],
	['+44 7700 900123,India', 'GB'],
	['07700 900123,Jersey', 'GB'],
	['07700 900123,India', undefined],
])('takes the number and country %s for one of %s', async (cells, country) => {
	const [{ values }] = await patients('Mobile,Country', cells);
	expect(values['mobile']?.country).toBe(country);
});
