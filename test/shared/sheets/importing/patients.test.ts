import { read, utils } from '@e965/xlsx';

import { rowsOf, step } from '../../../support/steps';
import {
	expectPatientFile,
	FILE_NAMES,
	fileNamed,
	like,
	outcomes,
	PATIENT_FILES,
} from '../expected';
import { DIARY_FILES, LAB_FILES } from '../expectedRecords';
import { CONTINUE, PATIENTS, ADA, usePractice, useRegistered } from './practice';

const strangers = (count: number) =>
	rowsOf(count).map((_, index) => `Al,Lee,${index + 1}/1/${1960 + index},,`);

describe('patients', () => {
	it('has an expected result for every file', () => {
		expect(
			[
				...Object.keys(PATIENT_FILES),
				...Object.keys(DIARY_FILES),
				...Object.keys(LAB_FILES),
			].sort(),
		).toEqual(FILE_NAMES.sort());
	});

	it.each(Object.keys(PATIENT_FILES))(
		'reads %s, and stores nothing more from it again',
		async (name) => {
			const { clinic, patients } = await usePractice();

			expectPatientFile(name, (await patients(fileNamed(name), {}, CONTINUE)).json, clinic);

			const stored = clinic.data.patients.size;
			const again = await patients(fileNamed(name), {}, CONTINUE);
			expect(again.json.map(({ outcome }) => outcome)).not.toContain('created');
			expect(clinic.data.patients.size).toBe(stored);
		},
	);

	it('reports a difference, and applies it only when told to', async () => {
		const { clinic, patients, sent } = await usePractice();
		await patients(fileNamed('opt-out-1.csv'));

		const found = await patients(fileNamed('opt-out-2.csv'));
		const updated = await patients(fileNamed('opt-out-2.csv'), { updateExisting: true });
		const again = await patients(fileNamed('opt-out-2.csv'), { updateExisting: true });

		expect(outcomes([...found.json, ...updated.json, ...again.json])).toEqual(
			like('found: The SMS opt-out is "Yes" in the sheet', 'updated: The SMS opt-out', 'found'),
		);
		expect(sent('PATCH').map(({ body }) => body)).toEqual([{ is_opted_out_of_sms: true }]);
		expect(found.json[0].patient_id).toBe(clinic.data.patients.all()[0].id);
	});

	it('stores namesakes as two patients where the API lets it, and finds each again', async () => {
		const { patients } = await usePractice({ quirks: { patientMatching: 'never' } });

		const first = await patients(fileNamed('namesakes.csv'));
		const second = await patients(fileNamed('namesakes.csv'));

		expect(outcomes([...first.json, ...second.json])).toEqual(
			like('created', 'created', 'found', 'found'),
		);
		expect(new Set(second.json.map(({ patient_id }) => patient_id)).size).toBe(2);
	});

	it.each([
		['ADA,QUÍLL,3/4/85,,', 'found'],
		['Mo,Kerr,01/01/1960,9990000107,', 'conflict: .*has this NHS number'],
		[`${ADA},9990000123,`, 'conflict: .*another NHS number'],
		['Ada,Quill,04/03/1985,9990000107,', 'conflict: .*has this NHS number'],
		['Di,Lowe,,,', 'rejected: .*date of birth, an NHS number or an email'],
		[',Lowe,31/02/1990,9990000019,', 'rejected: "DOB".*"NHS No".*first name'],
	])('writes nothing for %s, whatever the API would match', async (row, outcome) => {
		const { patients, writes } = await useRegistered({ quirks: { patientMatching: 'never' } });

		const { json } = await patients([PATIENTS, row], { updateExisting: true });

		expect([outcomes(json), writes()]).toEqual([like(outcome), []]);
	});

	it('adds a twin, but no second record for a new surname or a corrected birthday', async () => {
		const { clinic, patients } = await usePractice({ quirks: { patientMatching: 'never' } });
		const email = 'q@example.com';
		clinic.act.addPatient({
			first_name: 'Ada',
			last_name: 'Quill',
			date_of_birth: '1985-04-03',
			email,
		});
		const rows = ['Eve,Quill,03/04/1985', 'Ada,Kerr,03/04/1985', 'Ada,Quill,04/03/1985'];

		const { json } = await patients([PATIENTS, ...rows.map((row) => `${row},,${email}`)]);

		expect(outcomes(json)).toEqual(
			like('created', 'conflict: .*another last name', 'conflict: .*another date of birth'),
		);
	});

	it.each([
		['Ada Mary,Quill,03/04/1985,,', 'form of the name'],
		['Ada,Quill-Kerr,03/04/1985,,', 'form of the name'],
		['Quill,Ada,03/04/1985,,', 'form of the name'],
		['Ada,Quill,04/03/1985,,', 'another date of birth'],
		['Cy,Reed,,9990000123,', 'no detail that shows'],
		['Di,Lowe,01/02/1990,,', 'no detail that shows'],
	])('makes no second record for %s, who may be registered', async (row, doubt) => {
		const { clinic, patients, writes } = await useRegistered({
			quirks: { patientMatching: 'never' },
		});
		clinic.act.addPatient({ first_name: 'Di', last_name: 'Lowe', date_of_birth: null });

		const { json } = await patients([PATIENTS, row]);

		expect([outcomes(json), writes()]).toEqual([like(`conflict: .*${doubt}`), []]);
	});

	it.each([
		[
			'Ada',
			'Quill',
			'1985-04-03',
			['found', 'conflict', 'conflict', 'conflict', 'created', 'created'],
		],
		[
			'John',
			'Nash',
			'1959-09-09',
			['conflict', 'conflict', 'conflict', 'found', 'created', 'created'],
		],
		[
			'Mia',
			'Lowe',
			'2015-02-01',
			['conflict', 'conflict', 'conflict', 'conflict', 'found', 'created'],
		],
	])(
		'adds no slip beside %s %s, and every twin',
		async (first_name, last_name, date_of_birth, rows) => {
			const { clinic, patients } = await usePractice();
			clinic.act.addPatient({ first_name, last_name, date_of_birth, mobile: '07700900102' });

			const { json } = await patients(fileNamed('one-slip-apart.csv'));

			expect(json.map(({ outcome }) => outcome)).toEqual(rows);
		},
	);

	it('adds similar patients under Allow Similar, and finds each again without it', async () => {
		const { patients } = await usePractice();
		const file = fileNamed('one-slip-apart.csv');

		const allowed = await patients(file, { options: { allowSimilar: true } });
		const again = await patients(file);

		expect(outcomes(allowed.json)).toEqual(Array(6).fill('created'));
		expect(outcomes(again.json)).toEqual(Array(6).fill('found'));
	});

	it('adds no repeat and no second holder of an NHS number under Allow Similar', async () => {
		const { patients } = await useRegistered({ quirks: { patientMatching: 'never' } });
		const rows = ['Mo,Kerr,01/01/1960,9990000107,', 'Di,Lowe,1/2/1990,,', 'DI,LOWE,1/2/1990,,'];

		const { json } = await patients([PATIENTS, ...rows], { options: { allowSimilar: true } });

		expect(outcomes(json)).toEqual(
			like('conflict: .*this NHS number', 'created', 'skipped: .*row 3'),
		);
	});

	it('stores nobody where a row could be either of a parent and a child', async () => {
		const { patients } = await usePractice();
		const rows = ['1/2/1960', '9/9/1992', ''].map((born) => `Al,Lee,${born},,lee@example.com`);

		for (const order of [rows, rows.toReversed()]) {
			const { json } = await patients([PATIENTS, ...order]);
			expect(json.map(({ outcome }) => outcome)).toEqual(Array(3).fill('conflict'));
		}
	});

	it('never takes the relative that the API gives back for the patient', async () => {
		const { patients } = await usePractice({ quirks: { patientMatching: 'email' } });

		const { json } = await patients([
			PATIENTS,
			`${ADA},,q@example.com`,
			'Bo,Quill,1/1/2015,,q@example.com',
		]);

		expect(outcomes(json)).toEqual(like('created', 'conflict: .*another patient'));
		expect(json[1].patient_id).toBeUndefined();
	});

	it('stores a repeated row once, and neither of two that disagree', async () => {
		const { clinic, patients } = await usePractice({ quirks: { patientMatching: 'never' } });
		const rows = [
			`${ADA},,`,
			`${ADA},9990000107,`,
			'Cy,Reed,1/2/2003,,a@example.com',
			'Cy,Reed,1/2/2003,,b@example.com',
		];

		const { json } = await patients([PATIENTS, ...rows]);

		expect(outcomes(json)).toEqual(
			like('created', 'skipped: .*row 2', 'conflict: .*email', 'conflict: .*email'),
		);
		expect(clinic.data.patients.all()).toMatchObject([{ nhs_number: '9990000107' }]);
	});

	it('splits a name only where there is one way to', async () => {
		const { clinic, patients } = await usePractice();
		const names = ['"Lloyd Webb, Mary Jo"', 'Dr Ben Marsh', 'REED Cy', 'Amy Jo Kerr', 'Cher'];

		const { json } = await patients(['Name,DOB', ...names.map((name) => `${name},3/4/1985`)]);

		expect(outcomes(json).slice(3)).toEqual(
			like('rejected: .*more than one way', 'rejected: .*name'),
		);
		expect(clinic.data.patients.all()).toMatchObject([
			{ first_name: 'Mary Jo', last_name: 'Lloyd Webb' },
			{ title: 'Dr', first_name: 'Ben', last_name: 'Marsh' },
			{ first_name: 'Cy', last_name: 'REED' },
		]);
	});

	it('takes items as rows, with a heading that the user names', async () => {
		const { run } = await usePractice();
		const columns = { column: [{ heading: 'Geboren', field: 'dateOfBirth' }] };
		const rows = [
			{ Name: 'Ada Quill', Geboren: 25927, Pet: 'Cat' },
			{ Name: 'Ben Marsh', Geboren: 'soon' },
		];

		const { items } = await run(step('patient.import', { columns }), { rows });

		expect(items).toMatchObject([
			{ json: { row: 2, outcome: 'created', ignored_columns: ['Pet'] }, pairedItem: { item: 0 } },
			{ json: { row: 3, outcome: 'rejected' }, pairedItem: { item: 1 } },
		]);
	});

	it('gives the rows to correct as a workbook of text, which can be uploaded again', async () => {
		const { patients } = await usePractice();
		const options = { correctionsField: 'fix' };

		const { items } = await patients([PATIENTS, `${ADA},,`, '=1+1,Lee,31/02/1985,,'], { options });

		const book = Buffer.from(items[0].binary.fix.data, 'base64');
		const [sheet] = Object.values(read(book, { cellNF: true }).Sheets);
		expect(sheet.A2).toMatchObject({ t: 's', v: '=1+1', z: '@' });
		expect(sheet.A2.f).toBeUndefined();
		expect(utils.sheet_to_json(sheet)).toMatchObject([
			{ 'Original row': '3', Problem: expect.stringContaining('"DOB"') },
		]);
		expect((await patients(book)).json[0].problems).toEqual(items[1].json.problems);
	});

	it('gives the same report in a dry run, with the time that the real one takes', async () => {
		const { patients, writes } = await usePractice({ rateLimits: true });
		const file = [PATIENTS, ...strangers(25), 'Di,,,,'];

		const dry = await patients(file, { options: { dryRun: true } });
		expect(writes()).toEqual([]);
		const start = Date.now();
		const real = await patients(file);

		expect(outcomes(dry.json)).toEqual(outcomes(real.json));
		expect(dry.json[0]).toMatchObject({ dry_run: true, estimated_minutes: 3 });
		expect((Date.now() - start) / 60_000).toBeGreaterThan(1.9);
		expect((Date.now() - start) / 60_000).toBeLessThan(3.5);
	});

	it('sends a sheet that fits the free allowance at once', async () => {
		const { patients, writes } = await usePractice({ rateLimits: true });
		const start = Date.now();
		await patients([PATIENTS, ...strangers(10)]);

		expect(writes()).toHaveLength(10);
		expect(Date.now() - start).toBeLessThan(30_000);
	});

	it('finds every known patient although a cursor expires during a wait', async () => {
		const quirks = { cursorLifetimeMs: 30_000, maxPageSize: 3 };
		const { clinic, patients, writes } = await usePractice({ empty: true, quirks });
		const rows = rowsOf(8)
			.map((_, index) => clinic.act.addPatient({ date_of_birth: `199${index}-01-01` }))
			.map((each) => `${each.first_name},${each.last_name},${each.date_of_birth}`);
		clinic.faults.add({ kind: 'rateLimit', path: '/v1/patients', skip: 1 });
		const { json } = await patients([PATIENTS, ...rows]);

		expect(clinic.requests.map(({ status }) => status)).toContain(400);
		expect([outcomes(json), writes()]).toEqual([Array(8).fill('found'), []]);
	});

	it('stops at an outage, says how far it got, and goes on from there next time', async () => {
		const { clinic, patients } = await usePractice();
		const file = [PATIENTS, `${ADA},,`, 'Ben,Marsh,25/12/1970,,', 'Cy,Reed,1/2/2003,,'];
		clinic.faults.add({
			kind: 'reply',
			status: 403,
			method: 'POST',
			path: '/v1/patients',
			skip: 1,
		});

		const { error } = await patients(file);

		expect(error.description).toContain('1 created, 2 rejected');
		expect(outcomes((await patients(file)).json)).toEqual(['found', 'created', 'created']);
	});

	it('finds 1,000 known patients among 20,000 within 3 minutes, with no write', async () => {
		const { clinic, patients, writes } = await usePractice({ rateLimits: true });
		const born = (index: number) => new Date(index * 86_400_000).toISOString().slice(0, 10);
		const known = Array.from({ length: 20_000 }, (_, index) =>
			clinic.act.addPatient({ date_of_birth: born(index) }),
		);
		const rows = known
			.filter((_, index) => index % 20 === 0)
			.map((each) => `${each.first_name},${each.last_name},${each.date_of_birth}`);

		const start = Date.now();
		const { json } = await patients([PATIENTS, ...rows]);

		expect(Date.now() - start).toBeLessThan(180_000);
		expect([outcomes(json), writes()]).toEqual([Array(1000).fill('found'), []]);
	}, 120_000);
});

it.each([
	['Eve Hart,01/02/1981,+44 7700 900777', 'conflict: .*another date of birth'],
	['Eve Harte,01/02/1980,07700 900777', 'conflict: .*another last name'],
	['Eve Hart,09/09/1984,07700 900777', 'conflict: .*contact details, but another date of birth'],
	['Eve Hart,09/09/1984,07700 900778', 'created'],
	['Eve Hart,09/09/2012,07700 900777', 'created'],
	['Amy Hart,01/02/1980,07700 900777', 'created'],
])('beside a patient who has only a mobile, %s is %s', async (row, outcome) => {
	const { patients } = await usePractice();
	await patients(['Name,DOB,Mobile', 'Eve Hart,01/02/1980,07700900777']);

	const { json } = await patients(['Name,DOB,Mobile', row]);

	expect(outcomes(json)).toEqual(like(outcome));
});
