import { SEED } from '../../sandbox/clinic';
import {
	at,
	book,
	cancel,
	change,
	CONTINUE,
	day,
	EACH_PATIENT,
	leave,
	shown,
	SKIP,
	utc,
	withPatients,
} from '../groups/visits';
import { byId, step } from '../support/steps';
import { fromRows, sharedN8n, STEP } from './support';
import { inALoop, useJobs } from './support/retries';

const { patients, variants, clinicians, locations, services } = SEED;
const { practice, calling, webhook } = useJobs(sharedN8n);

async function openDiary(options?) {
	const opened = await practice(options);
	const { act, data } = opened.clinic;
	const before = data.bookings.size;
	return {
		...opened,
		add: (fields = {}) =>
			act.addBooking({
				patient_id: patients.sian,
				service_variant_id: variants.consultation,
				start_time: utc('09:00'),
				...fields,
			}).id,
		added: () => data.bookings.all().slice(before),
		/** What became of each row: its start, or why it was refused. */
		outcomes: async (each, rows = [{}]) =>
			(await opened.run(each, rows, CONTINUE))
				.json(STEP)
				.map((item) => item.error ?? ((item.body ?? item) as { start_time: string }).start_time),
	};
}

const like = (text) => expect.stringContaining(text);

it.each([false, true])(
	'refuses each kind of clash and books its neighbour (dry run: %s)',
	async (dryRun) => {
		const { run, outcomes, added } = await openDiary();
		(
			await run(step('availabilityPeriod.create', { additionalFields: leave(day(1), day(1)) }))
		).succeeded();
		const row = (patient, variant, time, later = 0) => ({
			patient: patients[patient],
			variant: variants[variant],
			at: at(time, later),
		});
		const each = book({
			patientId: EACH_PATIENT,
			serviceVariantId: byId('={{ $json.variant }}'),
			startTime: '={{ $json.at }}',
			options: { dryRun },
		});

		expect(
			await outcomes(each, [
				row('sian', 'consultation', '10:00'),
				row('wei', 'consultation', '10:15'),
				row('wei', 'consultation', '10:30'),
				row('sian', 'skinFollowUp', '10:15'),
				row('sian', 'consultation', '15:00'),
				row('amara', 'consultation', '10:00', 1),
				row('amara', 'vaccination', '12:00'),
			]),
		).toEqual([
			utc('09:00'),
			like(
				`The clinician has another visit from ${shown('10:00')} to 10:30. The nearest free times`,
			),
			utc('09:30'),
			like('The patient has another visit'),
			like('already booked for this service'),
			like('The clinician is away'),
			like("nobody's diary"),
		]);
		expect(added()).toHaveLength(dryRun ? 0 : 2);
	},
);

it('books one visit when Slot > Find is wired into Create, and a class when told to', async () => {
	const { nodeOf, outcomes, added } = await openDiary();
	const find = step('slot.find', {
		serviceId: byId(services.consultation),
		limit: 11,
		filters: { notBefore: day() },
	});
	const fromSlot = book({
		serviceVariantId: byId('={{ $json.service_variant_id }}'),
		startTime: '={{ $json.start_time }}',
	});
	const wired = await sharedN8n().run(
		fromRows([{}], nodeOf(find, { name: 'Find' }), nodeOf(fromSlot)),
	);

	expect([wired.status, added().length]).toEqual(['error', 1]);
	expect(
		await outcomes(
			book({ patientId: EACH_PATIENT, startTime: at('18:00'), options: SKIP }),
			withPatients([{}, {}]),
		),
	).toEqual([utc('17:00'), utc('17:00')]);
});

it('gives one of six callers at once the time that all want', async () => {
	const { clinic, nodeOf, added } = await openDiary();
	clinic.faults.add({ kind: 'slow', method: 'POST', path: '/v1/bookings', delayMs: 500 });
	const job = await webhook([nodeOf(book({ patientId: EACH_PATIENT }))]);
	await Promise.all(withPatients(Array(6).fill({})).map((row) => job.post([row])));

	expect((await job.ended(6)).filter(({ status }) => status === 'success')).toHaveLength(1);
	expect(added()).toHaveLength(1);
});

