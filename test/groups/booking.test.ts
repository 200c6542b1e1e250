import { SEED } from '../../sandbox/clinic';
import { byId, rowsOf, step } from '../support/steps';
import { useClinic } from '../support/useClinic';
import { runStep } from '../support/workflows';
import { day, EACH_PATIENT, SKIP, withPatients } from './diary';

const book = (parameters) =>
	step('booking.create', {
		patientId: byId(SEED.patients.sian),
		serviceVariantId: byId(SEED.variants.consultation),
		...parameters,
	});
const nextFree = book({ timing: 'nextFreeSlot', fromDate: day() });

it('gives each row the next free slot in turn, and emails nobody', async () => {
	const { clinic, run, sent } = await useClinic();
	const emails = clinic.sentEmails.length;
	const { json } = await run(
		book({ timing: 'nextFreeSlot', patientId: EACH_PATIENT, fromDate: day() }),
		{ rows: withPatients(rowsOf(3)) },
	);

	const starts = json.map(({ start_time }) => start_time);
	expect(starts).toEqual([...new Set(starts)].sort());
	expect(starts).toHaveLength(3);
	expect(sent('GET', '/v1/services')).toHaveLength(1);
	expect(clinic.sentEmails).toHaveLength(emails);
});

it('never books a second slot on a retry, and outputs the first booking', async () => {
	const { clinic, run, sent } = await useClinic();
	const before = clinic.data.bookings.size;
	clinic.faults.add({ kind: 'errorAfter', method: 'POST' });
	clinic.faults.add({ kind: 'gatewayHtml', method: 'POST', times: 7 });
	const { json } = await run(nextFree, { settings: { retryOnFail: true, waitBetweenTries: 1 } });

	expect(sent('POST')).toHaveLength(8);
	expect(sent('GET', '/v1/next_availability_slot')).toHaveLength(1);
	expect(clinic.data.bookings.size - before).toBe(1);
	expect(json[0].patient_id).toBe(SEED.patients.sian);
});

it('looks for another slot on a retry when its slot was taken', async () => {
	const { clinic, run, sent } = await useClinic();
	clinic.faults.add({
		kind: 'reply',
		method: 'POST',
		status: 422,
		body: { error: { message: 'Taken' } },
	});
	const { json } = await run(nextFree, { settings: { retryOnFail: true, waitBetweenTries: 1 } });

	expect(json).toHaveLength(1);
	// One of them shows that the refusal was no clash.
	expect(sent('GET', '/v1/next_availability_slot')).toHaveLength(3);
});

it('says so when there is no free slot', async () => {
	const { clinic, run, sent } = await useClinic();
	clinic.faults.add({
		kind: 'reply',
		path: '/v1/next_availability_slot',
		status: 404,
		body: { error: { message: 'None' } },
	});
	const { error } = await run(nextFree);

	expect(error.message).toContain('No free slot was found');
	expect(sent('POST')).toEqual([]);
});

it('needs no other scope when all is given and the checks are skipped', async () => {
	const { clinic } = await useClinic();
	const client = clinic.addClient({ scopes: ['bookings.create'] });
	const visit = { startTime: '02/01/2040 10:00', options: SKIP };
	const all = {
		serviceId: byId(SEED.services.consultation),
		additionalFields: {
			clinicianId: byId(SEED.clinicians.okafor),
			locationId: byId(SEED.locations.marylebone),
			endTime: '02/01/2040 10:30',
		},
	};

	expect((await runStep(client, book(visit))).error.description).toContain('services.read');
	expect((await runStep(client, book({ ...visit, ...all }))).error).toBeUndefined();
});
