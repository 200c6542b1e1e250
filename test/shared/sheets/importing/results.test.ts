import { rowsOf } from '../../../support/steps';
import { fileNamed, like, outcomes } from '../expected';
import { LAB_FILES } from '../expectedRecords';
import { LAB, adas, usePractice, useRegistered } from './practice';

describe('test results', () => {
	it.each(Object.keys(LAB_FILES))('reads %s, and finds it all again', async (name) => {
		const { clinic, results, ids } = await useRegistered();

		const { json } = await results(fileNamed(name));
		LAB_FILES[name](json, clinic, ids);

		expect(outcomes((await results(fileNamed(name))).json)).toEqual(
			outcomes(json).map((outcome) => outcome.replace('created', 'found')),
		);
	});

	it.each([
		['9990000107,', 'rejected: .*two of'],
		['9990000107,25/12/1970', 'rejected: No registered patient'],
	])('files nothing under %s', async (identifiers, outcome) => {
		const { results, writes } = await useRegistered();

		const { json } = await results([LAB, `R1,${identifiers},Renal,NA,140,F,24/11/2026`]);

		expect([outcomes(json), writes()]).toEqual([like(outcome), []]);
	});

	it('holds back a report that has a bad row, or rows of two patients', async () => {
		const { results, writes } = await useRegistered();
		const bens = 'R2,9990000115,25/12/1970,Renal,K,4,F,24/11/2026';

		const { json } = await results([
			LAB,
			adas('R1', 'NA', '140'),
			adas('R1', 'K', '"5,4"'),
			adas('R2', 'Urea', '5'),
			bens,
		]);

		expect(outcomes(json)).toEqual(
			like(
				'rejected: .*waits until row 3',
				'rejected: "Result"',
				'conflict: .*row 5',
				'conflict: .*row 4',
			),
		);
		expect(writes()).toEqual([]);
	});

	describe('with no report numbers', () => {
		const HEADINGS = 'NHS No,DOB,Panel,Test,Result,Collected';
		const [ADA, BEN] = ['9990000107,03/04/1985', '9990000115,25/12/1970'];
		const row = (patient, test, day = '24/11/2026', panel = 'Renal') =>
			`${patient},${panel},${test},5,${day}`;

		it.each([
			['time is no date', row(ADA, 'K', '31/11/2026')],
			['NHS number is mistyped', row('9990000108,03/04/1985', 'K')],
			['date of birth is wrong', row('9990000107,04/03/1985', 'K')],
			['patient is left blank', row(',', 'K')],
			['patient and time are left blank', row(',', 'K', '')],
		])('holds back the rest of a panel for a row whose %s', async (_, bad) => {
			const { results } = await useRegistered();

			const { json } = await results([HEADINGS, row(ADA, 'NA'), bad, row(BEN, 'NA')]);

			expect(outcomes(json)).toEqual(
				like('rejected: .*waits until row 3', 'rejected: .', 'created'),
			);
		});

		it('files the results that a bad row cannot be part of', async () => {
			const { results } = await useRegistered();

			const { json } = await results([
				HEADINGS,
				row(ADA, 'NA'),
				row(ADA, 'K'),
				row(ADA, 'Hb', '24/11/2026', 'Blood count'),
				row(ADA, 'K', '31/11/2026'),
				row('9990000108,03/04/1985', 'Urea', '25/11/2026'),
				row('9990000123,01/02/1960', 'Urea'),
			]);

			expect(json.map(({ outcome }) => outcome)).toEqual([
				...['created', 'created', 'created'],
				...['rejected', 'rejected', 'rejected'],
			]);
		});
	});

	it('adds what a later sheet adds, corrects or completes, and no unexplained change', async () => {
		const { results } = await useRegistered();
		await results([
			LAB,
			adas('R1', 'NA', '140'),
			adas('R1', 'K', '5'),
			adas('R1', 'Urea', '', 'P'),
			adas('R2', 'Cl', '99'),
		]);

		const { json } = await results([
			LAB,
			adas('R1', 'NA', '140'),
			adas('R1', 'K', '4', 'C'),
			adas('R1', 'Urea', '5'),
			adas('R1', 'Mg', '1'),
			adas('R2', 'Cl', '101'),
		]);

		expect(outcomes(json)).toEqual(
			like('found', 'created', 'created', 'created', 'conflict: .*another result'),
		);
	});

	it('files each of several samples that have the same test, time and finding', async () => {
		const { clinic, results } = await useRegistered();
		const rows = ['R1', 'R2', 'R3'].map((report) => adas(report, 'Culture', 'No growth'));

		const first = await results([LAB, ...rows.slice(0, 2)]);
		const second = await results([LAB, ...rows]);

		expect(outcomes([...first.json, ...second.json])).toEqual(
			like('created', 'created', 'found', 'found', 'created'),
		);
		expect(clinic.data.testResults.size).toBe(3);
	});

	it.each([
		['09:30', '09:45'],
		['Renal', 'Kidney'],
	])('does not file a report again when its %s is corrected to %s', async (wrong, right) => {
		const { clinic, results } = await useRegistered();
		const row = adas('R1', 'NA', '140');
		await results([LAB, row]);

		const { json } = await results([LAB, row.replace(wrong, right)]);

		expect(outcomes(json)).toEqual(like('conflict: .*another time or panel'));
		expect(clinic.data.testResults.size).toBe(1);
	});

	it('files 1,000 reports in 10 writes, and none again', async () => {
		const { clinic, results, writes } = await usePractice();
		const known = rowsOf(100).map(({ index }) =>
			clinic.act.addPatient({ date_of_birth: `${1920 + Number(index)}-04-03` }),
		);
		const rows = known.flatMap(({ first_name, last_name, date_of_birth }) =>
			rowsOf(10).map(
				({ index }) =>
					`${first_name},${last_name},${date_of_birth},Sodium,140,${Number(index) + 1}/11/2020,09:30`,
			),
		);
		const file = ['Forename,Surname,DOB,Test,Result,Date,Time', ...rows];

		await results(file);
		const again = await results(file);

		expect([clinic.data.testResults.size, writes().length]).toEqual([1000, 10]);
		expect(outcomes(again.json)).toEqual(Array(1000).fill('found'));
	});
});

describe('a result that is corrected back to its first value', () => {
	const [first, second, third] = [
		adas('R1', 'Potassium', '4.1'),
		adas('R1', 'Potassium', '6.1', 'C'),
		adas('R1', 'Potassium', '4.1', 'C'),
	];

	it('is pointed out, as the first sheet is, and neither is filed again', async () => {
		const { results, clock } = await useRegistered();

		const reports: string[] = [];
		for (const row of [first, second, third, first, second]) {
			reports.push(...outcomes((await results([LAB, row])).json));
			clock.advance(2000);
		}

		expect(reports).toEqual(
			like('created', 'created', 'found: .*later corrected', 'found: .*later corrected', 'found'),
		);
	});

	it('is filed last in the same sheet, and only once', async () => {
		const { results, clinic } = await useRegistered();

		for (let upload = 0; upload < 2; upload++) await results([LAB, first, second, third, third]);

		expect(clinic.data.testResults.all()).toMatchObject([
			{ test_result_items: [4.1, 6.1, 4.1].map((value) => ({ observation_value: value })) },
		]);
	});
});
