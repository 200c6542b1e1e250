import { DAY, MINUTE, stamp } from '../../../sandbox/clinic/time';
import { CASES } from './cases';
import { MODES } from './host';
import { fiveRequests, many, small, sorted, useTriggers } from './useTriggers';

describe.each(MODES)('with n8n saving state in the %s way', (mode) => {
	it('finds more than a page of events with one timestamp', async () => {
		const { clinic, act, start, minutes } = await useTriggers();
		const trigger = await start('testResultCreated', {}, mode);
		await minutes(1, trigger);

		const created_at = stamp(clinic.now());
		const ids = many(230, () => act.addTestResult({ created_at }).id);
		await minutes(2, trigger);

		expect(sorted(trigger.ids)).toEqual(sorted(ids));
	});

	it('carries a sweep on across polls that emit nothing, within its budget', async () => {
		const { act, start, minutes } = await useTriggers(small);
		many(40, () => act.addPatient());
		const trigger = await start('patientCreated', fiveRequests, mode);
		await minutes(1, trigger);

		const { id } = act.addPatient({ id: 'ffffffff-ffff-4fff-8fff-ffffffffffff' });
		const requests = await minutes(4, trigger);

		expect(trigger.ids).toEqual([id]);
		expect(requests).toEqual([5, 5, 5, 5]);
	});

	it('catches up after a kill and a day down, with the API down at the restart', async () => {
		const { clinic, clock, act, start, prepare, minutes } = await useTriggers();
		const ids = [-29.5, 2, 200].map((days) => prepare('bookingCanceled', days));
		const trigger = await start('bookingCanceled', {}, mode);
		clock.advance(MINUTE);
		for (const id of ids) act.cancelBooking(id);
		clock.advance(DAY);

		await clinic.goDown();
		await trigger.restart();
		await minutes(2, trigger);
		await clinic.comeUp();
		await minutes(2, trigger);

		expect(sorted(trigger.ids)).toEqual(sorted(ids));
		expect(trigger.errors).toEqual([]);
	});

	it('emits once when polls overlap', async () => {
		const { clinic, clock, act, start, minutes } = await useTriggers();
		const trigger = await start('leadCreated', {}, mode);
		clock.advance(MINUTE);
		const { id } = act.addLead();

		clinic.faults.add({ kind: 'slow', delayMs: 20 });
		clock.frozen = true;
		await Promise.all([trigger.poll(), trigger.poll(), trigger.poll()]);
		await minutes(1, trigger);

		expect(trigger.ids).toEqual([id]);
	});

	it('keeps the value of a record that it saw quietly just before a kill', async () => {
		const { act, start, minutes } = await useTriggers();
		const trigger = await start('invoiceStatusChanged', { statuses: ['paid'] }, mode);
		const { id } = act.addInvoice({ status: 'draft' });
		await minutes(1, trigger);
		act.setInvoiceStatus(id, 'unpaid');
		await minutes(3, trigger);

		act.setInvoiceStatus(id, 'paid');
		await trigger.restart();
		await minutes(1, trigger);

		expect(trigger.items).toMatchObject([{ id, previous_status: 'unpaid' }]);
		expect(trigger.emptyExecutions).toBe(mode === 'durable' ? 1 : 2);
	});

	it('keeps a baseline that took several polls', async () => {
		const { act, start, minutes } = await useTriggers(small);
		const ids = many(24, () => act.addInvoice().id);
		const trigger = await start('invoiceStatusChanged', fiveRequests, mode);
		await minutes(2, trigger);

		for (const id of ids) act.setInvoiceStatus(id, 'paid');
		await trigger.restart();
		await minutes(4, trigger);

		expect(sorted(trigger.ids)).toEqual(sorted(ids));
		expect(trigger.emptyExecutions).toBe(1);
	});

	it('starts no execution while nothing happens, except to save a new durable cursor', async () => {
		const { start, minutes } = await useTriggers();
		const trigger = await start('paymentReceived', {}, mode);

		await minutes(5, trigger);

		expect(trigger.executions).toEqual(mode === 'durable' ? [[]] : []);
	});
});

it('emits the events of one poll oldest first', async () => {
	const { clinic, clock, start, prepare, minutes } = await useTriggers();
	const trigger = await start('leadCreated');
	const ids = many(6, () => prepare('leadCreated'));
	for (const id of ids) {
		clock.advance(2000);
		CASES.leadCreated.happen(clinic, id);
	}

	await minutes(1, trigger);

	expect(trigger.executions).toHaveLength(1);
	expect(trigger.ids).toEqual(ids);
});

it('does not repeat events whose save has not landed when the next poll begins', async () => {
	const { act, start, minutes } = await useTriggers();
	const trigger = await start('leadCreated', {}, 'scheduler');
	const earlier = trigger.saved;
	const { id } = act.addLead();
	await minutes(1, trigger);

	trigger.saved = earlier;
	await trigger.poll();

	expect(trigger.ids).toEqual([id]);
});
