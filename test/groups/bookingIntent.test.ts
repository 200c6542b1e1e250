import { SEED, KIND } from '../../sandbox/clinic';
import { operations } from '../support/catalog';
import { byId, step, taskStep } from '../support/steps';
import { retryExecution } from '../support/workflows';
import {
	ROOM,
	NOBODYS,
	HOUR_MS,
	day,
	at,
	utc,
	shown,
	book,
	change,
	open,
	EACH_PATIENT,
	withPatients,
} from './diary';

const { patients, variants, clinicians, locations, services, bookings } = SEED;

describe.each([
	['a kind API', KIND],
	['an unkind API', {}],
])('against %s', (_, quirks) => {
	it("books the variant's clinician, place and length, unless others are given", async () => {
		const { run, stored } = await open(quirks);
		const additionalFields = {
			clinicianId: byId(clinicians.lindqvist),
			locationId: byId(locations.richmond),
			roomId: byId(ROOM),
			endTime: at('11:00'),
		};
		const [plain] = (await run(book())).json;
		const [given] = (await run(book({ patientId: byId(patients.wei), additionalFields }))).json;
		const remote = book({ startTime: at('12:00', 1), additionalFields: { isRemote: true } });

		expect(plain).toMatchObject({
			clinician_id: clinicians.okafor,
			location_id: locations.marylebone,
			end_time: utc('09:30'),
			service_id: services.consultation,
			service_variant_id: variants.consultation,
			service_variant_name: 'GP consultation',
			is_remote: false,
			notify_patient: false,
			updated_at: expect.any(String),
		});
		expect(stored(given.id)).toMatchObject({
			clinician_id: clinicians.lindqvist,
			location_id: locations.richmond,
			room_id: ROOM,
			end_time: utc('10:00'),
		});
		expect((await run(remote)).json).toMatchObject([{ is_remote: true, location_id: null }]);
	});

	it('keeps the length of a moved visit, and the clinician of an unchanged variant', async () => {
		const { run, add, stored } = await open(quirks);
		const id = add({ end_time: utc('09:50'), clinician_id: clinicians.lindqvist });
		await run(
			change(id, { startTime: at('14:00'), serviceVariantId: byId(variants.consultation) }),
		);

		expect(stored(id)).toMatchObject({
			start_time: utc('13:00'),
			end_time: utc('13:50'),
			clinician_id: clinicians.lindqvist,
		});
	});

	it('takes the clinician, place and length of a new variant', async () => {
		const { run, add, stored } = await open(quirks);
		const id = add({ service_variant_id: variants.videoConsultation, is_remote: true });
		await run(change(id, { serviceVariantId: byId(variants.physiotherapy) }));

		expect(stored(id)).toMatchObject({
			service_id: services.physiotherapy,
			clinician_id: clinicians.rahman,
			location_id: locations.richmond,
			is_remote: false,
			start_time: utc('09:00'),
			end_time: utc('09:45'),
		});
	});

	it("gives a remote visit its variant's place when it becomes one in person", async () => {
		const { run, add, stored } = await open(quirks);
		const remote = { is_remote: true, location_id: null };
		const [plain, placed] = [add(remote), add(remote)];
		const inPerson = add({ location_id: locations.richmond });
		await run(change(plain, { isRemote: false }));
		await run(change(placed, { isRemote: false, locationId: byId(locations.richmond) }));
		await run(change(inPerson, { isRemote: false }));

		expect([plain, placed, inPerson].map(stored)).toMatchObject([
			{ is_remote: false, location_id: locations.marylebone },
			{ is_remote: false, location_id: locations.richmond },
			{ is_remote: false, location_id: locations.richmond },
		]);
	});

	it('gives a recall its length when it gets a time', async () => {
		const { run, clinic, stored } = await open(quirks);
		const { id } = clinic.act.addRecall({ service_variant_id: variants.followUp });
		await run(change(id, { startTime: at('14:00'), status: 'confirmed' }));

		expect(stored(id)).toMatchObject({ end_time: utc('13:15'), clinician_id: clinicians.okafor });
	});

	it('leaves Notify Patient alone unless it is set', async () => {
		const { run, add, stored } = await open(quirks);
		const id = add({ notify_patient: true });

		await run(change(id, { status: 'arrived' }));
		expect(stored(id)).toMatchObject({ status: 'arrived', notify_patient: true });
		await run(change(id, { status: 'confirmed', notifyPatient: '={{ $json.missing }}' }));
		expect(stored(id)).toMatchObject({ status: 'confirmed', notify_patient: true });
		await run(change(id, { notifyPatient: false }));
		expect(stored(id).notify_patient).toBe(false);
	});

	it('books and moves only into a free slot, and names the nearest', async () => {
		const { run, add, stored, writes } = await open(quirks);
		const options = { onlyFreeSlot: true };
		add({ patient_id: patients.amara });
		const own = add({ patient_id: patients.wei, start_time: utc('13:00'), end_time: utc('14:00') });

		const { error } = await run(book({ options }));
		expect(error.message).toContain(`${shown('10:00')} is not a free slot`);
		expect(error.message).toContain(['09:00', '09:30', '10:30'].map((t) => shown(t)).join('; '));
		for (const refused of [
			book({ startTime: at('11:10'), options }),
			book({ startTime: at('10:00', 4), options }),

			book({
				startTime: at('11:00'),
				options: { ...options, extraFields: { start_time: utc('09:00') } },
			}),
			change(own, { startTime: at('09:30') }, options),
			change(own, { startTime: at('16:30') }, options),
			change(own, { clinicianId: byId(clinicians.lindqvist), startTime: at('10:00', 1) }, options),
		]) {
			expect((await run(refused)).error.message).toContain('is not a free slot');
		}
		expect(writes()).toEqual([]);

		await run(change(own, { startTime: at('13:30') }, options));
		expect(stored(own)).toMatchObject({ start_time: utc('12:30'), end_time: utc('13:30') });
		expect((await run(book({ startTime: at('11:00'), options }))).error).toBeUndefined();
	});

	it('gives a retry its own booking, although that took the slot and has since begun', async () => {
		const { run, clinic, clock, credentials, loseReply } = await open(quirks);
		const { size } = clinic.data.bookings;
		clinic.act.insert('availabilityPeriods', {
			...clinic.data.availabilityPeriods
				.all()
				.find((each) => each.clinician_id === clinicians.okafor),
			...{ id: NOBODYS, room_id: ROOM, is_recurring: false },
			...{ start_time: utc('18:00'), end_time: utc('19:00') },
		});
		const booking = book({ startTime: at('19:00'), options: { onlyFreeSlot: true } });
		loseReply('POST');
		const first = await run(booking);
		expect(first.error.description).toContain('unconfirmed');

		clock.advance(Date.parse(utc('20:00')) - Date.now());
		clinic.forgetIdempotencyKeys();
		const { json } = await retryExecution(credentials, first, booking);
		expect(clinic.data.bookings.size).toBe(size + 1);
		expect(clinic.data.bookings.get(String(json[0].id)).room_id).toBe(ROOM);
	});

	it('refuses a retry whose first try was lost, once its slot is taken or has passed', async () => {
		const { run, clinic, clock, credentials, add } = await open(quirks);
		const [guarded, plain] = [
			book({ options: { onlyFreeSlot: true } }),
			book({ startTime: at('11:00') }),
		];
		clinic.faults.add({ kind: 'gatewayHtml', method: 'POST', path: '/v1/bookings', times: 16 });
		const [first, second] = [await run(guarded), await run(plain)];
		add({ patient_id: patients.amara });

		expect((await retryExecution(credentials, first, guarded)).error.message).toContain(
			'not a free slot',
		);
		clock.advance(Date.parse(utc('20:00')) - Date.now());
		expect((await retryExecution(credentials, second, plain)).error.message).toContain(
			'has passed',
		);
	});

	it('gives a retry its own booking at a set time that has since passed', async () => {
		const { run, clock, credentials, loseReply } = await open(quirks);
		loseReply('POST');
		const first = await run(book());
		clock.advance(Date.parse(utc('20:00')) - Date.now());

		expect((await retryExecution(credentials, first, book())).json).toMatchObject([
			{ start_time: utc('09:00'), was_replayed: true },
		]);
	});

	it('offers no other time to a patient who already has the slot', async () => {
		const { run, add } = await open(quirks);
		add();
		const { error } = await run(book({ options: { onlyFreeSlot: true } }));

		expect(error.message).toContain(`already booked for this service on ${shown('10:00')}`);
		expect(error.message).not.toContain('nearest');
	});

	it('repeats a change exactly on a retry', async () => {
		const { run, add, credentials, loseReply, sent } = await open(quirks);
		const fields = { startTime: at('14:00'), serviceVariantId: byId(variants.skinFollowUp) };
		const move = change(add(), fields, { onlyFreeSlot: true });
		loseReply('PATCH');
		const { json } = await retryExecution(credentials, await run(move), move);

		expect(json).toMatchObject([{ end_time: utc('13:15'), clinician_id: clinicians.lindqvist }]);
		expect(new Set(sent('PATCH').map(({ body }) => JSON.stringify(body))).size).toBe(1);
	});
});

