import { SeenRecords } from '../../../nodes/shared/triggers/seenRecords';
import { DAY, stamp } from '../../../sandbox/clinic/time';
import { useTriggers } from './useTriggers';

// docs/reference/events.md and docs/maintainers/performance.md quote what these tests pin.
const kilobytes = (state: object) => 10 * Math.round(JSON.stringify(state).length / 10_000);

it('sweeps 20,000 patients in 7 polls, even if all of them are new', async () => {
	const { act, start, minutes } = await useTriggers();
	const trigger = await start('patientCreated');
	for (let count = 1; count < 20_000; count++) act.addPatient();

	const requests = await minutes(7, trigger);

	expect(new Set(trigger.ids).size).toBe(19_999);
	expect(trigger.ids).toHaveLength(19_999);
	expect(Math.max(...requests)).toBe(30);
	expect(kilobytes(trigger.saved)).toBe(160);
});

it('sweeps 50,000 invoices in 17 polls, with 400 kB of state', async () => {
	const { clinic, act, start, minutes } = await useTriggers();
	const statuses = ['paid', 'unpaid', 'overdue', 'draft'];
	for (let count = 0; count < 50_000; count++) {
		act.addInvoice({ status: statuses[count % 4], line_items: [] });
	}
	const trigger = await start('invoiceStatusChanged');
	const requests = await minutes(16, trigger);
	expect(trigger.executions).toEqual([[]]);

	const id = clinic.data.invoices
		.all()
		.map((invoice) => invoice.id)
		.sort()[2500];
	act.setInvoiceStatus(id, 'refunded');
	await trigger.restart();

	expect(trigger.ids).toEqual([id]);
	expect(Math.max(...requests)).toBe(30);
	expect(kilobytes(trigger.saved)).toBe(400);
});

it.each([
	['bookingCanceled', { filters: { includeRecalls: true } }, 4.75],
	['bookingCanceled', {}, 4.5],
	['bookingChanged', {}, 4.5],
	['bookingCreated', {}, 4.5],
	['bookingRescheduled', {}, 4.5],
	['bookingStatusChanged', {}, 4.5],
	['bookingStartsSoon', {}, 1],
	['bookingEnded', {}, 1],
	['recallOverdue', {}, 1],
	['formCompleted', {}, 3],
	['importBatchFinished', {}, 1],
	['patientCreated', {}, 1],
	['leadCreated', {}, 1],
	['invoiceStatusChanged', {}, 1],
	['leadStageChanged', {}, 1],
	['paymentReceived', {}, 1],
	['testResultCreated', {}, 1],
])('a quiet %s %j averages %d requests a minute', async (event, parameters, average) => {
	const { start, minutes } = await useTriggers();
	const trigger = await start(event, parameters);
	await minutes(1, trigger);

	const requests = await minutes(4, trigger);

	expect(requests.reduce((sum, count) => sum + count) / 4).toBe(average);
});

it.each([
	[100, 3],
	[1250, 30],
])('looks at each of %i watched patients within %i polls', async (patients, polls) => {
	const { clinic, act, start, minutes, sent } = await useTriggers();
	for (let count = 1; count < patients; count++) {
		const start_time = stamp(clinic.now() + (1 + (count % 29)) * DAY);
		act.addBooking({ patient_id: act.addPatient().id, start_time });
	}

	const requests = await minutes(polls - 1, await start('formCompleted'));

	const looks = sent('GET', '/v1/digital_form_responses').map(({ query }) => query.patient_id);
	expect(new Set(looks).size).toBe(patients);
	expect(Math.max(...requests)).toBe(60);
});

describe('the state', () => {
	it('forgets events a week after they could last be found', async () => {
		const { clock, act, start, minutes } = await useTriggers();
		const trigger = await start('leadCreated', {}, 'durable');
		act.addLead();
		await minutes(1, trigger);
		expect(trigger.saved).toMatchObject({ checkpoint: { seen: [expect.anything()] } });

		clock.advance(9 * DAY);
		await minutes(3, trigger);

		expect(trigger.saved).toMatchObject({ checkpoint: { seen: [] } });
		expect(trigger.ids).toHaveLength(1);
	});

	it('is capped where it would never forget, but only below what has been searched', () => {
		const hashes = (day: number) =>
			Array.from({ length: 25_000 }, (_, index) => `${day}`.padEnd(3) + `${index}`.padEnd(5));
		const full = () => new SeenRecords([1, 2, 3].map((day) => [day, '', 0, hashes(day).join('')]));

		const seen = full();
		expect(seen.forget(0, 9 * DAY)).toBe(2 * DAY);
		expect(seen.pack().map(([day]) => day)).toEqual([2, 3]);
		expect(full().forget(0, DAY)).toBe(DAY);
	});
});
