import { DAY, HOUR, MINUTE } from '../../../sandbox/clinic/time';
import { changingLists, TriggerHost } from './host';
import { many, small, sorted, useTriggers } from './useTriggers';

TriggerHost.usesHttpHelper = true;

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
