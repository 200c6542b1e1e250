import { read } from '@e965/xlsx';

import { like, outcomes } from '../expected';
import { saved } from '../workbooks';
import { ADAS_VISIT, adas, DIARY, LAB, useRegistered } from './practice';

describe('a corrected patient list', () => {
	it('names the likely patient, and one who has since died', async () => {
		const { patients, writes } = await useRegistered();

		const { json } = await patients([
			'Name,DOB,Status',
			'Ada Quill,04/03/1985,',
			'Ben Marsh,25/12/1970,Deceased',
		]);

		expect([outcomes(json), writes()]).toEqual([
			like(
				'conflict: The registered patient Ada Quill .born 3 Apr 1985.*Allow Similar',
				'conflict: .*Ben Marsh.*Record the death',
			),
			[],
		]);
	});

	it.each([
		['Deceased', 'conflict'],
		['Merged', 'created'],
	])('gives a patient who also has a %s row the outcome %s', async (status, outcome) => {
		const { patients } = await useRegistered();

		const { json } = await patients([
			'Name,DOB,Status',
			'Di Lowe,1/2/1990,Active',
			`Di Lowe,1/2/1990,${status}`,
		]);

		expect(json.map((row) => row.outcome)).toEqual([outcome, 'skipped']);
	});
});

describe('a corrected diary', () => {
	const on = (day: number, row = ADAS_VISIT) => row.replace('12/07', `${day}/07`);
	const bens = ADAS_VISIT.replace('Ada Quill,03/04/1985', 'Ben Marsh,25/12/1970');

	it.each([
		[
			'a visit on another day',
			[on(12, bens).replace('09:30', '11:00'), on(16)],
			'conflict: .*12 Jul 2032, 09:30',
		],
		['a further visit beside the booked one', [on(12), on(16)], 'created'],
		["the next week's visit", [on(19, bens), on(20)], 'created'],
		[
			'another service',
			[
				on(12, bens).replace('09:30', '11:00'),
				on(16).replace('Okafor,GP follow-up', ',Physiotherapy session'),
			],
			'created',
		],
	])('with %s', async (_, rows, outcome) => {
		const { bookings } = await useRegistered();
		await bookings([DIARY, ADAS_VISIT]);

		const { json } = await bookings([DIARY, ...rows]);

		expect(outcomes(json).slice(1)).toEqual(like(outcome));
	});

	it('is judged in its rows to correct as it was in the whole sheet', async () => {
		const { clinic, bookings } = await useRegistered();
		const options = { correctionsField: 'fix' };
		await bookings([DIARY, ADAS_VISIT]);
		const rows = [
			on(13),
			on(14, bens).replace('09:30', '9;30'),
			on(15, bens),
			on(12, bens).replace('09:30', '11;00'),
		];
		const { items } = await bookings(
			[
				DIARY,
				...rows,
				on(12).replace('Ada Quill,03/04/1985', 'Cy Reed,1/2/2003').replace('09:30', '15:00'),
			],
			{ options },
		);
		const book = read(Buffer.from(items[0].binary.fix.data, 'base64'));
		Object.assign(Object.values(book.Sheets)[0], {
			D3: { t: 's', v: '09:30' },
			D4: { t: 's', v: '11:00' },
		});

		const { json } = await bookings(saved(book));

		expect(outcomes(json)).toEqual(like('conflict: .*12 Jul 2032, 09:30', 'created', 'created'));
		expect([clinic.data.bookings.size, json[0].ignored_columns]).toEqual([5, []]);
	});

	it('says where a patient who has died is still booked', async () => {
		const { bookings } = await useRegistered();
		await bookings([DIARY, ADAS_VISIT]);

		const { json } = await bookings([
			`${DIARY},Patient status`,
			`${ADAS_VISIT},Deceased`,
			`${on(13)},Deceased`,
		]);

		expect(outcomes(json)).toEqual(
			like('conflict: .*Deceased.*still booked', 'skipped: .*Deceased'),
		);
	});

	it('finds a move across months, and reads no century for a wrong year', async () => {
		const { bookings, sent } = await useRegistered();
		await bookings([DIARY, ADAS_VISIT.replace('12/07', '12/10')]);
		const rows = [
			ADAS_VISIT,
			bens.replace('12/07/2032', '12/01/2033'),
			bens.replace('2032', '2132'),
		];

		const { json } = await bookings([DIARY, ...rows], { options: { dryRun: true } });

		expect(outcomes(json)[0]).toMatch(/^conflict: .*12 Oct 2032/);
		expect(sent('GET').length).toBeLessThan(40);
	});
});