it('refuses a start that has passed, unless it is allowed or is this moment', async () => {
	const { run, add, writes, clinic } = await open();
	clinic.data.bookings.all().forEach(({ id }) => clinic.act.remove('bookings', id));
	const startTime = new Date(Date.now() - HOUR_MS).toISOString();
	const id = add({ patient_id: patients.wei });

	expect((await run(book({ startTime }))).error.message).toContain("'Start Time' has passed");
	expect((await run(change(id, { startTime }))).error.description).toContain('Allow Past Start');
	expect(writes()).toEqual([]);
	expect((await run(change(id, { startTime }, { allowPast: true }))).error).toBeUndefined();
	expect((await run(book({ startTime: '={{ $now }}' }))).error).toBeUndefined();
});

it('refuses every update that changes nothing, and a blank payor or assignee', async () => {
	const { run, writes } = await open();
	const updates = operations.filter(({ endpoint }) => endpoint.method === 'PATCH');
	expect(updates.length).toBeGreaterThanOrEqual(8);
	for (const { name, fields } of updates) {
		const ids = fields
			.filter(({ required }) => required)
			.map((field) => [field.name, byId(NOBODYS)]);
		expect((await run(step(name, Object.fromEntries(ids)))).error.message).toContain(
			'nothing to change',
		);
	}
	const missed = change(bookings.next, { startTime: '={{ $json.when }}' });
	const noPayor = change(bookings.next, { status: 'arrived', payorId: byId('={{ $json.payor }}') });
	const assignees = { assignee: [{ assigneeId: byId('={{ $json.who }}') }] };
	const noAssignee = taskStep({ additionalFields: { assignees } });

	expect((await run(missed)).error.message).toContain('nothing to change');
	expect((await run(noPayor)).error.message).toContain("'Payor' is empty");
	expect((await run(noAssignee)).error.message).toContain("of 'Assignees' is empty");
	expect(writes()).toEqual([]);
});