it("sees a clash between a loop's passes in a dry run", async () => {
	const { nodeOf } = await openDiary();
	const job = await webhook(
		[nodeOf(book({ patientId: EACH_PATIENT, options: { dryRun: true } }))],
		inALoop,
	);

	expect((await job.run(withPatients([{}, {}]))).error.message).toContain('is not free');
});

it("retries a sub-workflow's bookings without taking its own for clashes", async () => {
	const { clinic, nodeOf, added } = await openDiary();
	clinic.faults.add({ kind: 'reply', method: 'POST', path: '/v1/bookings', status: 403, skip: 2 });
	const job = await webhook([
		await calling('each', [nodeOf(book({ startTime: '={{ $json.at }}' }))]),
	]);
	const failed = await job.run([0, 1, 2].map((later) => ({ at: at('10:00', later) })));
	(await sharedN8n().retry(failed.id)).succeeded();

	expect(added()).toHaveLength(3);
});

it('leaves canceled and attended visits as they are, and fills a freed time off the grid', async () => {
	const { run, add, outcomes } = await openDiary();
	const [canceled, attended] = [
		add({ start_time: utc('09:10') }),
		add({ start_time: utc('09:00', 1), status: 'arrived' }),
	];
	(await run(cancel(canceled))).succeeded();
	const move = change('={{ $json.id }}', { startTime: at('14:00', 2) });

	expect(await outcomes(move, [{ id: canceled }, { id: attended }])).toEqual([
		like('the status Canceled'),
		like('was attended'),
	]);
	expect(await outcomes(cancel(attended))).toEqual([like('was attended')]);
	(await run(change(attended, { status: 'did_not_attend' }))).succeeded();
	(await run(cancel(attended, { allowPast: true }))).succeeded();
	expect(await outcomes(book({ startTime: at('10:10'), options: { onlyFreeSlot: true } }))).toEqual(
		[utc('09:10')],
	);
});

it("follows a visit's variant and clinician", async () => {
	const { run } = await openDiary();
	const written = async (each) => (await run(each)).succeeded().json(STEP)[0];
	const { id, is_remote } = await written(
		book({ serviceVariantId: byId(variants.videoConsultation) }),
	);

	expect(is_remote).toBe(true);
	expect(
		await written(change(id, { serviceVariantId: byId(variants.consultation) })),
	).toMatchObject({ is_remote: false, location_id: locations.marylebone });
	expect(await written(change(id, { clinicianId: byId(clinicians.lindqvist) }))).toMatchObject({
		service_variant_id: variants.skinConsultation,
	});
	expect((await run(change(id, { clinicianId: byId(clinicians.rahman) }))).error.message).toContain(
		'has no variant',
	);
});

it("blocks a sick day once, and cancels only that doctor's visits though the API ignores the filter", async () => {
	const { clinic, nodeOf, run, add } = await openDiary({
		quirks: { ignoreFilters: ['clinician_id'] },
	});
	const ids = [add(), add({ patient_id: patients.wei, service_variant_id: variants.skinFollowUp })];
	const block = step('availabilityPeriod.create', { additionalFields: leave(day(), day()) });
	const visits = step('booking.getAll', {
		startTimeFrom: day(),
		startTimeTo: day(),
		filters: { clinicianId: byId(clinicians.okafor) },
	});

	expect((await run(block, [{}, {}])).json(STEP)).toMatchObject([
		{ was_created: true },
		{ was_created: false },
	]);
	(
		await sharedN8n().run(
			fromRows([{}], nodeOf(visits, { name: 'Visits' }), nodeOf(cancel('={{ $json.id }}'))),
		)
	).succeeded();
	expect(ids.map((id) => clinic.data.bookings.get(id).status === 'canceled')).toEqual([
		true,
		false,
	]);
});
