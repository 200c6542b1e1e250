import { SEED } from '../../sandbox/clinic';
import { byId, byName, step } from '../support/steps';
import { useClinic } from '../support/useClinic';
import { runStep, search } from '../support/workflows';

it('blames the base URL, not a record, for a wrong path', async () => {
	const { credentials } = await useClinic();

	const { error } = await runStep(
		{ ...credentials, baseUrl: `${credentials.baseUrl}/api` },
		step('patient.getAll'),
	);

	expect(error.message).toMatch(/no API at the credential's base URL/);
});

it('points to the base URL before the secret only where it has a path', async () => {
	const { credentials } = await useClinic();
	const advice = async (changes) =>
		(await runStep({ ...credentials, ...changes }, step('patient.getAll'))).error.description;

	expect(await advice({ baseUrl: `${credentials.baseUrl}/v1/patients` })).toMatch(
		/^First check the base URL/,
	);
	expect(await advice({ clientSecret: 'wrong' })).toMatch(/^Copy both again/);
});

it.each([
	[
		'availabilityPeriod.delete',
		{ availabilityPeriodId: byId('Monday') },
		/^Map .* diary in the practice software/,
	],
	[
		'availabilityPeriod.delete',
		{ availabilityPeriodId: byId(SEED.bookings.coming) },
		/diary in the practice software\. Check that each ID/,
	],
	[
		'availabilityPeriod.update',
		{ availabilityPeriodId: byId(SEED.bookings.coming), updateFields: { notes: 'Leave' } },
		/diary in the practice software\. Check that each ID/,
	],
	['clinician.get', { clinicianId: byId(SEED.bookings.coming) }, /^Check that each ID/],
	['clinician.get', { clinicianId: byId('Okafor') }, /^Choose the record from the list/],
	[
		'booking.create',
		{
			patientId: byId('={{ $json.id }}'),
			serviceVariantId: byName('GP follow-up'),
			startTime: '2032-07-12 09:00:00',
		},
		/Patient > Find/,
	],
	[
		'patient.update',
		{ patientId: byId(SEED.patients.sian), updateFields: { email: '' } },
		/'Fields to Clear'/,
	],
	['booking.cancel', { bookingId: byId('={{ $json.id }}') }, /Booking > Find/],
	['lead.get', { leadId: byId('={{ $json.id }}') }, /Lead > Find/],
	['patient.get', { patientId: byId('Sian Pritchard') }, /^Choose the record[^>]*$/],
	['list.update', { listId: byId(SEED.bookings.coming), updateFields: {} }, /column\.$/],
])('gives advice that %s can follow', async (name, parameters, advice) => {
	const { run } = await useClinic();

	const { error } = await run(step(name, parameters), { rows: [{ match: 'none' }] });

	expect(error.description).toMatch(advice);
});

it('asks only for what is not given to tell variants apart', async () => {
	const { run } = await useClinic();

	const { error } = await run(
		step('booking.create', {
			patientId: byId(SEED.patients.sian),
			serviceVariantId: byName('Consultation'),
			startTime: '2032-07-12 09:00:00',
			additionalFields: { clinicianId: byName('Okafor') },
		}),
	);

	expect([error.message, error.description]).toEqual([
		expect.stringMatching(/more than one/),
		"Give one of these names in full, add 'Location', or choose from the list.",
	]);
});

it('lists a booking with any unusual status first, and with its clinician', async () => {
	const { credentials } = await useClinic();

	const { results } = await search(credentials, step('booking.get'), 'searchBookings');
	const labelOf = (id: string) => results.find(({ value }) => value === id).name;

	expect(labelOf(SEED.bookings.canceled)).toMatch(/^CANCELED · /);
	expect(labelOf(SEED.bookings.coming)).toMatch(/^\w{3} \d.* · Dr /);
});

it('finds every slot under Return All', async () => {
	const { run } = await useClinic({ rateLimits: false });
	const find = async (more) =>
		(await run(step('slot.find', { serviceVariantId: byName('GP follow-up'), ...more }))).json
			.length;

	expect(await find({})).toBe(50);
	expect(await find({ returnAll: true })).toBeGreaterThan(500);
});
