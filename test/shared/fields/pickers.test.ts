import { pickers } from '../../../nodes/shared/fields/pickers';
import { SEED } from '../../../sandbox/clinic';
import { PICKER_CASES } from '../../support/everyPicker';
import { byId, rowsOf, step, taskStep } from '../../support/steps';
import { useClinic } from '../../support/useClinic';
import { search } from '../../support/workflows';

const idsOf = ({ results }) => results.map(({ value }) => value);
const findPatients = (credentials, text?, page?) =>
	search(credentials, step('patient.get'), 'searchPatients', text, page);

it('has a case for every picker', () => {
	expect(new Set(PICKER_CASES.map(([picker]) => picker))).toEqual(new Set(Object.keys(pickers)));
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

	it('asks for the rest of a half-typed number', async () => {
		const { credentials } = await useClinic();
		await expect(findPatients(credentials, '07700 9')).rejects.toThrow('not a whole phone number');
	});
});

it('finds a record beyond the first page of a list that the API cannot search', async () => {
	const { clinic, credentials } = await useClinic({ quirks: { unorderedLists: false } });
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
