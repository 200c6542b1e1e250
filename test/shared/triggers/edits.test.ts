import { SEED } from '../../../sandbox/clinic';
import { DAY, HOUR, MINUTE, stamp } from '../../../sandbox/clinic/time';
import { byId, byName } from '../../support/steps';
import { MODES } from './host';
import { detailsIn } from './patientData';
import { eventIds, many, sorted, useTriggers } from './useTriggers';

const options = { daysBack: 1, daysAhead: 25 };
const { okafor, rahman } = SEED.clinicians;

describe.each(MODES)('with n8n saving state in the %s way, a wider filter', (mode) => {
	it.each(['published', 'published after a pause'])(
		'that is %s loses nothing and emits no history',
		async (how) => {
			const { clock, act, start, minutes } = await useTriggers();
			const cancel = (clinician_id: string) =>
				act.cancelBooking(act.addBooking({ clinician_id }).id).id;
			const filters = { clinicianId: byName('Okafor') };
			const trigger = await start('bookingCanceled', { filters, options }, mode);
			const leftOut = cancel(rahman);
			await minutes(1, trigger);
			const [unpolled] = [okafor, rahman].map(cancel);
			clock.advance(MINUTE);

			trigger.parameters.filters = {};
			if (how === 'published') await trigger.publish();
			else await (trigger.restartWhileOff(), trigger.activate());
			const later = cancel(rahman);
			act.editBooking(leftOut);
			await trigger.restart();
			await minutes(5, trigger);

			expect(trigger.ids).toEqual([unpolled, later]);
		},
	);
});

it('counts an edit from when it was published, although the API was down', async () => {
	const { clinic, clock, act, start, minutes } = await useTriggers();
	const cancel = (clinician_id: string) =>
		act.cancelBooking(act.addBooking({ clinician_id }).id).id;
	const filters = { clinicianId: byName('Okafor') };
	const trigger = await start('bookingCanceled', { filters, options });
	cancel(rahman);
	clock.advance(MINUTE);
	await clinic.goDown();
	await trigger.publish({ filters: { clinicianId: byName('Rahman') } });
	await minutes(1, trigger);
	const [id] = [rahman, okafor].map(cancel);
	await minutes(1, trigger);

	await clinic.comeUp();
	await minutes(1, trigger);

	expect(trigger.ids).toEqual([id]);
});

it('reads a wider range at once, and emits none of its history', async () => {
	const { clinic, clock, act, start, prepare, minutes } = await useTriggers();
	const [near, far] = [5, 200].map((days) => prepare('bookingChanged', days));
	const trigger = await start('bookingChanged', { options });
	clock.advance(2000);
	prepare('bookingChanged', 210);
	act.cancelBooking(near);
	clock.advance(MINUTE);

	await trigger.publish({ options: { daysBack: 1, daysAhead: 220 } });
	act.rescheduleBooking(far, clinic.now() + 201 * DAY);
	await minutes(4, trigger);

	expect(trigger.items).toMatchObject([
		{ id: near, changes: ['canceled'] },
		{ id: far, changes: ['time'] },
	]);
});

it('fills a calendar with what an edit adds to it', async () => {
	const { clinic, act, start, minutes } = await useTriggers();
	for (const { id } of clinic.data.bookings.all()) act.remove('bookings', id);
	const [first, second] = [okafor, rahman].map(
		(clinician_id) => act.addBooking({ clinician_id }).id,
	);
	const filters = { clinicianId: byId(okafor) };
	const trigger = await start('bookingChanged', { filters, options });
	await minutes(1, trigger);
	act.setBookingStatus(first, 'arrived');
	await minutes(1, trigger);

	await trigger.publish({ options: { ...options, includeExisting: true } });
	await minutes(1, trigger);
	await trigger.publish({ filters: {} });
	await minutes(2, trigger);

	expect(trigger.items).toMatchObject([
		{ id: first, changes: ['status'] },
		{ id: first, changes: ['existing'] },
		{ id: second, changes: ['existing'] },
	]);
	expect(eventIds(trigger)).toBe(3);
});

