import { connect } from '../../../nodes/shared/api/connect';
import { actionRetryPolicy } from '../../../nodes/shared/api/retry';
import { matchPatients } from '../../../nodes/shared/lookup/patientMatcher';
import { SEED } from '../../../sandbox/clinic';
import { byId, rowsOf, step } from '../../support/steps';
import { useClinic } from '../../support/useClinic';
import { editorContext } from '../../support/workflows';

describe('Patient > Find', () => {
	const DETAILS = ['fullName', 'firstName', 'lastName', 'dateOfBirth', 'email', 'phoneNumber'];
	const find = step(
		'patient.find',
		Object.fromEntries(
			[...DETAILS, 'nhsNumber', 'patientNumber'].map((name) => [name, `={{ $json.${name} }}`]),
		),
	);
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
			const { json } = await run(find, { rows: [{ ...row, ...other }] });
			expect(json).toMatchObject([{ match: 'found', id, first_name: 'Siân' }]);
		}
	});

	it('gives one item for each row, and nothing of anyone who is not found', async () => {
		const { clinic, run } = await useClinic();
		const { patient_number } = (
			await run(step('patient.get', { patientId: byId(SEED.patients.wei) }))
		).json[0];
		clinic.act.addPatient({ first_name: 'Zoe', last_name: 'Ball' });
		clinic.act.addPatient({ first_name: 'Zoë', last_name: 'Ball' });
		const { items, json } = await run(find, {
			rows: [
				{ fullName: 'Zoe Ball' },
				{ fullName: 'John Smith', dateOfBirth: '17/02/1991' },
				{ fullName: 'John Smith', dateOfBirth: '17/02/1991', nhsNumber: '999 000 0034' },
				{ fullName: 'Wei Zhang', nhsNumber: '999 000 0018' },
				{ fullName: 'Jon Smith', dateOfBirth: '17/02/1991' },
				{ nhsNumber: 9990000026 },
				{ patientNumber: ` ${patient_number} ` },
				{ phoneNumber: '07700 900204', email: 'AMARA@example.com' },
			],
		});
		const found = (key) => expect.objectContaining({ match: 'found', id: SEED.patients[key] });
		const none = { match: 'none', match_count: 0 };

		expect(json).toEqual([
			{ match: 'ambiguous', match_count: 2 },
			found('johnSmithJunior'),
			...[none, none, none],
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
		const rows = [{}, { fullName: 'Zoe Ball' }].map((row) => ({ ...row, phoneNumber: home.phone }));

		const together = await run(find, { rows });
		const apart = [];
		for (const row of rows) apart.push(...(await run(find, { rows: [row] })).json);

		expect(apart.map(({ id }) => id)).toEqual([parent.id, child.id]);
		expect(together.json).toEqual(apart);
	});

	it('takes a search each or one sweep, whichever is fewer requests', async () => {
		const { clinic, run, sent } = await useClinic({ rateLimits: false });
		const rows = rowsOf(450, (index) => ({ email: `person${index}@example.com` }));
		rows.forEach((row) => clinic.act.addPatient(row));
		async function requestsFor(some) {
			const before = sent('GET').length;
			const { json } = await run(find, { rows: some });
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

	it('tells an import of those who are nearly the same, and of who holds its NHS number', async () => {
		const { credentials } = await useClinic();
		const api = await connect(editorContext(credentials, find), actionRetryPolicy());
		const row = { fullName: 'Wei Zhang', nhsNumber: '9990000026' };

		expect(await matchPatients(api, [row, {}])).toMatchObject([
			{
				patients: [],
				nearMatches: [
					{ patient: { id: SEED.patients.wei }, differs: [], lacks: ['nhsNumber'] },
					{ patient: { id: SEED.patients.sian }, agrees: ['nhsNumber'] },
				],
			},
			{ patients: [], nearMatches: [] },
		]);
	});
});

it('tells a new patient from a replayed write, and from one who was already there', async () => {
	const { run } = await useClinic();
	const create = step('patient.create', {
		additionalFields: {
			firstName: 'Ada',
			lastName: 'Quill',
			dateOfBirth: '03/04/1985',
			email: 'ada@example.com',
		},
		options: { idempotencyKey: '={{ $json.name }}' },
	});
	const marks = [];
	for (const name of ['first', 'first', 'second']) {
		const [{ was_created, was_replayed }] = (await run(create, { rows: [{ name }] })).json;
		marks.push({ was_created, was_replayed });
	}

	expect(marks).toEqual([
		{ was_created: true },
		{ was_created: true, was_replayed: true },
		{ was_created: false },
	]);
});
