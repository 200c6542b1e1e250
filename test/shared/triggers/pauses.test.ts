import { SEED } from '../../../sandbox/clinic';
import { DAY, HOUR, MINUTE, stamp } from '../../../sandbox/clinic/time';
import { CASES } from './cases';
import { MODES } from './host';
import { sorted, useTriggers } from './useTriggers';

const ASKS = /switched off for about 30 days.*'After a Long Pause'/;

it.each(Object.keys(CASES))('%s emits what happened in a pause, once', async (event) => {
	const { clinic, clock, start, prepare, minutes } = await useTriggers();
	const [unpolled, paused] = [prepare(event), prepare(event)];
	const trigger = await start(event, { options: { daysBack: 1, daysAhead: 25 } });
	await minutes(1, trigger);
	CASES[event].happen(clinic, unpolled);
	clock.advance(DAY);
	CASES[event].happen(clinic, paused);
	clock.advance(DAY);
	trigger.restartWhileOff();

	await trigger.activate();
	await minutes(3, trigger);

	expect(sorted(trigger.ids)).toEqual(sorted([unpolled, paused]));
});

describe.each(MODES)('with n8n saving state in the %s way, a trigger', (mode) => {
	async function usePause(ms: number, options = {}) {
		const setup = await useTriggers();
		const trigger = await setup.start('leadCreated', { options }, mode);
		await setup.minutes(1, trigger);
		const { id } = setup.act.addLead();
		setup.clock.advance(ms);
		return { ...setup, trigger, id };
	}

	it('carries on after 7 days, and asks after any more', async () => {
		const { clock, trigger, id } = await usePause(7 * DAY - MINUTE);
		await trigger.activate();
		expect(trigger.ids).toEqual([id]);

		clock.advance(7 * DAY + MINUTE);

		await expect(trigger.activate()).rejects.toThrow('about 7 days');
	});

	it.each([
		['catchUp', true],
		['startFromNow', false],
	])('is refused after a long pause until it is told to %s', async (afterLongPause, catchesUp) => {
		const { clinic, act, trigger, id, minutes } = await usePause(30 * DAY);
		trigger.restartWhileOff();
		const requests = clinic.requests.length;
		await expect(trigger.activate()).rejects.toThrow(ASKS);
		// n8n 2 keeps such a workflow published, so the next attempt comes as an edit.
		await expect(trigger.publish()).rejects.toThrow(ASKS);
		expect(clinic.requests).toHaveLength(requests);

		await trigger.publish({ options: { afterLongPause } });
		const later = act.addLead();
		await trigger.restart();
		await minutes(2, trigger);

		expect(trigger.ids).toEqual(catchesUp ? [id, later.id] : [later.id]);
		expect(trigger.errors).toEqual([]);
	});

	it('catches up after a short pause, whatever it is to do after a long one', async () => {
		const { trigger, id } = await usePause(DAY, { afterLongPause: 'startFromNow' });

		await trigger.activate();

		expect(trigger.ids).toEqual([id]);
	});

	it('is not asked when n8n was down for long', async () => {
		const { trigger, id, minutes } = await usePause(30 * DAY);

		await trigger.restart();
		await minutes(1, trigger);

		expect([trigger.ids, trigger.errors]).toEqual([[id], []]);
	});

	it('is not asked after quiet weeks, a pause of nearly 7 days and a restart', async () => {
		const { clock, act, start, minutes } = await useTriggers();
		const trigger = await start('leadCreated', {}, mode);
		for (let halfDay = 0; halfDay < 29; halfDay++) {
			clock.advance(11 * HOUR);
			await minutes(1, trigger);
		}
		const { id } = act.addLead();
		clock.advance(7 * DAY - MINUTE);
		trigger.restartWhileOff();

		await trigger.activate();

		expect(trigger.ids).toEqual([id]);
		expect(trigger.emptyExecutions).toBeLessThan(14);
	});

	it('emits once what a poll found that was under way at the switching', async () => {
		const { trigger, id, minutes } = await usePause(0);
		trigger.intercept = async (request, send) => {
			trigger.intercept = undefined;
			await trigger.activate();
			return send(request);
		};

		await minutes(3, trigger);

		expect(trigger.ids).toEqual([id]);
	});

	it('loses nothing when switching on failed at first', async () => {
		const { clinic, trigger, id, minutes } = await usePause(HOUR);
		clinic.disableClient(clinic.credentials.clientId);
		await expect(trigger.activate()).rejects.toThrow('did not allow');

		clinic.restoreClient(clinic.credentials.clientId);
		await trigger.publish();
		await minutes(1, trigger);

		expect(trigger.ids).toEqual([id]);
	});

	it.each([HOUR, 30 * DAY])('starts afresh in a copy of its workflow (%i ms)', async (ms) => {
		const { act, trigger, minutes } = await usePause(ms);

		const copy = await trigger.copy().activate();
		const { id } = act.addLead();
		await minutes(1, copy);

		expect(copy.ids).toEqual([id]);
	});
});