describe('a dry run', () => {
	const dryRun = true;
	const starts = ({ json }) => json.map((item) => (item.body ?? item).start_time ?? item.error);

	it('shows the next free slots that a real run then books', async () => {
		const { run } = await open();
		const rows = [at('09:00', 7), at('09:00'), at('09:00'), at('16:30', 6), at('16:30', 6)];
		const next = (options) =>
			run(
				book({
					patientId: EACH_PATIENT,
					timing: 'nextFreeSlot',
					fromDate: '={{ $json.from }}',
					options,
				}),
				{ rows: withPatients(rows.map((from) => ({ from }))) },
			);
		const shownFirst = starts(await next({ dryRun }));

		expect(shownFirst.slice(0, 3)).toEqual([utc('08:00', 7), utc('08:00'), utc('08:30')]);
		expect(starts(await next({}))).toEqual(shownFirst);
	});

	it('leaves a short visit the gap that a longer one passed over', async () => {
		const { run, add } = await open();
		add({
			patient_id: patients.wei,
			service_variant_id: variants.followUp,
			start_time: utc('08:15'),
		});
		const serviceVariantId = byId('={{ $json.id }}');
		const result = await run(
			book({
				patientId: EACH_PATIENT,
				serviceVariantId,
				timing: 'nextFreeSlot',
				fromDate: day(),
				options: { dryRun },
			}),
			{
				rows: withPatients(
					[variants.consultation, variants.followUp, variants.followUp].map((id) => ({ id })),
				),
			},
		);

		expect(starts(result)).toEqual([utc('08:30'), utc('08:00'), utc('09:00')]);
	});

	it.each(['create', 'update'])('refuses to %s two visits into one free slot', async (name) => {
		const { run, add } = await open();
		const startTime = '={{ $json.start }}';
		const options = { dryRun, onlyFreeSlot: true };
		const rows = withPatients(['14:00', '14:00', '14:30'].map((time) => ({ start: at(time) }))).map(
			(row, index) => ({
				...row,
				id: add({ patient_id: row.patient, start_time: utc('09:00', index + 1) }),
			}),
		);
		const result = await run(
			name === 'create'
				? book({ patientId: EACH_PATIENT, startTime, options })
				: change('={{ $json.id }}', { startTime }, options),
			{ rows, settings: { onError: 'continueRegularOutput' } },
		);

		expect(starts(result)).toEqual([
			utc('13:00'),
			expect.stringContaining(`${shown('14:00')} is not a free slot`),
			utc('13:30'),
		]);
	});
});
