import { SEED } from '../../sandbox/clinic';
import { byId, step } from '../support/steps';
import { retryExecution, runStep } from '../support/workflows';
import {
	at,
	book,
	cancel,
	change,
	day,
	HOUR_MS,
	leave,
	NOBODYS,
	open,
	SKIP,
	utc,
	variant,
} from './diary';

const { patients, variants, clinicians, locations, services } = SEED;

const clinician = (name) => ({ clinicianId: byId(clinicians[name]) });
const later = { startTime: at('14:00', 1) };
const ago = (hours) =>
	new Date(Math.floor((Date.now() - hours * HOUR_MS) / 1000) * 1000)
		.toISOString()
		.replace('.000', '');

describe('a change', () => {
	it.each([
		['a move', { startTime: at('10:15') }],
		['a later end', { endTime: at('10:45') }],
		['a longer variant', variant('consultation')],
	])("is refused where %s runs into the next patient's visit", async (_, fields) => {
		const { run, add, writes } = await open();
		const id = add({ service_variant_id: variants.followUp });
		add({ patient_id: patients.wei, start_time: utc('09:15') });

		expect((await run(change(id, fields))).error.message).toContain('The clinician has another');
		expect(writes()).toEqual([]);
		expect((await run(change(id, fields, SKIP))).error).toBeUndefined();
	});

	it('is refused where it moves a visit into leave, or onto a day with the same service', async () => {
		const { run, add } = await open();
		const id = add();
		add({ start_time: utc('09:00', 1) });
		await run(step('availabilityPeriod.create', { additionalFields: leave(day(2), day(2)) }));

		expect((await run(change(id, later))).error.message).toContain('already booked');
		expect((await run(change(id, { startTime: at('10:00', 2) }))).error.message).toContain(
			'is away',
		);
	});

	it("may overlap the visit's own old time", async () => {
		const { run, add, stored } = await open();
		const id = add();
		await run(change(id, { startTime: at('10:15') }));

		expect(stored(id).start_time).toBe(utc('09:15'));
	});

	it.each([
		{ status: 'confirmed' },
		{ informationForStaffMembers: 'Bring a mat' },
		{ startTime: at('10:00'), ...clinician('okafor') },
		{ endTime: at('10:20') },
		variant('videoConsultation'),
	])('that takes no new time is free for a member of a class: %j', async (fields) => {
		const { run, add } = await open();
		add({ patient_id: patients.wei });

		expect((await run(change(add(), fields))).error).toBeUndefined();
	});

	it('may lengthen a visit into free time, whatever shares the time that it has', async () => {
		const { run, add } = await open();
		add({ patient_id: patients.wei });
		add({ start_time: utc('08:30') });

		expect((await run(change(add(), { endTime: at('11:00') }))).error).toBeUndefined();
	});

	it("is refused where the new end is before the visit's start", async () => {
		const { run, add } = await open();

		expect(
			(await run(change(add(), { endTime: at('09:00') }, { dryRun: true }))).error.message,
		).toContain('is not after');
	});

	it('confirms a recall that it gives a time', async () => {
		const { run, clinic } = await open();
		const { id } = clinic.act.addRecall({ service_variant_id: variants.followUp });

		expect((await run(change(id, later))).json).toMatchObject([
			{ status: 'confirmed', start_time: utc('13:00', 1) },
		]);
	});

	it('makes a remote visit one in person by giving it a location', async () => {
		const { run, add, stored } = await open();
		const id = add({ is_remote: true, location_id: null });
		await run(change(id, { locationId: byId(locations.richmond) }));

		expect(stored(id)).toMatchObject({ is_remote: false, location_id: locations.richmond });
	});

	it('is checked when it gives a recall a time', async () => {
		const { run, add, clinic } = await open();
		add({ patient_id: patients.wei });
		const { id } = clinic.act.addRecall({ service_variant_id: variants.followUp });

		expect((await run(change(id, { startTime: at('10:00') }))).error.message).toContain('not free');
	});
});

