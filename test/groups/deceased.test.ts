import type { Clinic } from '../../sandbox/clinic';
import { SEED } from '../../sandbox/clinic';
import { DAY, HOUR, stamp } from '../../sandbox/clinic/time';
import { useTriggers } from '../shared/triggers/useTriggers';
import { FORBIDDEN } from '../support/mishaps';
import { byId, step } from '../support/steps';
import { useClinic } from '../support/useClinic';
import { CONTINUE } from './visits';

const reason = 'patient_deceased';

/** Three who have died, each known in another way, and two who have not. */
function addPatients({ act, now }: Clinic) {
	const inDays = (days: number) => ({ start_time: stamp(now() + days * DAY), status: 'canceled' });
	const recall = { start_time: null, recall_due_date: '2031-05-06', status: 'recall_canceled' };
	const patientWith = (booking: object, cancellation_reason: string) => {
		const patient_id = act.addPatient().id;
		act.addBooking({ ...booking, patient_id, cancellation_reason });
		return patient_id;
	};
	return {
		dead: [inDays(-350), inDays(350), recall].map((booking) => patientWith(booking, reason)),
		living: [inDays(1), recall].map((booking) => patientWith(booking, 'too_unwell')),
	};
}

describe('Form Response > Create', () => {
	const send = (options = {}) =>
		step('formResponse.create', {
			patientId: byId('={{ $json.id }}'),
			digitalFormId: byId(SEED.forms.intake),
			options,
		});
	const rowsOf = (ids: string[]) => ({ rows: ids.map((id) => ({ id })), settings: CONTINUE });
	const REFUSED = { error: expect.stringContaining('Patient Deceased') };

	it('sends nothing to the dead, in a short run or a long one, at a bounded cost', async () => {
		const { run, clinic, sent } = await useClinic({ rateLimits: false });
		const { dead, living } = addPatients(clinic);

		const { json } = await run(send(), rowsOf([...dead, ...dead, ...living]));

		expect(json).toMatchObject([
			...[...dead, ...dead].map(() => REFUSED),
			...living.map((patient_id) => ({ patient_id })),
		]);
		expect(sent('POST')).toHaveLength(living.length);
		expect(sent('GET', '/v1/bookings')).toHaveLength(3 * 9 + 26);
		expect((await run(send({ dryRun: true }), rowsOf([dead[0]]))).json).toEqual([REFUSED]);
	});

	it('names the way round a scope that is missing, which then sends the form', async () => {
		const { run, clinic } = await useClinic();
		const rows = rowsOf([SEED.patients.sian]);
		clinic.faults.add({ ...FORBIDDEN, path: '/v1/bookings', times: 9 });

		expect((await run(send(), rows)).json).toEqual([
			{ error: expect.stringContaining("switch on 'Skip Deceased Check'") },
		]);
		expect((await run(send({ skipDeceasedCheck: true }), rows)).json).toMatchObject([
			{ patient_id: SEED.patients.sian },
		]);
	});
});

it('Booking Starts Soon, with no option, reminds only the living, and waits where it cannot tell', async () => {
	const { clinic, act, start, minutes } = await useTriggers();
	const { dead, living } = addPatients(clinic);
	const trigger = await start('bookingStartsSoon', { hoursBefore: 24, options: {} });
	await minutes(1, trigger);

	for (const patient_id of [...dead, ...living])
		act.addBooking({ patient_id, start_time: stamp(clinic.now() + 23 * HOUR) });
	clinic.faults.add({ ...FORBIDDEN, path: '/v1/bookings', skip: 3 });
	await minutes(4, trigger);

	expect(trigger.items.map(({ patient_id }) => patient_id).sort()).toEqual(living.sort());
});

it('Booking Starts Soon reminds everyone with Leave Out Deceased Patients off', async () => {
	const { clinic, act, start, minutes } = await useTriggers();
	const { dead } = addPatients(clinic);
	const trigger = await start('bookingStartsSoon', {
		hoursBefore: 24,
		options: { leaveOutDeceased: false },
	});
	await minutes(1, trigger);

	const { id } = act.addBooking({
		patient_id: dead[0],
		start_time: stamp(clinic.now() + 23 * HOUR),
	});
	await minutes(1, trigger);

	expect(trigger.ids).toEqual([id]);
});

it('Leave Out Deceased Patients reads on where a poll has too few requests for one patient', async () => {
	const { clinic, act, credentials, start, minutes } = await useTriggers();
	Object.assign(credentials, { requestsPerMinute: 8 });
	const trigger = await start('bookingStartsSoon', {
		hoursBefore: 24,
		options: { leaveOutDeceased: true },
	});
	await minutes(1, trigger);

	const { id } = act.addBooking({ start_time: stamp(clinic.now() + 23 * HOUR) });
	const requests = await minutes(4, trigger);

	expect(Math.max(...requests)).toBeLessThan(9);
	expect(trigger.items).toMatchObject([{ id }]);
});