describe('a trigger that polls seldom', () => {
	const at = { hour: 9, minute: 0 };
	const weekly = { mode: 'everyWeek', ...at, weekday: '1' };
	const monthly = { mode: 'everyMonth', ...at, dayOfMonth: 1 };
	const custom = (cronExpression: string) => ({ mode: 'custom', cronExpression });

	it.each([
		[[{ mode: 'everyX', value: 2, unit: 'hours' }], 0],
		[[{ mode: 'everyDay', ...at }], 1],
		[[custom('* 8-18 * * 1-5')], 3],
		[[weekly], 7],
		[[monthly, custom('0 0 9 * * MON')], 7],
		[[monthly], 31],
		[[custom('0 9 1 4 *')], 366],
	])('with %j may be on for %i days after a poll, which are no pause', async (pollTimes, days) => {
		const { clock, act, host } = await useTriggers();
		const trigger = await Object.assign(host('leadCreated'), { pollTimes }).activate();
		clock.advance(MINUTE);
		const { id } = act.addLead();
		clock.advance((days + 7) * DAY - HOUR);
		await trigger.activate();
		expect(trigger.ids).toEqual([id]);

		clock.advance((days + 8) * DAY + HOUR);

		await expect(trigger.activate()).rejects.toThrow(`${days ? 'at least' : 'about'} 8 days`);
	});

	it('is judged by the Poll Times that it had before the pause', async () => {
		const { clock, host } = await useTriggers();
		const trigger = await Object.assign(host('leadCreated'), { pollTimes: [monthly] }).activate();
		clock.advance(30 * DAY);
		trigger.restartWhileOff();
		trigger.pollTimes = [{ mode: 'everyMinute' }];
		await trigger.activate();

		clock.advance(30 * DAY);
		trigger.pollTimes = [monthly];

		await expect(trigger.activate()).rejects.toThrow(ASKS);
	});
});

it('releases nothing at a restart that follows a refusal, and says why', async () => {
	const { clock, act, start, minutes } = await useTriggers();
	const trigger = await start('leadCreated');
	act.addLead();
	clock.advance(30 * DAY);
	await expect(trigger.activate()).rejects.toThrow(ASKS);

	await trigger.restart();
	await minutes(2, trigger);

	expect(trigger.ids).toEqual([]);
	expect(trigger.errors).toMatchObject([{ message: expect.stringContaining('switched off') }]);
});

it('is not refused for a fault that another trigger met while it was off', async () => {
	const { clinic, start, minutes } = await useTriggers();
	const [on, off] = [await start('leadCreated'), await start('leadCreated')];
	await minutes(1, on);
	clinic.faults.add({ kind: 'htmlOk' });
	await minutes(1, on);

	await expect(off.activate()).resolves.toBe(off);
});

it('stops reading for a trigger that is off, which then catches up by itself', async () => {
	const { act, start, prepare, minutes, sent } = await useTriggers();
	const id = prepare('bookingCanceled');
	const options = { daysBack: 1, daysAhead: 25 };
	const [on, off] = [await start('bookingCanceled', { options }), await start('bookingCanceled')];
	act.cancelBooking(id);
	await minutes(20, on);
	const earlier = sent('GET').length;
	await minutes(4, on);
	expect(sent('GET').length - earlier).toBe(4 + 2);

	await off.activate();
	await minutes(2, on, off);

	expect([on.ids, off.ids]).toEqual([[id], [id]]);
});

it.each(['begun', 'been canceled', 'been moved away'])(
	'gives no reminder that another trigger found for it, if the visit has since %s',
	async (fate) => {
		const { clinic, clock, act, start, minutes } = await useTriggers();
		const [often, seldom] = [await start('bookingStartsSoon'), await start('bookingStartsSoon')];
		const book = (ms: number) => act.addBooking({ start_time: stamp(clinic.now() + ms) }).id;
		clock.advance(2000);
		const [id, kept] = [book(fate === 'begun' ? 4 * MINUTE : HOUR), book(HOUR)];
		await minutes(2, often);

		if (fate === 'been canceled') act.cancelBooking(id);
		if (fate === 'been moved away') act.rescheduleBooking(id, clinic.now() + 20 * DAY);
		await minutes(fate === 'been moved away' ? 11 : 2, often);
		await minutes(1, seldom);

		expect([often.ids.length, seldom.ids]).toEqual([2, [kept]]);
	},
);

describe('a record that is made in a pause', () => {
	it.each([
		['bookingStatusChanged', { statuses: [] }, { status: 'did_not_attend', previous_status: null }],
		['invoiceStatusChanged', {}, { status: 'overdue', previous_status: null }],
		['leadStageChanged', {}, { stage_id: SEED.stages.contacted, previous_stage_id: null }],
	])('fires %s only if it was changed in it too', async (event, parameters, item) => {
		const { clinic, clock, act, start, prepare, minutes } = await useTriggers();
		const { table, happen } = CASES[event];
		const trigger = await start(event, parameters);
		await minutes(2, trigger);
		const [changed, edited, imported] = [1, 2, 3, 4].map(() => prepare(event));
		clock.advance(5000);
		happen(clinic, imported);
		clock.advance(DAY);
		happen(clinic, changed);
		act.edit(table, edited, {});

		await trigger.activate();
		await minutes(5, trigger);
		await trigger.restart();
		act.edit(table, imported, {});
		await minutes(5, trigger);
		expect(trigger.items).toMatchObject([{ id: changed, ...item }]);

		happen(clinic, edited);
		await minutes(5, trigger);
		expect(trigger.ids).toEqual([changed, edited]);
	});
});