describe('a canceled visit', () => {
	it.each([{}, { dryRun: true }, { allowPast: true }])(
		'does not stop the canceling of the rest: %j',
		async (options) => {
			const { run, add, clinic, writes } = await open();
			const rows = [{ id: add() }, { id: add({ patient_id: patients.wei }) }];
			clinic.act.cancelBooking(rows[0].id);
			const { json } = await run(cancel('={{ $json.id }}', options), { rows });

			expect(json.map(({ already_canceled }) => already_canceled)).toEqual([true, undefined]);
			expect(writes()).toHaveLength('dryRun' in options ? 0 : 1);
		},
	);

	it.each([later, clinician('lindqvist')])(
		'is not moved, whatever the options: %j',
		async (fields) => {
			const { run, add, clinic, writes } = await open();
			const id = add();
			clinic.act.cancelBooking(id);
			const { error } = await run(change(id, fields, { ...SKIP, allowPast: true }));

			expect(error.message).toContain('the status Canceled');
			expect(writes()).toEqual([]);
		},
	);

	it('is not brought back by a status once its time is taken', async () => {
		const { run, add, clinic, writes } = await open();
		const id = add();
		clinic.act.cancelBooking(id);
		add({ patient_id: patients.wei });

		expect((await run(change(id, { status: 'confirmed' }))).error.message).toContain('not free');
		expect(writes()).toEqual([]);
	});

	it('is not moved by a run that began as it was being canceled', async () => {
		const { run, add, clinic, sent } = await open();
		const id = add();
		clinic.faults.add({ kind: 'dropBefore', method: 'POST', path: /cancellations/ });
		const [, moved] = await Promise.all([run(cancel(id)), run(change(id, later))]);

		expect(moved.error.message).toContain('the status Canceled');
		expect(sent('PATCH')).toEqual([]);
	});
});

describe.each([
	['is over', () => ({ start_time: ago(2) })],
	['was attended', () => ({ status: 'arrived' })],
	['was missed', () => ({ status: 'did_not_attend' })],
])('a visit that %s', (cause, fields) => {
	it.each([
		['moved', (id, options = {}) => change(id, later, options)],
		['canceled', cancel],
	])('is %s only with Allow Past Start', async (_, write) => {
		const { run, add, writes } = await open();
		const id = add(fields());
		const { error } = await run(write(id));

		expect(error.message).toContain(`${cause}, so it was left as it is`);
		expect(error.description).toContain('Allow Past Start');
		expect(writes()).toEqual([]);
		expect((await run(write(id, { allowPast: true }))).error).toBeUndefined();
	});

	it('may get another status, also from a client that cannot read bookings', async () => {
		const { run, add, clinic, stored } = await open();
		const id = add(fields());
		await run(change(id, { status: 'confirmed' }));
		expect(stored(id).status).toBe('confirmed');

		clinic.faults.add({
			kind: 'reply',
			method: 'GET',
			path: /bookings/,
			status: 403,
			body: { error: { message: 'No' } },
		});
		await run(change(id, { status: 'did_not_attend' }));
		await run(change(id, { status: 'arrived' }));
		expect(stored(id).status).toBe('arrived');
	});
});

it('moves or cancels the visit of a patient who is late for it, and cancels a recall', async () => {
	const { run, add, clinic } = await open();
	const begun = { start_time: ago(0.1) };

	expect((await run(change(add(begun), later))).error).toBeUndefined();
	expect((await run(cancel(add(begun)))).error).toBeUndefined();
	expect((await run(cancel(clinic.act.addRecall().id))).error).toBeUndefined();
});

it('names the scope that Cancel lacks, and the option that does without it', async () => {
	const { add, clinic } = await open();
	const client = clinic.addClient({ scopes: ['bookings.cancel'] });
	const id = add();

	expect((await runStep(client, cancel(id))).error.description).toMatch(
		/bookings\.read.*Allow Past Start/,
	);
	expect((await runStep(client, cancel(id, { allowPast: true }))).error).toBeUndefined();
});

it('confirms a cancellation on a retry after the visit would have ended', async () => {
	const { run, add, clock, credentials, loseReply } = await open();
	const each = cancel(add());
	loseReply('POST');
	const first = await run(each);
	clock.advance(Date.parse(utc('20:00')) - Date.now());

	expect((await retryExecution(credentials, first, each)).json).toMatchObject([
		{ status: 'canceled' },
	]);
});

