import { step } from '../support/steps';
import { useClinic } from '../support/useClinic';
import { runStep } from '../support/workflows';

const CONTINUE = { onError: 'continueRegularOutput' } as const;
const FIELDS = ['firstName', 'lastName', 'dateOfBirth', 'email', 'mobile', 'nhsNumber', 'postcode'];
const ADA = { firstName: 'Ada', lastName: 'Quill', dateOfBirth: '03/04/1985' };
const HOME = { email: 'quills@example.com', mobile: '07700 900101' };

const create = (options = {}) =>
	step('patient.create', {
		additionalFields: Object.fromEntries(FIELDS.map((name) => [name, `={{ $json.${name} }}`])),
		options,
	});

/** The API matches nobody, so every answer is the node's own. */
async function usePatients(quirks = {}) {
	const practice = await useClinic({
		empty: true,
		rateLimits: false,
		quirks: { patientMatching: 'never', ...quirks },
	});
	const register = async (rows, options?) =>
		(await practice.run(create(options), { rows, settings: CONTINUE })).json;
	return { ...practice, register, stored: () => practice.clinic.data.patients.size };
}

const refused = (text: RegExp) => ({ error: expect.stringMatching(text) });

it('refuses a similar patient, naming the option that lets them in', async () => {
	const { register, stored } = await usePatients();
	const swapped = { ...ADA, dateOfBirth: '04/03/1985' };
	await register([ADA]);

	expect(await register([swapped])).toEqual([refused(/another date of birth.*'Allow Similar'/)]);
	expect(stored()).toBe(1);
	expect(await register([swapped, ADA], { allowSimilar: true })).toMatchObject([
		{ was_created: true },
		{ was_created: false },
	]);
});

it('registers twins, a child with the name of a parent, and all who share their email and phone', async () => {
	const { register, stored } = await usePatients();
	const family = [
		ADA,
		{ ...ADA, firstName: 'Eve' },
		{ ...ADA, dateOfBirth: '20/11/2014' },
		{ firstName: 'Tom', lastName: 'Kerr', dateOfBirth: '07/06/1983' },
		{ firstName: 'Bo', lastName: 'Quill' },
	];

	await register(family.map((each) => ({ ...each, ...HOME })));

	expect(stored()).toBe(family.length);
});

it('says which given details an existing patient does not have, and stores none', async () => {
	const { register, sent } = await usePatients();
	const [{ id }] = await register([{ ...ADA, ...HOME }]);

	const items = await register([
		{ ...ADA, email: 'new@example.com', mobile: '+44 7700 900101', postcode: 'N1 9ZZ' },
		{ ...ADA, email: 'QUILLS@example.com' },
	]);

	expect(items).toMatchObject([
		{ id, was_created: false, email: HOME.email, not_stored: ['email', 'postcode'] },
		{ id, was_created: false, not_stored: [] },
	]);
	expect([...sent('POST'), ...sent('PATCH')]).toHaveLength(1);
});

it.each([[{ firstName: 'Ada', lastName: 'Quill' }], [{ lastName: 'Quill', email: HOME.email }]])(
	'takes nobody for the patient on no more than %j',
	async (row) => {
		const { register } = await usePatients();
		await register([{ ...ADA, ...HOME }]);

		expect(await register([row])).toEqual([refused(/no detail that shows/)]);
	},
);

it('gives no second patient an NHS number, and does not choose between two records', async () => {
	const { clinic, register } = await usePatients();
	const ada = { first_name: 'Ada', last_name: 'Quill', date_of_birth: '1985-04-03' };
	clinic.act.addPatient({ ...ada, nhs_number: '9990000107' });
	clinic.act.addPatient(ada);
	const mo = {
		firstName: 'Mo',
		lastName: 'Kerr',
		dateOfBirth: '1/1/1960',
		nhsNumber: '9990000107',
	};

	expect(await register([mo, ADA], { allowSimilar: true })).toEqual([
		refused(/has this NHS number.*correct the 'NHS Number'/),
		refused(/2 registered patients/),
	]);
});

it.each([false, true])(
	'judges an item by the earlier ones of its run, with Dry Run %s',
	async (dryRun) => {
		const { register, stored } = await usePatients();
		const rows = [ADA, { ...ADA, lastName: 'Quil' }, ADA, { ...ADA, firstName: 'Eve' }];
		const added = dryRun ? { method: 'POST' } : { was_created: true };

		expect(await register(rows, { dryRun })).toMatchObject([
			added,
			refused(/another spelling/),
			{ was_created: false, id: dryRun ? null : expect.any(String) },
			added,
		]);
		expect(stored()).toBe(dryRun ? 0 : 2);
	},
);