it('takes other fields to watch for no change, and misses none in those that it keeps', async () => {
	const { clock, act, start, minutes } = await useTriggers();
	const [emailed, moved, later, renamed] = many(5, () => act.addPatient().id);
	const trigger = await start('patientUpdated', { watchedFields: ['email'] });
	act.updatePatient(emailed, { email: 'new@example.com' });
	act.updatePatient(moved, { city: 'Bath' });
	clock.advance(MINUTE);
	trigger.intercept = (request, send) => {
		trigger.intercept = undefined;
		act.updatePatient(renamed, { last_name: 'Jones' });
		act.updatePatient(later, { city: 'York' });
		return send(request);
	};

	await trigger.publish({ watchedFields: ['email', 'address'] });
	await minutes(2, trigger);

	expect(trigger.items).toMatchObject([
		{ id: emailed, changes: ['email'] },
		{ id: later, changes: ['city'] },
	]);
});

it.each([
	['testResultCreated', { filters: { onlyAbnormal: true } }, { filters: {} }, 'addTestResult', {}],
	[
		'paymentReceived',
		{},
		{ options: { extraStatuses: 'on hold' } },
		'addPayment',
		{ status: 'on_hold' },
	],
])('does not release all that %s was waiting for', async (event, before, after, add, fields) => {
	const { act, start, minutes } = await useTriggers();
	const trigger = await start(event, before);
	act[add](fields);
	await minutes(2, trigger);

	await trigger.publish(after);
	const { id } = act[add](fields);
	await minutes(16, trigger);

	expect(trigger.ids).toEqual([id]);
});

it.each([
	['bookingStartsSoon', { hoursBefore: 2 }, { hoursBefore: 24 }, 10],
	['bookingEnded', { hoursAfter: 24 }, { hoursAfter: 2 }, -10],
])('skips no visit when the hours of %s change', async (event, before, after, hours) => {
	const { clinic, clock, act, start, minutes } = await useTriggers();
	const trigger = await start(event, before);
	const { id } = act.addBooking({ start_time: stamp(clinic.now() + 2 * DAY + hours * HOUR) });
	clock.advance(2 * DAY);
	await minutes(3, trigger);

	await trigger.publish(after);
	await minutes(2, trigger);

	expect(trigger.ids).toEqual([id]);
});

it('reminds of visits that a longer notice makes due, but not of one that was due at the start', async () => {
	const { clinic, act, start, minutes } = await useTriggers();
	const created_at = stamp(clinic.now() - 30 * DAY);
	const [, id] = [1, 10].map(
		(hours) => act.addBooking({ created_at, start_time: stamp(clinic.now() + hours * HOUR) }).id,
	);
	const trigger = await start('bookingStartsSoon', { hoursBefore: 2 });

	await trigger.publish({ hoursBefore: 24 });
	await minutes(1, trigger);

	expect(trigger.ids).toEqual([id]);
});

it('gives no old forms of patients who are newly watched, and keeps their ids sealed', async () => {
	const { clinic, clock, act, start, minutes } = await useTriggers();
	const ids = many(2, () => act.addPatient().id);
	const complete = (patient_id: string) => act.completeForm(act.sendForm({ patient_id }).id).id;
	const chosen = (...each: string[]) => ({
		watch: 'chosen',
		patients: { patient: each.map((id) => ({ patientId: byId(id) })) },
	});
	const trigger = await start('formCompleted', chosen(ids[0]));
	complete(ids[1]);
	await minutes(1, trigger);
	const unpolled = complete(ids[0]);
	clock.advance(MINUTE);

	await trigger.publish(chosen(...ids));
	const later = complete(ids[1]);
	await minutes(2, trigger);

	expect(sorted(trigger.ids)).toEqual(sorted([unpolled, later]));
	expect(detailsIn(trigger.saved, clinic)).toEqual([]);
});