describe('a variant that can only be remote', () => {
	const video = variant('videoConsultation');
	const REMOTE = { is_remote: true, location_id: null };

	it.each([
		[{}, REMOTE],
		[{ timing: 'nextFreeSlot', fromDate: day() }, REMOTE],
		[{ additionalFields: { isRemote: false } }, { is_remote: false }],
		[
			{ additionalFields: { locationId: byId(locations.richmond) } },
			{ is_remote: false, location_id: locations.richmond },
		],
	])('is booked with %j as %j', async (parameters, expected) => {
		const { run } = await open();

		expect((await run(book({ ...video, ...parameters }))).json).toMatchObject([expected]);
	});

	it('makes a visit remote, and an in-person variant undoes that unless Remote is given', async () => {
		const { run, add, stored, sent } = await open();
		const id = add();
		await run(change(id, video));
		expect(sent('PATCH')[0].body).toMatchObject(REMOTE);

		await run(change(id, variant('consultation')));
		expect(stored(id)).toMatchObject({ is_remote: false, location_id: locations.marylebone });

		await run(change(id, video));
		await run(change(id, { ...variant('consultation'), isRemote: true }));
		expect(stored(id)).toMatchObject(REMOTE);
	});

	it('is not needed for a visit to stay remote where the patient chose that', async () => {
		const { run, add, stored } = await open();
		const id = add(REMOTE);
		await run(change(id, variant('followUp')));

		expect(stored(id)).toMatchObject({ service_variant_id: variants.followUp, ...REMOTE });
	});
});

describe('a new clinician', () => {
	it('brings their own variant of the service, and the visit keeps its length', async () => {
		const { run, add, stored } = await open();
		const [plain, moved] = [
			add({ end_time: utc('09:50') }),
			add({ start_time: utc('09:00', 7), end_time: utc('09:50', 7) }),
		];
		await run(change(plain, clinician('lindqvist')));
		await run(change(moved, { ...clinician('lindqvist'), ...later }));

		const skin = {
			clinician_id: clinicians.lindqvist,
			service_id: services.consultation,
			service_variant_id: variants.skinConsultation,
		};
		expect([plain, moved].map(stored)).toMatchObject([
			{ ...skin, end_time: utc('09:50') },
			{ ...skin, end_time: utc('13:50', 1) },
		]);
	});

	it.each([
		[false, 'consultation'],
		[true, 'videoConsultation'],
	])('with two variants keeps Remote %s', async (is_remote, name) => {
		const { run, add, stored } = await open();
		const id = add({ service_variant_id: variants.skinConsultation, is_remote });
		await run(change(id, clinician('okafor')));

		expect(stored(id)).toMatchObject({ service_variant_id: variants[name], is_remote });
	});

	it("keeps a variant that is anyone's", async () => {
		const { run, add, stored } = await open();
		const id = add({ service_variant_id: variants.vaccination, clinician_id: clinicians.okafor });
		await run(change(id, clinician('lindqvist')));

		expect(stored(id)).toMatchObject({
			service_variant_id: variants.vaccination,
			clinician_id: clinicians.lindqvist,
		});
	});

	it('is refused if they have none, unless a variant is given and the checks are skipped', async () => {
		const { run, add, writes } = await open();
		const id = add();

		expect((await run(change(id, clinician('rahman')))).error.message).toContain(
			'has no variant of this service',
		);
		const both = { ...clinician('rahman'), ...variant('consultation') };
		expect((await run(change(id, both))).error.message).toContain('has no variant');
		expect(
			(await run(book({ ...later, additionalFields: clinician('rahman') }))).error.message,
		).toContain('has no variant');
		expect(writes()).toEqual([]);
		expect((await run(change(id, both, SKIP))).error).toBeUndefined();
	});

	it.each([{}, { timing: 'nextFreeSlot', fromDate: day() }])(
		"takes the place of a colleague's variant in a new booking too: %j",
		async (when) => {
			const { run } = await open();
			const { json } = await run(book({ ...when, additionalFields: clinician('lindqvist') }));

			expect(json).toMatchObject([
				{ clinician_id: clinicians.lindqvist, service_variant_id: variants.skinConsultation },
			]);
		},
	);

	it('may see a patient who is in the waiting room', async () => {
		const { run, add } = await open();

		expect(
			(await run(change(add({ status: 'arrived' }), clinician('lindqvist')))).error,
		).toBeUndefined();
		expect(
			(await run(change(add({ status: 'arrived', start_time: ago(2) }), clinician('lindqvist'))))
				.error.message,
		).toContain('is over');
	});

	it('is refused if nothing chooses between their variants', async () => {
		const { run, add, clinic } = await open();
		const skin = clinic.data.serviceVariants.get(variants.skinConsultation);
		clinic.act.insert('serviceVariants', { ...skin, description: 'Mole check', id: NOBODYS });

		expect((await run(change(add(), clinician('lindqvist')))).error.message).toContain(
			'several variants',
		);
	});
});
