import { SEED } from '../../sandbox/clinic';
import { byId, rowsOf, step } from '../support/steps';
import { runStep } from '../support/workflows';
import {
	at,
	away,
	book,
	CONTINUE,
	day,
	EACH_PATIENT,
	forWei,
	nearest,
	open,
	shown,
	SKIP,
	starts,
	utc,
	variant,
} from './diary';

const { patients, variants, clinicians, services } = SEED;

describe("the clinician's other visits", () => {
	it.each(['09:45', '10:00', '10:29'])('are in the way at %s', async (time) => {
		const { run, add, writes } = await open();
		add();
		const { error } = await run(forWei({ startTime: at(time) }));

		expect(error.message).toContain(
			`The clinician has another visit from ${shown('10:00')} to 10:30`,
		);
		expect(error.message).toMatch(/nearest free times.*09:30.*10:30/);
		expect(error.description).toContain('Skip Diary Checks');
		expect(JSON.stringify([error.message, error.description])).not.toMatch(/Siân|Brien/);
		expect(writes()).toEqual([]);
	});

	it('leave room right before and right after', async () => {
		const { run, add } = await open();
		add();
		const rows = [
			{ patient: patients.wei, at: at('09:30') },
			{ patient: patients.amara, at: at('10:30') },
		];
		const booked = await run(book({ patientId: EACH_PATIENT, startTime: '={{ $json.at }}' }), {
			rows,
		});

		expect(starts(booked)).toEqual([utc('08:30'), utc('09:30')]);
	});

	it('are in the way when they run over midnight', async () => {
		const { run, add } = await open();
		add({ start_time: utc('22:30', -1), end_time: utc('01:00') });

		expect((await run(forWei({ startTime: at('01:30') }))).error.message).toContain('not free');
		expect((await run(forWei({ startTime: at('02:00') }))).error).toBeUndefined();
	});

	it.each(['canceled', 'did_not_attend'])(
		'give up their time when %s, though the agenda shows them',
		async (status) => {
			const { run, add, clinic } = await open();
			const id = add();
			const agenda = step('agenda.getAll', {
				clinicianId: byId(clinicians.okafor),
				startDate: day(),
				endDate: day(),
				simplify: false,
			});
			const data = (await run(agenda)).json.map((item) => ({
				...item,
				booking: item.booking && { ...(item.booking as object), status },
			}));
			clinic.act.edit('bookings', id, { status } as never);
			clinic.faults.add({
				kind: 'reply',
				path: '/v1/clinician_agenda',
				status: 200,
				body: { data },
			});

			expect(data.filter(({ booking }) => booking)).toHaveLength(1);
			expect(starts(await run(book()))).toEqual([utc('09:00')]);
		},
	);

	it('are no obstacle to another clinician, even where the API ignores its filters', async () => {
		const { run, add } = await open({ ignoreFilters: ['patient_id', 'clinician_id'] });
		add();

		expect((await run(forWei(variant('skinConsultation')))).error).toBeUndefined();
	});
});

it("refuses an overlap with the patient's visit to another clinician, and offers times that suit both", async () => {
	const { run, add } = await open();
	add({ service_variant_id: variants.skinFollowUp });
	const { error } = await run(book());

	expect(error.message).toContain(`The patient has another visit from ${shown('10:00')} to 10:15`);
	expect(error.message).toContain(nearest('09:00', '09:30', '10:30'));
	expect((await run(book({ startTime: at('10:15') }))).error).toBeUndefined();
});

it('refuses a time in leave, but not one outside working hours', async () => {
	const { run } = await open();
	await run(away(day(-7), at('13:00')));
	const { error } = await run(book({ startTime: at('12:45') }));

	expect(error.message).toContain(
		`The clinician is away from ${shown('00:00', -7)} to ${shown('13:00')}`,
	);
	expect(error.message).toContain(nearest('13:00', '13:30', '14:00'));
	expect((await run(book({ startTime: at('13:00') }))).error).toBeUndefined();
	expect((await run(forWei({ startTime: at('20:00') }))).error).toBeUndefined();
});

