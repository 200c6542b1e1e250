import { DAY, HOUR, MINUTE, stamp } from '../../../sandbox/clinic/time';
import { CASES } from './cases';
import { changingLists, MODES } from './host';
import { useTriggers } from './useTriggers';

const sorted = (ids: unknown[]) => [...ids].sort();
const many = <T>(count: number, make: () => T) => Array.from({ length: count }, make);
const small = { quirks: { maxPageSize: 2 } };
const fiveRequests = { options: { maxRequests: 5 } };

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

describe('time', () => {
	it.each([-20, 20])("goes by the server's clock, %i minutes from n8n's", async (offset) => {
		const { clock, act, start, minutes } = await useTriggers({ clockOffsetMs: offset * MINUTE });
		act.addTestResult();
		clock.advance(2000);
		const trigger = await start('testResultCreated');
		const ids = [];
		for (let count = 0; count < 3; count++) {
			ids.push(act.addTestResult().id);
			await minutes(1, trigger);
		}

		expect(trigger.ids).toEqual(ids);
	});

	it("misses nothing when n8n's clock has been reset since the state was saved", async () => {
		const { clock, act, start, prepare, minutes } = await useTriggers();
		const id = prepare('bookingCanceled');
		const trigger = await start('bookingCanceled', { options: { daysAhead: 20 } });
		Object.assign(trigger.saved.checkpoint as object, { clockOffsetMs: 15 * DAY });
		clock.advance(MINUTE);

		act.cancelBooking(id);
		await trigger.restart();
		await minutes(1, trigger);

		expect(trigger.ids).toEqual([id]);
	});

	it('finds a record that appears 5 minutes after its timestamp', async () => {
		const { clinic, act, start, prepare, minutes } = await useTriggers();
		const ids = [5, 300].map((days) => prepare('bookingCanceled', days));
		const trigger = await start('bookingCanceled');
		await minutes(4, trigger);

		for (const id of ids) act.cancelBooking(id, { visibleAt: clinic.now() + 5 * MINUTE });
		await minutes(4, trigger);
		expect(trigger.ids).toEqual([]);
		await minutes(1, trigger);
		expect(trigger.ids).toContain(ids[0]);
		await minutes(3, trigger);

		expect(trigger.ids).toEqual(ids);
	});

	it('finds a record that a shifting list hid from one pass, however rare the polls', async () => {
		const { clock, act, start, prepare, minutes } = await useTriggers();
		const id = prepare('bookingCanceled');
		const trigger = await start('bookingCanceled', { options: { daysBack: 0, daysAhead: 20 } });
		act.cancelBooking(id);

		for (const intercept of [changingLists(() => ({ data: [] })), undefined]) {
			trigger.intercept = intercept;
			clock.advance(HOUR);
			await minutes(1, trigger);
		}

		expect(trigger.ids).toEqual([id]);
	});

	it('counts from activation even if the API was down then', async () => {
		const { clinic, clock, act, host, minutes } = await useTriggers({ clockOffsetMs: -9 * MINUTE });
		act.addLead();
		clock.advance(MINUTE);
		await clinic.goDown();
		const trigger = await host('leadCreated').activate();

		await minutes(1, trigger);
		const { id } = act.addLead();
		await minutes(1, trigger);
		await clinic.comeUp();
		await minutes(1, trigger);

		expect(trigger.ids).toEqual([id]);
	});

	it.each([
		['default', 36_000, 30_000],
		['scheduler', 10_000, 10_500],
	] as const)('ends a stalled poll in time (%s, budget %i)', async (mode, budget, limit) => {
		const { clinic, clock, host } = await useTriggers();
		const trigger = Object.assign(host('bookingCanceled', {}, mode), { pollBudgetMs: budget });
		await trigger.activate();
		clock.advance(5 * MINUTE);
		clinic.faults.add({ kind: 'stall', times: 99 });

		const began = Date.now();
		await trigger.poll();

		expect(Date.now() - began).toBeGreaterThan(limit / 2);
		expect(Date.now() - began).toBeLessThan(limit);
	});

	it('stops early on a slow server and carries on', async () => {
		const { clock, act, start, minutes } = await useTriggers(small);
		const trigger = await start('leadCreated');
		const ids = many(12, () => act.addLead().id);
		trigger.intercept = (request, send) => send(request).finally(() => clock.advance(6000));

		expect(await minutes(2, trigger)).toEqual([3, 3]);
		expect(sorted(trigger.ids)).toEqual(sorted(ids));
	});
});

describe('a place in a list', () => {
	async function halfway() {
		const setup = await useTriggers({ quirks: { maxPageSize: 2, unorderedLists: false } });
		const trigger = await setup.start('leadCreated', fiveRequests);
		const ids = many(16, () => setup.act.addLead().id);
		await setup.minutes(1, trigger);
		return { ...setup, trigger, ids };
	}

	it('is saved as an id, never as a cursor, and resumed after a kill', async () => {
		const { trigger, ids, sent } = await halfway();
		expect(JSON.stringify(trigger.saved)).not.toContain('cursor');
		const earlier = sent('GET').length;

		await trigger.restart();

		expect(sent('GET')[earlier].query).toMatchObject({ starting_after: ids[9] });
		expect(sorted(trigger.ids)).toEqual(sorted(ids));
	});

	it('is given up when its record has left the list', async () => {
		const { act, trigger, ids, minutes } = await halfway();
		act.remove('leads', ids[9]);

		await trigger.restart();
		await minutes(1, trigger);

		expect(sorted(trigger.ids)).toEqual(sorted(ids));
		expect(trigger.errors).toEqual([]);
	});

	it('outlasts an expired cursor', async () => {
		const { clinic, trigger, ids, minutes } = await halfway();
		const body = { error: { message: 'The cursor has expired' } };
		clinic.faults.add({ kind: 'reply', status: 400, body });

		await minutes(1, trigger);

		expect(sorted(trigger.ids)).toEqual(sorted(ids));
		expect(trigger.errors).toEqual([]);
	});

	it('is reported when the cursors go round in a circle', async () => {
		const { trigger, minutes } = await halfway();
		let turn = 0;
		const circle = changingLists(() => ({ has_more: true, next_cursor: `c${turn++ % 2}` }));
		trigger.intercept = (request, send) =>
			circle({ ...request, url: request.url.split('?')[0] }, send);

		await minutes(11, trigger);

		expect(trigger.errors).toMatchObject([{ message: expect.stringContaining('repeats a page') }]);
	});

	it('is saved each hour of a very long sweep, so that restarts cannot starve its end', async () => {
		const { clock, act, start, minutes } = await useTriggers(small);
		many(60, () => act.addLead());
		const trigger = await start('leadCreated', fiveRequests);
		await minutes(1, trigger);
		expect(trigger.executions).toEqual([]);

		clock.advance(HOUR);
		await minutes(2, trigger);

		expect(trigger.executions).toEqual([[]]);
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
