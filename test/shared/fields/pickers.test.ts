import { packageNodes } from '../../support/nodeTypes';
import { SEED } from '../../../sandbox/clinic';
import { leaves, operationsIn } from '../../support/catalog';
import { PICKER_CASES } from '../../support/everyPicker';
import { byId, byName, rowsOf, step, taskStep } from '../../support/steps';
import { useClinic } from '../../support/useClinic';
import { search } from '../../support/workflows';

const idsOf = ({ results }) => results.map(({ value }) => value);
const findPatients = (credentials, text?, page?) =>
	search(credentials, step('patient.get'), 'searchPatients', text, page);

it('has a case for every picker', () => {
	expect(new Set(PICKER_CASES.map(([picker]) => picker))).toEqual(
		new Set([...new Set(packageNodes.flatMap(({ methods }) => Object.keys(methods.listSearch)))]),
	);
});

it.each(PICKER_CASES)('%s offers its records under a name', async (picker, node, text, id) => {
	const { credentials } = await useClinic();
	const { results } = await search(credentials, node, picker, text);

	expect(results).toContainEqual({ value: id, name: expect.not.stringContaining(id) });
});

it('tells variants apart by clinician and place, where the client may read those', async () => {
	const { clinic, credentials } = await useClinic();
	const labelsFor = async (client) =>
		(await search(client, step('booking.create'), 'searchServiceVariants', 'skin')).results.map(
			({ name }) => name,
		);

	expect(await labelsFor(credentials)).toEqual([
		expect.stringMatching(/^Consultation · Dr .+ · Skin consultation · Marylebone · 250.00 GBP$/),
		expect.stringMatching(/^Follow-up · Dr .+ · Skin follow-up/),
	]);
	expect(await labelsFor(clinic.addClient({ scopes: ['services.read'] }))).toEqual([
		'Consultation · Skin consultation · 250.00 GBP',
		'Follow-up · Skin follow-up · 120.00 GBP',
	]);
});

it("offers only the chosen service's variants", async () => {
	const { credentials } = await useClinic();
	const found = await search(
		credentials,
		step('booking.create', { serviceId: byId(SEED.services.physiotherapy) }),
		'searchServiceVariants',
	);

	expect(idsOf(found)).toEqual([SEED.variants.physiotherapy]);
});

it.each([
	[
		'searchServiceVariants',
		step('booking.create', {
			serviceId: byName('consultation'),
			additionalFields: { clinicianId: byName('Lindqvist') },
		}),
		[SEED.variants.skinConsultation],
	],
	[
		'searchLeadStages',
		step('lead.update', { leadId: byId(SEED.leads.referral) }),
		[SEED.stages.referred, SEED.stages.accepted, SEED.stages.declined],
	],
	[
		'searchListMembers',
		step('listMember.remove', { listId: byName('waiting list') }),
		Object.values(SEED.listMembers),
	],
	[
		'searchConnectionClinicians',
		step('connection.create', { organizationId: byId(SEED.organizations.parkGp) }),
		[],
	],
])('%s offers only what goes with the other fields', async (picker, node, ids) => {
	const { credentials } = await useClinic();

	expect(idsOf(await search(credentials, node, picker)).sort()).toEqual([...ids].sort());
});

it('gives an empty list for one letter of a GP practice, or a typo in a long list', async () => {
	const { clinic, credentials } = await useClinic();
	rowsOf(1001).forEach(() => clinic.act.addLead({}));

	expect(
		idsOf(await search(credentials, step('connection.create'), 'searchGpPractices', 'r')),
	).toEqual([]);
	expect(idsOf(await search(credentials, step('lead.get'), 'searchLeads', 'zzz'))).toEqual([]);
});

describe('the booking list', () => {
	it('opens by default, wherever it stands', () => {
		const modes = operationsIn(2)
			.flatMap(({ fields }) => leaves(fields))
			.filter(({ field }) => field.name === 'bookingId')
			.map(({ field }) => field.default['mode']);

		expect(new Set(modes)).toEqual(new Set(['list']));
	});

	it("has a patient's past and far visits and recalls, the nearest first", async () => {
		const { clinic, credentials } = await useClinic();
		const { id: patient_id } = clinic.act.addPatient({ first_name: 'Zoë', last_name: 'Ball' });
		const inDays = (days) => new Date(Date.now() + days * 86_400_000).toISOString();
		const visit = (days) =>
			clinic.act.addBooking({ patient_id, start_time: `${inDays(days).slice(0, 13)}:00:00Z` }).id;
		const recall = clinic.act.addRecall({ patient_id, recall_due_date: inDays(100).slice(0, 10) });
		const expected = [visit(2), recall.id, visit(-300), visit(360)];
		const typed = await search(credentials, step('booking.get'), 'searchBookings', 'zoe ball');
		const chosen = step('note.getAll', { filters: { patientId: byId(patient_id) } });

		expect(idsOf(typed)).toEqual(expected);
		expect(typed.results[1].name).toMatch(/^Recall due \d{4}-.+Zoë Ball/);
		expect(idsOf(await search(credentials, chosen, 'searchBookings'))).toEqual(expected);
	});

	it('does not offer to cancel a canceled booking', async () => {
		const { credentials } = await useClinic();
		const offered = async (name) => idsOf(await search(credentials, step(name), 'searchBookings'));

		expect(await offered('booking.get')).toContain(SEED.bookings.canceled);
		expect(await offered('booking.cancel')).not.toContain(SEED.bookings.canceled);
	});
});