it('offers the times after a long leave', async () => {
	const { run } = await open();
	await run(away(day(-30), day(55)));

	expect((await run(book())).error.message).toContain(shown('09:00', 56));
});

describe('one patient and service', () => {
	it('are pointed to Update for another time that day', async () => {
		const { run, add } = await open();
		add();
		const { error } = await run(book({ startTime: at('15:00') }));

		expect(error.message).toMatch(/^The patient is already booked.*nearest free times/);
		expect(error.description).toContain('move that visit with Update');
	});

	it('are booked once when Slot > Find is wired into Create', async () => {
		const { run, sent } = await open();
		const filters = { notBefore: day() };
		const slots = await run(
			step('slot.find', { serviceId: byId(services.consultation), limit: 11, filters }),
		);
		const fromSlot = book({
			serviceVariantId: byId('={{ $json.service_variant_id }}'),
			startTime: '={{ $json.start_time }}',
		});
		const { json } = await run(fromSlot, { rows: slots.json, settings: CONTINUE });

		expect(
			json.filter(({ error }) => String(error).includes('already booked for this service')),
		).toHaveLength(10);
		expect(sent('POST')).toHaveLength(1);
	});

	it("go by London's day, and leave room for another service", async () => {
		const { run, add } = await open();
		add({ start_time: utc('23:15', -1) });

		expect((await run(book({ startTime: at('23:00') }))).error.message).toContain('already booked');
		expect((await run(book({ startTime: at('23:00', -1) }))).error).toBeUndefined();
		expect((await run(book(variant('followUp')))).error).toBeUndefined();
	});
});

it('refuses a visit with no clinician, but not a recall', async () => {
	const { run } = await open();
	const jab = variant('vaccination');
	const additionalFields = { clinicianId: byId(clinicians.okafor) };

	expect((await run(book(jab))).error.message).toContain("nobody's diary");
	expect((await run(book({ ...jab, additionalFields }))).error).toBeUndefined();
	expect(
		(await run(book({ ...jab, timing: 'recall', recallDueDate: day() }))).error,
	).toBeUndefined();
});

it.each([
	['lasts more than 31 days', { additionalFields: { endTime: at('10:30', 365) } }],
	['start is not a time', { options: { extraFields: { start_time: 'at ten' } } }],
])('refuses a visit that cannot be checked: %s', async (cause, parameters) => {
	const { run, sent } = await open();

	expect((await run(book(parameters))).error.message).toContain(cause);
	expect(sent('GET', /agenda|bookings/)).toEqual([]);
});

it('books a class with Skip Diary Checks, and then needs no scope for the diary', async () => {
	const { clinic, run, sent } = await open();
	await run(away(day(), day()));
	const client = clinic.addClient({ scopes: ['bookings.create', 'services.read'] });
	const { error } = await runStep(client, book());
	expect(error.description).toMatch(/scope "(clinician_agenda|bookings)\.read".*Skip Diary Checks/);

	await runStep(client, book({ options: SKIP }), { rows: rowsOf(2) });
	await runStep(client, book({ ...variant('vaccination'), options: SKIP }));
	expect(sent('POST', '/v1/bookings').map(({ status }) => status)).toEqual([201, 201, 201]);
});

it('books nothing when the diary cannot be read', async () => {
	const { clinic, run, writes } = await open();
	clinic.faults.add({ kind: 'gatewayHtml', path: '/v1/clinician_agenda', times: 99 });

	expect((await run(book())).error.description).not.toContain('unconfirmed');
	expect(writes()).toEqual([]);
});

it('costs two reads for each booking', async () => {
	const { run, sent } = await open();
	const rows = rowsOf(5).map(({ index }) => ({ at: at('10:00', index) }));
	await run(book({ startTime: '={{ $json.at }}' }), { rows });

	expect(sent('POST')).toHaveLength(5);
	expect(sent('GET', /^\/v1\/(?!services|token)/)).toHaveLength(10);
	expect(sent('GET', '/v1/token')).toHaveLength(1);
});
