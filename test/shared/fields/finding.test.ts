import { SEED } from '../../../sandbox/clinic';
import { byId, rowsOf, step } from '../../support/steps';
import { useClinic } from '../../support/useClinic';

describe('Patient > Find', () => {
	const DETAILS = ['fullName', 'firstName', 'lastName', 'dateOfBirth', 'email', 'phoneNumber'];
	const find = step(
		'patient.find',
		Object.fromEntries(
			[...DETAILS, 'nhsNumber', 'patientNumber'].map((name) => [name, `={{ $json.${name} }}`]),
		),
	);
	const findBy = (...names) =>
		step('patient.find', Object.fromEntries(names.map((name) => [name, `={{ $json.${name} }}`])));
	const oNeill = { first_name: 'Siân', last_name: 'O’Neill', date_of_birth: '1985-04-03' };

	it.each([{}, { dateOfBirth: '03/04/85' }])('matches a name as typed, with %j', async (other) => {
		const { clinic, run } = await useClinic();
		const { id } = clinic.act.addPatient(oNeill);
		const rows = [
			...[
				"SIAN O'NEILL",
				'O’Neill, Siân',
				"Ms Siân O'Neill",
				'Sia\u0302n ONeill',
				'o neill sian',
			].map((fullName) => ({ fullName })),
			{ firstName: 'sian', lastName: "O'Neill" },
		];

		for (const row of rows) {
			const { json } = await run(step('patient.find', { ...row, ...other }));
			expect(json).toMatchObject([{ match: 'found', id, first_name: 'Siân' }]);
		}
	});

	it('gives one item for each row, and nothing of anyone who is not found', async () => {
		const { clinic, run } = await useClinic();
		const { patient_number } = (
			await run(step('patient.get', { patientId: byId(SEED.patients.wei) }))
		).json[0];
		clinic.act.addPatient({ first_name: 'Zoe', last_name: 'Ball', email: 'zoe@example.com' });
		clinic.act.addPatient({ first_name: 'Zoë', last_name: 'Ball', email: 'zoe@example.com' });
		const { items, json } = await run(find, {
			rows: [
				{ fullName: 'Zoe Ball', email: 'zoe@example.com' },
				{ fullName: 'John Smith', dateOfBirth: '17/02/1991' },
				{ fullName: 'John Smith', dateOfBirth: '17/02/1991', nhsNumber: '999 000 0034' },
				{ fullName: 'Wei Zhang', nhsNumber: '999 000 0018' },
				{ fullName: 'Jon Smith', dateOfBirth: '17/02/1991' },
				{ nhsNumber: 9990000026 },
				{ patientNumber: ` ${patient_number} ` },
				{ fullName: 'Amara Nwosu', phoneNumber: '07700 900204', email: 'AMARA@example.com' },
			],
		});
		const found = (key) => expect.objectContaining({ match: 'found', id: SEED.patients[key] });
		const none = (similar_count) => ({ match: 'none', match_count: 0, similar_count });

		expect(json).toEqual([
			{ match: 'ambiguous', match_count: 2 },
			found('johnSmithJunior'),
			...[2, 1, 1].map(none),
			...['sian', 'wei', 'amara'].map(found),
		]);
		expect(items.map(({ pairedItem }) => pairedItem)).toEqual(rowsOf(8, (item) => ({ item })));
	});

	it.each([
		[{ fullName: ' ' }, 'nothing to find the patient by'],
		[{ fullName: 'Wei Zhang', requiredDetails: ['dateOfBirth'] }, "'Date of Birth' is empty"],
		[{ fullName: '', dateOfBirth: '17/02/1991' }, "'Date of Birth' alone does not say who"],
		[{ firstName: 'Wei' }, "'First Name' alone does not say who"],
		[{ lastName: 'Zhang' }, "'Last Name' alone does not say who"],
		[{ fullName: '-' }, "'Full Name' is not a name"],
		[{ fullName: 'John Smith', failUnlessFound: true }, '2 patients have these details'],
		[{ fullName: 'Jo Smith', failUnlessFound: true }, 'No patient has all of these details'],
	])('fails for %j', async (parameters, message) => {
		const { run } = await useClinic();

		expect((await run(step('patient.find', parameters))).error.message).toContain(message);
	});

	it('finds the same by a phone number, however many rows there are', async () => {
		const { clinic, run } = await useClinic({ empty: true, rateLimits: false });
		const home = { last_name: 'Ball', phone: '02079460123', phone_country_dial_code: 'GB' };
		const mobile = { mobile: '07700900555', mobile_country_dial_code: 'GB' };
		const parent = clinic.act.addPatient({ ...home, first_name: 'Ann', mobile: null });
		const child = clinic.act.addPatient({ ...home, ...mobile, first_name: 'Zoe' });

		for (const [row, { id }] of [
			[{}, parent],
			[{ fullName: 'Zoe Ball' }, child],
		]) {
			const node = step('patient.find', { ...row, phoneNumber: home.phone });
			for (const count of [1, 3])
				expect((await run(node, { rows: rowsOf(count) })).json).toMatchObject(
					rowsOf(count, () => ({ id })),
				);
		}
	});

	it.each([1, 3])("finds a patient's second number, with %d rows", async (count) => {
		const { clinic, run } = await useClinic({ empty: true, rateLimits: false });
		const numbers = { mobile: '07700900555', phone: '02079460123', phone_country_dial_code: 'GB' };
		const { id } = clinic.act.addPatient({ ...numbers, mobile_country_dial_code: 'GB' });
		const found = async (phoneNumber) =>
			(await run(step('patient.find', { phoneNumber }), { rows: rowsOf(count) })).json;

		expect(await found(numbers.phone)).toMatchObject(rowsOf(count, () => ({ id })));
		expect(await found('02079460124')).toMatchObject(rowsOf(count, () => ({ match: 'none' })));
	});

	it('takes a search each or one sweep, whichever is fewer requests', async () => {
		const { clinic, run, sent } = await useClinic({ rateLimits: false });
		const rows = rowsOf(450, (index) => ({ email: `person${index}@example.com` }));
		rows.forEach((row) => clinic.act.addPatient(row));
		async function requestsFor(some) {
			const before = sent('GET').length;
			const { json } = await run(findBy('email', 'nhsNumber'), { rows: some });
			expect(json.filter(({ match }) => match === 'found')).toHaveLength(some.length);
			return sent('GET').length - before;
		}

		expect(await requestsFor(rows.slice(0, 1))).toBe(1);
		// The size of the practice is not known yet, so two pages are read in vain.
		expect(await requestsFor(rows.slice(0, 3))).toBe(5);
		expect(await requestsFor(rows.slice(0, 3))).toBe(3);
		expect(await requestsFor(rows.slice(0, 40))).toBe(5);
		expect(await requestsFor(rows.slice(0, 4))).toBe(4);
		expect(await requestsFor([{ nhsNumber: '9990000026' }, { nhsNumber: '9990000034' }])).toBe(5);
	});

	it('finds nobody by a name alone when another detail came blank', async () => {
		const { run } = await useClinic();
		const rows = [{ fullName: 'Wei Zhang' }];
		const byName = step('patient.find', { fullName: '={{ $json.fullName }}' });

		expect((await run(find, { rows })).json).toEqual([
			{ match: 'none', match_count: 0, similar_count: 1 },
		]);
		expect((await run(byName, { rows })).json).toMatchObject([{ id: SEED.patients.wei }]);
	});

	it.each([
		[{ lastName: 'Zhang' }, 'found'],
		[{ fullName: 'Mr Zhang' }, 'found'],
		[{ fullName: 'Mr Zhang', requiredDetails: ['fullName'] }, 'none'],
		[{ fullName: 'Wei' }, 'none'],
		[{ lastName: 'Zhan' }, 'none'],
		[{ lastName: 'Lowe' }, 'ambiguous'],
	])('answers %j and a date of birth with %s', async (name, match) => {
		const { clinic, run } = await useClinic();
		for (const first_name of ['Mia', 'Leo'])
			clinic.act.addPatient({ first_name, last_name: 'Lowe', date_of_birth: '1980-10-14' });

		const { json } = await run(step('patient.find', { ...name, dateOfBirth: '14/10/1980' }));

		expect(json).toMatchObject([{ match }]);
	});

	it.each([
		[{ email: 'wei@example.com' }, 'none'],
		[{ lastName: 'Zhang', email: 'wei@example.com' }, 'none'],
		[{ firstName: 'Wei', dateOfBirth: '14/10/1980' }, 'none'],
		[{ lastName: 'Zhang', dateOfBirth: '14/10/1980' }, 'found'],
		[{ fullName: 'Wei Zhang', email: 'wei@example.com' }, 'found'],
	])('answers %j with %s when all else came blank', async (row, match) => {
		const { run } = await useClinic();

		expect((await run(find, { rows: [row] })).json).toMatchObject([{ match }]);
	});

	it.each([
		['Zhan', '14/10/1980'],
		['Raman', '01/02/1988'],
	])('tells of a patient who is similar to %s, %s', async (lastName, dateOfBirth) => {
		const { clinic, run } = await useClinic();
		clinic.act.addPatient({ last_name: 'Raman', date_of_birth: '1988-01-02' });

		const { json } = await run(step('patient.find', { lastName, dateOfBirth }));
		const { error } = await run(
			step('patient.find', { lastName, dateOfBirth, failUnlessFound: true }),
		);

		expect(json).toMatchObject([{ match: 'none', similar_count: 1 }]);
		expect(error.description).toContain('A similar patient is registered');
	});

	it('says which details are not on the record, and finds nobody where one is required', async () => {
		const { run } = await useClinic();
		const wei = { fullName: 'Wei Zhang', dateOfBirth: '14/10/1980', phoneNumber: '07700 900999' };

		const lenient = await run(step('patient.find', wei));
		const strict = await run(step('patient.find', { ...wei, requiredDetails: ['phoneNumber'] }));

		expect(lenient.json).toMatchObject([{ match: 'found', unmatched_details: ['phone_number'] }]);
		expect(strict.json).toEqual([{ match: 'none', match_count: 0, similar_count: 1 }]);
	});

	it('tells namesakes with one birthday apart by an email', async () => {
		const { clinic, run } = await useClinic();
		const [, { id }] = ['a', 'b'].map((name) =>
			clinic.act.addPatient({ ...oNeill, email: `${name}@example.com` }),
		);
		const rows = ['b', 'c'].map((name) => ({
			fullName: "Sian O'Neill",
			dateOfBirth: '03/04/1985',
			email: `${name}@example.com`,
		}));

		expect((await run(find, { rows })).json).toMatchObject([{ id }, { match: 'ambiguous' }]);
	});

	it.each([1, 3])(
		'keeps a match that the API makes on a second number, in %i rows',
		async (count) => {
			// An API that ignores the filter lists everyone, and so those whose second number it is.
			const { clinic, run } = await useClinic({ quirks: { ignoreFilters: ['phone_number'] } });
			const home = { phone: '02079460123', phone_country_dial_code: 'GB' };
			const { id } = clinic.act.addPatient({ ...home, mobile: '07700900555' });

			const { json } = await run(findBy('phoneNumber'), {
				rows: rowsOf(count, () => ({ phoneNumber: home.phone })),
			});

			expect(json).toMatchObject(rowsOf(count, () => ({ match: 'found', id })));
		},
	);
});