describe('a corrected lab sheet', () => {
	const HEADINGS = `${LAB},Range,Flag,Comment`;
	const sodium = `${adas('R1', 'Sodium', '140')},133-146,,`;
	const potassium = (rest: string, status = 'F') =>
		`${adas('R1', 'Potassium', '5.1', status)},${rest}`;
	const FIRST = [HEADINGS, sodium, potassium('3.5-5.3,,Fasting')];

	it.each([
		['3.5-5.3,,"Sample mislabelled, disregard"', 'C', { notes: 'Sample mislabelled, disregard' }],
		['3.5-5.3,,Haemolysed', 'F', { notes: 'Haemolysed' }],
		['3.5-5.0,,Fasting', 'F', { reference_range_upper_bound: 5 }],
		['3.5-5.3,H,Fasting', 'F', { is_abnormal: true }],
		['3.5-5.3,,', 'F', { notes: null }],
	])('files %s with status %s once, in its whole panel', async (rest, status, item) => {
		const { clinic, results } = await useRegistered();
		await results(FIRST);
		const file = [HEADINGS, potassium(rest, status)];

		const reports = [await results(file), await results(file), await results(FIRST)];

		expect(reports.flatMap(({ json }) => outcomes(json))).toEqual(
			like('created', 'found', 'found', 'found: .*later corrected'),
		);
		expect(clinic.data.testResults.all().slice(1)).toMatchObject([
			{
				title: 'Correction: Renal (report R1)',
				test_result_items: [
					{ ...item, observation_value: 5.1, status: 'corrected' },
					{ observation_name: 'Sodium', reference_range_lower_bound: 133, status: 'final' },
				],
			},
		]);
	});

	it('files nothing for a sheet that only says less', async () => {
		const { results } = await useRegistered();
		await results(FIRST);

		const { json } = await results([LAB, adas('R1', 'Potassium', '5.1')]);

		expect(outcomes(json)).toEqual(['found']);
	});

	it('carries the latest of each value, and does not bring an old one back for its comment', async () => {
		const { clinic, results } = await useRegistered();
		await results(FIRST);
		await results([LAB, adas('R1', 'Potassium', '6.1', 'C')]);

		const stale = await results([HEADINGS, potassium(',,Repeat')]);
		await results([LAB, adas('R1', 'Sodium', '131', 'C')]);

		expect(outcomes(stale.json)).toEqual(like('conflict: .*another result'));
		expect(clinic.data.testResults.all().at(-1).test_result_items).toMatchObject([
			{ observation_value: 131 },
			{ observation_value: 6.1 },
		]);
	});

	it.each(['F', 'C'])("files no report that is on another patient's record: %s", async (status) => {
		const { clinic, results } = await useRegistered();
		await results(FIRST);
		const bens = (report: string) =>
			`${report},9990000115,25/12/1970,Renal,Sodium,140,${status},24/11/2026 09:30`;

		const { json } = await results([LAB, bens('r1'), bens('R11')]);

		expect(outcomes(json)).toEqual(like("conflict: .*another patient's record", 'created'));
		expect(JSON.stringify(json[0])).not.toMatch(/Ada|Quill/);
		expect(clinic.data.testResults.size).toBe(2);
	});

	it.each([
		['another value at another time', [adas('R1', 'Potassium', '6.8').replace('09:30', '09:35')]],
		['two final values', [adas('R1', 'Potassium', '5.1'), adas('R1', 'Potassium', '6.8')]],
		['a value that it also cancels', [adas('R2', 'Urea', '5'), adas('R2', 'Urea', '5', 'W')]],
	])('files nothing from a report with %s', async (_, rows) => {
		const { clinic, results } = await useRegistered();
		await results(FIRST);

		const { json } = await results([LAB, ...rows]);

		expect([json[0].outcome, clinic.data.testResults.size]).toEqual(['conflict', 1]);
	});

	const unnumbered = adas('', 'Glucose', '5');
	it.each([
		['another time', [unnumbered.replace('09:30', '09:45')], ['conflict']],
		['another panel', [unnumbered.replace('Renal', 'Sugar')], ['conflict']],
		['another day', [unnumbered.replace('24/11', '25/11')], ['created']],
		['another time and value', [adas('', 'Glucose', '7').replace('09:30', '11:30')], ['created']],
		['both samples', [unnumbered, unnumbered.replace('09:30', '11:30')], ['found', 'created']],
	])('with no report number and %s', async (_, rows, expected) => {
		const { results } = await useRegistered();
		await results([LAB, unnumbered]);

		const { json } = await results([LAB, ...rows]);

		expect(json.map(({ outcome }) => outcome)).toEqual(expected);
	});

	it('files no canceled result, and says where one is filed', async () => {
		const { results } = await useRegistered();
		await results(FIRST);

		const { json } = await results([
			LAB,
			adas('R1', 'Sodium', '140', 'Entered in error'),
			adas('R2', 'Urea', '', 'X'),
			adas('R2', 'Chloride', '99'),
			adas('R2', 'Calcium', '2'),
		]);

		expect(outcomes(json)).toEqual(
			like('conflict: .*Withdraw', 'skipped: .*not filed', 'created', 'created'),
		);
		expect(json[0].totals).toMatchObject({ rows: 4, created: 2, conflict: 1, records_created: 1 });
	});
});