it.each([
	['testResult.get', 'searchTestResults', 'addTestResult'],
	['letter.get', 'searchLetters', 'addLetter'],
	['note.get', 'searchNotes', 'addNote'],
])('names the patient in the list of %s, and searches by it', async (name, picker, add) => {
	const { clinic, credentials } = await useClinic();
	const [wei] = [SEED.patients.wei, SEED.patients.fatima].map((patient_id) =>
		clinic.act[add]({ patient_id, title: 'Lipids' }),
	);
	const { results } = await search(credentials, step(name), picker, 'lipi');

	expect(results.map((result) => result.name).sort()).toEqual([
		expect.stringContaining('Fatima Haddad · Lipids'),
		expect.stringContaining('Wei Zhang · Lipids'),
	]);
	expect(idsOf(await search(credentials, step(name), picker, 'Wei Zhang'))).toEqual([wei.id]);
});

describe('the patient search', () => {
	it.each([
		'van der Berg',
		'mary ann',
		'Mary Ann van der Berg',
		'Mrs Mary Ann van der Berg',
		'van der Berg, Mary Ann',
		'MA.Berg@example.com',
		'07700 900777',
		'+44 7700 900777',
		'09/08/1961',
		'9 August 1961',
	])('works out what %j is', async (text) => {
		const { clinic, credentials } = await useClinic();
		const { id } = clinic.act.addPatient({
			first_name: 'Mary Ann',
			last_name: 'van der Berg',
			email: 'ma.berg@example.com',
			mobile: '07700900777',
			mobile_country_dial_code: 'GB',
			date_of_birth: '1961-08-09',
		});

		expect(idsOf(await findPatients(credentials, text))).toEqual([id]);
	});

	it('tells namesakes apart, even with nothing else on record', async () => {
		const { clinic, credentials } = await useClinic();
		rowsOf(2).forEach(() =>
			clinic.act.addPatient({
				first_name: 'John',
				last_name: 'Smith',
				email: null,
				mobile: null,
				date_of_birth: null,
				postcode: null,
			}),
		);
		const names = (await findPatients(credentials, 'john smith')).results.map(({ name }) => name);

		expect(new Set(names).size).toBe(4);
		expect(names.filter((name) => /John Smith · \d+ \w{3} \d{4}/.test(name))).toHaveLength(2);
	});

	it('pages through everyone', async () => {
		const { clinic, credentials } = await useClinic();
		rowsOf(150).forEach(() => clinic.act.addPatient({}));
		const first = await findPatients(credentials);
		const second = await findPatients(credentials, '', first.paginationToken);

		expect(new Set([...idsOf(first), ...idsOf(second)]).size).toBe(clinic.data.patients.size);
		expect(second.paginationToken).toBeUndefined();
	});

	it.each(['07700 9', '03/04', 'sian@', 'Zoe 0770', ',', 'Mr '])(
		'gives an empty list, and no error, for the half-typed %j',
		async (text) => {
			const { credentials } = await useClinic();
			expect(idsOf(await findPatients(credentials, text))).toEqual([]);
		},
	);

	it.each(['Zoe Ball', 'Ball, Zoe', 'ball zo', 'Zoe 9 August 1961', '07700 900777 Zoe'])(
		'finds Zoë, and not her twin, for %j',
		async (text) => {
			const { clinic, credentials } = await useClinic();
			const family = {
				last_name: 'Ball',
				date_of_birth: '1961-08-09',
				mobile: '07700900777',
				mobile_country_dial_code: 'GB',
			};
			const { id } = clinic.act.addPatient({ ...family, first_name: 'Zoë' });
			clinic.act.addPatient({ ...family, first_name: 'Amy' });

			expect(idsOf(await findPatients(credentials, text))).toEqual([id]);
		},
	);
});

it('finds a record beyond the first page of a list that the API cannot search', async () => {
	const { clinic, credentials } = await useClinic({ quirks: { listOrder: 'oldestFirst' } });
	const leads = rowsOf(250).map(({ index }) =>
		clinic.act.addLead({ first_name: 'Lead', last_name: `Número${index}x` }),
	);

	expect(idsOf(await search(credentials, step('lead.get'), 'searchLeads', 'numero240x'))).toEqual([
		leads[240].id,
	]);
});

describe('within 5 s', () => {
	async function timed(work) {
		const started = Date.now();
		const outcome = await work().catch((error) => error);
		expect(Date.now() - started).toBeLessThan(5000);
		return outcome;
	}

	it('answers while a bulk job waits for the write limit', async () => {
		const { clock, credentials, run } = await useClinic();
		clock.frozen = true;
		const job = run(taskStep(), { rows: rowsOf(35) });
		await clock.untilSleeping();
		const found = await timed(() => findPatients(credentials, 'Siân'));
		job.cancel();
		await job;

		expect(idsOf(found)).toEqual([SEED.patients.sian]);
	});

	it('says when there is room again if a bulk job has used every request', async () => {
		const { credentials, run } = await useClinic();
		await run(step('organization.get'), { rows: rowsOf(120) });

		expect(await timed(() => findPatients(credentials))).toMatchObject({
			message: expect.stringContaining('rate limit'),
			description: expect.stringMatching(/about \d+ s/),
		});
	});

	it.each([
		[{ kind: 'stall' }, 'did not answer'],
		[{ kind: 'stall', path: '/oauth/token' }, 'did not answer'],
		[{ kind: 'rateLimit' }, 'rate limit'],
	] as const)('says why after %j', async (fault, cause) => {
		const { clinic, credentials } = await useClinic();
		clinic.faults.add(fault);

		expect((await timed(() => findPatients(credentials))).message).toContain(cause);
	});
});