it('gives no old forms of patients whom a wider range brings in', async () => {
	const { clinic, act, start, minutes } = await useTriggers();
	const patient_id = act.addPatient().id;
	act.addBooking({ patient_id, start_time: stamp(clinic.now() + 50 * DAY) });
	const complete = () => act.completeForm(act.sendForm({ patient_id }).id).id;
	const trigger = await start('formCompleted');
	complete();
	await minutes(10, trigger);

	await trigger.publish({ daysAhead: 60 });
	const id = complete();
	await minutes(2, trigger);

	expect(trigger.ids).toEqual([id]);
});

it('loses no form that could not be read before an edit', async () => {
	const { clinic, act, start, minutes } = await useTriggers();
	const trigger = await start('formCompleted');
	const { id } = act.completeForm(act.sendForm().id);
	clinic.faults.add({ kind: 'serverError', path: '/v1/digital_form_responses', times: 99 });
	await minutes(12, trigger);
	clinic.faults.clear();

	await trigger.publish({ daysAhead: 60 });
	await minutes(1, trigger);

	expect(trigger.ids).toEqual([id]);
});

it.each(['listMemberAdded', 'listMemberRemoved'])(
	'starts %s afresh for another list',
	async (event) => {
		const { clock, act, start, minutes } = await useTriggers();
		const { waiting, fluClinic } = SEED.lists;
		const trigger = await start(event);
		act.addListMember(waiting, act.addPatient().id);
		act.addListMember(fluClinic, act.addPatient().id);
		await minutes(1, trigger);
		const earlier = trigger.ids;
		clock.advance(MINUTE);

		await trigger.publish({ listId: byId(fluClinic) });
		await minutes(4, trigger);

		expect([trigger.ids, trigger.errors]).toEqual([earlier, []]);
	},
);

it.each([
	[2, 14 * 24],
	[14 * 24, 2],
])('gives each ended visit once when the hours go from %i to %i', async (before, after) => {
	const { clinic, clock, act, start } = await useTriggers();
	const trigger = await start('bookingEnded', { hoursAfter: before });
	const ids = [1, 5, 9, 10, 12, 13].map((days) => {
		const end = clinic.now() + days * DAY;
		return act.addBooking({ start_time: stamp(end - HOUR), end_time: stamp(end) }).id;
	});
	const days = async (count: number) => {
		for (let polls = 0; polls < 2 * count; polls++) {
			clock.advance(DAY / 2);
			await trigger.poll();
		}
	};
	await days(16);

	await trigger.publish({ hoursAfter: after });
	await trigger.restart();
	await days(8);
	await trigger.publish({ hoursAfter: 14 * 24 });
	await days(6);

	expect(trigger.ids).toEqual(ids);
});

it('still gives a result that turns out abnormal after the filter for those was removed', async () => {
	const { clock, act, start, minutes } = await useTriggers();
	const trigger = await start('testResultCreated', { filters: { onlyAbnormal: true } });
	clock.advance(MINUTE);
	const [id, normal] = [1, 2].map(() => act.addTestResult({ abnormal: false }).id);
	const { id: abnormal, test_result_items } = act.addTestResult({ abnormal: true });
	await minutes(2, trigger);
	await trigger.publish({ filters: {} });
	await minutes(20, trigger);

	act.edit('testResults', normal, {});
	act.edit('testResults', id, { test_result_items });
	await minutes(35, trigger);

	expect(trigger.ids).toEqual([abnormal, id]);
});

it('keeps to the old form filter for a pause, although the watched patients change too', async () => {
	const { clock, act, start, minutes } = await useTriggers();
	const trigger = await start('formCompleted', { filters: { minimumScore: 10 } });
	await minutes(3, trigger);
	const [, high] = [1, 12].map((score) => act.completeForm(act.sendForm().id, { score }).id);
	clock.advance(DAY);

	Object.assign(trigger.parameters, { filters: {}, daysAhead: 40 });
	await trigger.activate();
	await minutes(5, trigger);

	expect(trigger.ids).toEqual([high]);
});