it.each([
	[ADA, { was_created: false }],
	[{ ...ADA, lastName: 'Quil' }, refused(/another spelling/)],
	[{ ...ADA, dateOfBirth: '04/03/1985' }, refused(/another date of birth/)],
])('registers one patient when %j comes in another run at the same time', async (row, answer) => {
	const { register, stored } = await usePatients();

	const items = (await Promise.all([register([ADA]), register([row])])).flat();

	expect(items).toMatchObject([{ was_created: true }, answer]);
	expect(stored()).toBe(1);
});

it('counts the earlier passes of a loop in a dry run', async () => {
	const { run } = await usePatients();
	const node = step('patient.create', { additionalFields: ADA, options: { dryRun: true } });

	const { json } = await run(node, { loop: true });

	expect(json).toMatchObject([{ method: 'POST' }, { was_created: false }, { was_created: false }]);
});

it('sees past accents and apostrophes in a practice too large to read', async () => {
	const { clinic, register } = await usePatients({ maxPageSize: 2 });
	for (let count = 0; count < 50; count++) clinic.act.addPatient();
	await register([{ ...ADA, firstName: 'Siân', lastName: "O'Neill" }]);
	const row = { firstName: 'Sian', lastName: 'O’Neill', dateOfBirth: '13/04/1985' };

	expect(await register([row])).toEqual([refused(/another date of birth/)]);
});

it.each([{ email: HOME.email }, { mobile: HOME.mobile }])(
	'sees a namesake by %j in a practice too large to read, and lets their relative in',
	async (contact) => {
		const { clinic, register } = await usePatients({ maxPageSize: 2 });
		for (let count = 0; count < 50; count++) clinic.act.addPatient();
		await register([ADA]);
		const zoe = { first_name: 'Zoë', last_name: 'Müller', date_of_birth: '1985-04-03' };
		clinic.act.addPatient({
			...zoe,
			email: HOME.email,
			mobile: '07700900101',
			mobile_country_dial_code: 'GB',
		});
		const row = { ...contact, firstName: 'Zoe', lastName: 'Muller', dateOfBirth: '13/04/1985' };

		expect(await register([row, { ...row, firstName: 'Max' }])).toMatchObject([
			refused(/another date of birth/),
			{ was_created: true },
		]);
	},
);

it('sees whom another run has registered since it searched', async () => {
	const { register, stored } = await usePatients();
	const rows = ['Eve', 'Leo', 'Ada'].map((firstName) => ({ ...ADA, firstName }));

	await Promise.all([register(rows), register([ADA])]);

	expect(stored()).toBe(3);
});

it('names the scope and the option where it may not read patients', async () => {
	const { clinic, credentials, sent } = await usePatients();
	const client = { ...credentials, ...clinic.addClient({ scopes: ['patients.create'] }) };

	const { error } = await runStep(client, create(), { rows: [ADA] });
	expect(error.description).toMatch(/"patients.read".*'Allow Similar'/);
	expect(sent('POST')).toEqual([]);

	const { json } = await runStep(client, create({ allowSimilar: true }), { rows: [ADA] });
	expect(json).toMatchObject([{ was_created: true }]);
});

it('fails only the item whose check failed, even under Allow Similar', async () => {
	const { clinic, register, stored } = await usePatients();
	clinic.faults.add({ kind: 'reply', status: 400, method: 'GET', path: '/v1/patients' });

	expect(await register([ADA, ADA], { allowSimilar: true })).toMatchObject([
		refused(/refused the request/),
		{ was_created: true },
	]);
	expect(stored()).toBe(1);
});

it('never outputs the relative that the API gives back', async () => {
	const { register } = await usePatients({ patientMatching: 'email' });

	const items = await register(
		[ADA, { ...ADA, firstName: 'Eve' }].map((each) => ({ ...each, ...HOME })),
	);

	expect(items[1]).toEqual(refused(/for another patient.*\(item 2\)\. Add them there by hand/));
});

it('takes few reads for a new patient in a large practice, once its size is known', async () => {
	const { clinic, register, sent } = await usePatients({ maxPageSize: 2 });
	for (let count = 0; count < 50; count++) clinic.act.addPatient();
	await register([{ ...ADA, nhsNumber: '9990000107' }]);
	const before = sent('GET').length;

	await register([{ ...ADA, firstName: 'Eve', nhsNumber: '9990000115' }]);

	expect([before, sent('GET').length - before]).toEqual([25, 4]);
});
