import { read } from '@e965/xlsx';

import { seededRandom } from '../../../support/random';
import { rowsOf } from '../../../support/steps';
import { outcomes } from '../expected';
import { bookOf, dateCell, saved } from '../workbooks';
import { CONTINUE, LAB, adas, usePractice, useRegistered } from './practice';

describe('every row', () => {
	const NAMES = [
		'Ada Quill,03/04/1985',
		'Ben Marsh,25/12/1970',
		'Cy Reed,01/02/2003',
		'Di Lowe,01/02/1990',
		'Ed Fox,5/6/1950',
	];
	const DAYS = ['12/07/2032', '13/07/2032', '14/07/2032'];
	const KINDS = {
		patients: {
			table: 'patients',
			id: 'patient_id',
			headings: 'NHS No,Email',
			cells: [
				['', '', '9990000107', '9990000123'],
				['', 'a@example.com'],
			],
		},
		bookings: {
			table: 'bookings',
			id: 'booking_id',
			headings: 'Date,Time,Service',
			cells: [DAYS, ['9am', '2pm'], ['GP follow-up']],
		},
		results: {
			table: 'testResults',
			id: 'test_result_id',
			headings: 'Date,Test,Result',
			cells: [DAYS.map((day) => day.replace('2032', '2022')), ['Na', 'K'], ['5', '<1']],
		},
	} as const;

	it.each(Object.keys(KINDS))(
		'of any sheet of %s is reported once, and truly, on a bad day',
		async (kind) => {
			const { table, id, headings, cells } = KINDS[kind];
			const seen = new Set();
			for (let seed = 1; seed <= 8; seed++) {
				const random = seededRandom(seed);
				const practice = await useRegistered({
					quirks: { patientMatching: random.pick(['never', 'email', 'name']) },
				});
				const { data, faults } = practice.clinic;
				const spoilt = (cell: string) =>
					random.chance(0.06) ? random.pick(['', '#REF!', 'NULL', 'x,y', '"a\nb"']) : cell;
				const aRow = () =>
					[...random.pick(NAMES).split(','), ...cells.map(random.pick)].map(spoilt).join();
				const lines = rowsOf(random.int(1, 25)).map(() =>
					random.chance(0.15) ? random.pick(['', ' ', ',,', 'Total,3']) : aRow(),
				);
				const file = ['Export', `Name,DOB,${headings}`, aRow(), ...lines];
				const before = data[table].size;
				faults.random({ seed, rate: 0.2, kinds: ['dropAfter', 'dropBefore', 'serverError'] });
				faults.add({
					kind: 'reply',
					status: random.pick([403, 422]),
					method: 'POST',
					skip: random.int(0, 3),
				});

				const { json } = await practice[kind](file, {}, CONTINUE);

				const numbers = file.flatMap((line, index) =>
					index > 1 && /[^ ,]/.test(line) ? index + 1 : [],
				);
				expect({ seed, rows: json.map(({ row }) => row) }).toEqual({ seed, rows: numbers });
				const created = json.filter(({ outcome }) => outcome === 'created').map((row) => row[id]);
				const stored = data[table]
					.all()
					.map((record) => record.id)
					.slice(before);
				const inDoubt = outcomes(json).filter((outcome) => outcome.includes('not certain'));
				expect(stored).toEqual(expect.arrayContaining(created));
				expect(stored.length).toBeLessThanOrEqual(new Set(created).size + inDoubt.length);
				expect(
					json.filter(
						({ outcome, problems }) =>
							!['created', 'found'].includes(outcome) && problems.length === 0,
					),
				).toEqual([]);
				for (const { outcome } of json) seen.add(outcome);
			}
			expect([...seen]).toEqual(expect.arrayContaining(['created', 'rejected', 'skipped']));
		},
	);
});

describe('the rows to correct', () => {
	const options = { correctionsField: 'fix' };
	const workbookOf = ({ items }) => Buffer.from(items[0].binary.fix.data, 'base64');

	function retyped(bytes: Buffer, cells: Record<string, string>) {
		const book = read(bytes);
		for (const [at, v] of Object.entries(cells))
			book.Sheets[book.SheetNames[0]][at] = { t: 's', v };
		return saved(book);
	}

	const from1904 = bookOf({
		Old: [
			['Name', 'DOB'],
			['Al Lee', 25927],
		],
	});
	from1904.Workbook = { WBProps: { date1904: true } };
	const titre = [...adas('R1', 'Titre', '').split(',')] as unknown[];
	titre[5] = dateCell(80 / 1440, 'h:mm');

	it.each([
		[
			'a stray comma',
			'patients',
			['Name,DOB,Address,Town', 'Al Lee,1/2/1990,Flat 2, 1 High St,Leeds'],
		],
		['a bare day from 1904', 'patients', saved(from1904)],
		['a titre that became a time', 'results', saved(bookOf({ Lab: [LAB.split(','), titre] }))],
	] as const)('store nothing until they are corrected: %s', async (_, kind, content) => {
		const practice = await useRegistered();

		let file = content as Buffer | string[];
		for (let upload = 0; upload < 3; upload++) {
			const result = await practice[kind](file, { options });
			expect(result.json).toMatchObject([{ outcome: 'rejected' }]);
			file = workbookOf(result);
		}

		expect(practice.writes()).toEqual([]);
	});

	it('are stored once shifted values are put back', async () => {
		const { clinic, patients } = await usePractice();
		const file = ['Name,DOB,Address,Town', 'Al Lee,1/2/1990,Flat 2, 1 High St,Leeds'];
		const book = workbookOf(await patients(file, { options }));

		await patients(retyped(book, { C2: 'Flat 2, 1 High St', D2: 'Leeds', G2: '' }));

		expect(clinic.data.patients.all()).toMatchObject([
			{ address_line_1: 'Flat 2, 1 High St', city: 'Leeds' },
		]);
	});

	it.each([
		['Column D', 'mobile', '07700900111'],
		['Column D', 'ignore', '07700900222'],
	])('are read with the same Sheet Name, and %s as %s', async (heading, field, mobile) => {
		const { clinic, patients } = await usePractice();
		const settings = {
			columns: { column: [{ heading, field }] },
			options: { ...options, sheetName: 'Current' },
		};
		const Current = [
			[null, 'Name', 'DOB', 'Mobile', 'Mobile'],
			[null, 'Al Lee', '31/02/1990', '07700900111', '07700900222'],
		];
		const book = workbookOf(await patients(saved(bookOf({ Current })), settings));

		await patients(retyped(book, { C2: '01/02/1990' }), settings);

		expect(clinic.data.patients.all()).toMatchObject([{ date_of_birth: '1990-02-01', mobile }]);
	});
});
