import { DAY, HOUR, londonDate, MINUTE, stamp } from '../../../sandbox/clinic/time';
import { leaves } from '../../support/catalog';
import { packageNodes } from '../../support/nodeTypes';
import { CASES, DATED_EVENTS } from './cases';
import { ORDERS, past } from './lists';
import { many, sorted, useTriggers } from './useTriggers';

const from = (time: number, others = {}) => ({
	options: { startFrom: `${londonDate(time)}T00:00:00`, ...others },
});

it('is offered for the events that a record dates', () => {
	const offering = packageNodes
		.flatMap(({ description }) => description.properties)
		.filter((field) => leaves([field]).some(({ path }) => path === 'options.startFrom'))
		.flatMap(({ displayOptions }) => displayOptions.show.event);

	expect(sorted(offering)).toEqual(DATED_EVENTS);
});

it.each(DATED_EVENTS)('gives %s since that day, with the ids of live events', async (event) => {
	const { clinic, clock, start, prepare, minutes } = await useTriggers();
	const range = { daysBack: 1, daysAhead: 25 };
	const [before, ...ids] = many(3, () => prepare(event, 5));
	CASES[event].happen(clinic, before);
	clock.advance(2 * DAY);
	const [live, day] = [await start(event, { options: range }), clinic.now()];
	for (const id of ids) {
		clock.advance(2000);
		CASES[event].happen(clinic, id, {}, 1);
		await minutes(1, live);
	}
	clock.advance(20 * DAY);
	ids.push(prepare(event, 5));

	const trigger = await start(event, from(day, range));
	await minutes(2, trigger);
	CASES[event].happen(clinic, ids[2], {}, 1);
	await trigger.restart();
	await minutes(5, trigger);

	expect(trigger.ids.filter((id) => id === before)).toEqual([]);
	const ours = trigger.items.filter(({ id }) => ids.includes(`${id}`));
	expect(ours.map(({ id }) => id)).toEqual(ids);
	expect(ours.slice(0, 2)).toMatchObject(live.items.map(({ event_id }) => ({ event_id })));
});

it.each(ORDERS)('emits 500 a poll, oldest first, across a kill (%s)', async (listOrder) => {
	const { clinic, act, start, minutes } = await useTriggers({ quirks: { listOrder } });
	const ids = past(clinic, 1200, (fields) => act.addLead(fields).id);

	const trigger = await start('leadCreated', from(clinic.now() - 60 * DAY, { maxRequests: 8 }));
	await minutes(1, trigger);
	await trigger.restart();
	await minutes(6, trigger);

	expect(trigger.ids).toEqual(ids);
	expect(trigger.executions.map(({ length }) => length).filter(Boolean)).toEqual([500, 500, 200]);
});

it('gets through a long history for a trigger that polls weekly', async () => {
	const { clinic, clock, act, start, minutes } = await useTriggers({ quirks: { maxPageSize: 1 } });
	const ids = past(clinic, 12, (fields) => act.addLead(fields).id);
	const trigger = await start('leadCreated', from(clinic.now() - 2 * DAY, { maxRequests: 5 }));
	const other = await start('noteCreated');

	for (let week = 0; week < 4; week++) {
		clock.advance(7 * DAY);
		await minutes(1, other, trigger);
	}

	expect(trigger.ids).toEqual(ids);
});

it('gives each refund by its own date, and the payment that was since paid back', async () => {
	const { clinic, act, start, minutes } = await useTriggers();
	const ago = (days: number) => stamp(clinic.now() - days * DAY);
	const [old, recent] = [900, 20].map((days) => act.addPayment({ created_at: ago(days) }).id);
	act.refundPayment(old, { amount: 100, succeeded_at: ago(200) });
	act.refundPayment(old, { amount: 200, succeeded_at: ago(30) });
	act.refundPayment(recent, { amount: 300, succeeded_at: ago(10) });
	act.edit('payments', recent, { status: 'refunded' });

	const quarter = from(clinic.now() - 90 * DAY);
	const triggers = [
		await start('paymentRefunded', quarter),
		await start('paymentReceived', quarter),
	];
	await minutes(3, ...triggers);

	expect(triggers[0].items).toMatchObject([
		{ refund: { amount: 200 } },
		{ refund: { amount: 300 } },
	]);
	expect(triggers[1].ids).toEqual([recent]);
});

it('replays for another day, but not for an edit, a pause or no day', async () => {
	const { clinic, clock, act, start, minutes } = await useTriggers();
	const [older, newer] = [20, 5].map(
		(days) => act.addLead({ created_at: stamp(clinic.now() - days * DAY) }).id,
	);
	const trigger = await start('leadCreated', from(clinic.now() - 10 * DAY));
	await minutes(1, trigger);
	await trigger.publish({ filters: { excludeCreatedByApi: true } });
	clock.advance(HOUR);
	await trigger.activate();
	expect(trigger.ids).toEqual([newer]);

	await trigger.publish(from(clinic.now() - 30 * DAY));
	await minutes(1, trigger);
	await trigger.publish({ options: {} });
	await minutes(1, trigger);

	expect(trigger.ids).toEqual([newer, older, newer]);
	expect(trigger.items[2].event_id).toBe(trigger.items[0].event_id);
});

it('does not replay when told to start from now after a long pause', async () => {
	const { clinic, clock, act, start, minutes } = await useTriggers();
	const { id } = act.addLead();
	const trigger = await start(
		'leadCreated',
		from(clinic.now() - DAY, { afterLongPause: 'startFromNow' }),
	);
	act.addLead();
	clock.advance(30 * DAY);

	await trigger.activate();
	await trigger.restart();
	await minutes(2, trigger);

	expect(trigger.ids).toEqual([id]);
});

it('holds up no other trigger of the list', async () => {
	const { clinic, clock, act, start, minutes } = await useTriggers({ quirks: { maxPageSize: 1 } });
	for (let days = 40; days < 140; days++)
		act.addPayment({ created_at: stamp(clinic.now() - days * DAY) });
	const live = await start('paymentReceived');
	const history = await start('paymentReceived', from(clinic.now() - 150 * DAY));
	clock.advance(MINUTE);

	const { id } = act.addPayment();
	await minutes(1, history, live);

	expect([live.ids, history.ids]).toEqual([[id], []]);
});

it.each([
	[`${londonDate(Date.now() + 3 * DAY)}T00:00:00`, 'is in the future'],
	['1926-01-01T00:00:00', 'is before the year 2000'],
	['last quarter', 'is not a date'],
])('refuses bad day %# before any request', async (startFrom, message) => {
	const { clinic, host } = await useTriggers();

	await expect(host('leadCreated', { options: { startFrom } }).activate()).rejects.toThrow(
		`'Start From' ${message}`,
	);
	expect(clinic.requests).toEqual([]);
});

it('takes the whole day of a time, and replays nothing when that day is put back', async () => {
	const { clinic, act, start, minutes } = await useTriggers();
	const day = londonDate(clinic.now() - 5 * DAY);
	const { id } = act.addLead({ created_at: `${day}T09:00:00Z` });
	const trigger = await start('leadCreated', { options: { startFrom: `${day}T14:30:00` } });
	await minutes(1, trigger);
	expect(trigger.ids).toEqual([id]);

	await trigger.publish({ options: {} });
	await trigger.publish({ options: { startFrom: `${day}T00:00:00` } });
	await minutes(1, trigger);

	expect(trigger.ids).toEqual([id]);
});
