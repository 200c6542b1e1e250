import { SEED } from '../../../sandbox/clinic';
import { DAY, HOUR, MINUTE, stamp } from '../../../sandbox/clinic/time';
import { byId } from '../../support/steps';
import { eventIds, many, useTriggers } from './useTriggers';

const options = { daysBack: 1, daysAhead: 25 };

describe('bookingCanceled', () => {
	it.each([0, 1, 2, 3])(
		'sees the next 30 days at once and the rest within 5 minutes, %i minutes after a full look',
		async (wait) => {
			const { act, start, prepare, minutes } = await useTriggers();
			const near = [0.01, 29.9].map((days) => prepare('bookingCanceled', days));
			const far = [-29.9, -0.01, 30.01, 364.9].map((days) => prepare('bookingCanceled', days));
			const outside = [-31, 366].map((days) => prepare('bookingCanceled', days));
			const trigger = await start('bookingCanceled');
			await minutes(wait, trigger);

			for (const id of [...near, ...far, ...outside]) act.cancelBooking(id);
			await minutes(1, trigger);
			expect(trigger.ids).toEqual(expect.arrayContaining(near));
			await minutes(3, trigger);

			expect(trigger.ids.sort()).toEqual([...near, ...far].sort());
		},
	);

	it('covers the range that the options give', async () => {
		const { act, start, prepare, minutes } = await useTriggers();
		const ids = [-50, 3, 8].map((days) => prepare('bookingCanceled', days));
		const trigger = await start('bookingCanceled', { options: { daysBack: 60, daysAhead: 5 } });

		for (const id of ids) act.cancelBooking(id);
		await minutes(4, trigger);

		expect(trigger.ids.sort()).toEqual(ids.slice(0, 2).sort());
	});

	it.each([
		[{}, ['usual', 'other']],
		[{ clinicianId: byId(SEED.clinicians.rahman) }, ['other']],
		[{ serviceId: byId(SEED.services.physiotherapy) }, ['other']],
		[{ locationId: byId(SEED.locations.richmond) }, ['other']],
		[{ cancellationReasons: ['rescheduled'] }, ['other']],
		[{ excludedCancellationReasons: ['rescheduled'] }, ['usual']],
		[{ cancellationSources: ['api', 'patient'] }, ['other']],
		[{ excludedCancellationSources: ['api'] }, ['usual']],
		[{ includeRecalls: true }, ['usual', 'other', 'recall']],
	])('with the filters %j fires for %j', async (filters, expected) => {
		const { act, start, minutes } = await useTriggers();
		const ids: Record<string, string> = {
			usual: act.addBooking().id,
			other: act.addBooking({
				service_variant_id: SEED.variants.physiotherapy,
				clinician_id: SEED.clinicians.rahman,
				location_id: SEED.locations.richmond,
			}).id,
			recall: act.addRecall().id,
		};
		const trigger = await start('bookingCanceled', { filters, options });

		act.cancelBooking(ids.usual);
		act.cancelBooking(ids.other, { reason: 'rescheduled', source: 'api' });
		act.cancelBooking(ids.recall);
		await minutes(4, trigger);

		expect(trigger.ids.sort()).toEqual(expected.map((name) => ids[name]).sort());
	});
});

it("keeps every window of bookings two hours short of the API's limit", async () => {
	const { start, minutes, sent } = await useTriggers();
	const triggers = [
		await start('bookingChanged'),
		await start('bookingStartsSoon', { hoursBefore: 720 }),
	];
	await minutes(4, ...triggers);

	const lengths = sent('GET', '/v1/bookings').map(
		({ query }) => Date.parse(`${query.start_time_to}`) - Date.parse(`${query.start_time_from}`),
	);

	expect(Math.max(...lengths)).toBe(30 * DAY - 2 * HOUR);
});

it('bookingCreated waits until a booking has a status', async () => {
	const { act, start, minutes } = await useTriggers();
	const trigger = await start('bookingCreated', { options });
	const { id } = act.addBooking();
	act.editBooking(id, { status: null });
	await minutes(1, trigger);
	expect(trigger.ids).toEqual([]);

	act.setBookingStatus(id, 'unconfirmed');
	await minutes(1, trigger);

	expect(trigger.items).toMatchObject([{ id, status: 'unconfirmed' }]);
});

describe('bookingRescheduled', () => {
	it('reports the net move between two looks, each with an event_id of its own', async () => {
		const { clinic, act, start, minutes } = await useTriggers();
		const [first, second, third] = [2, 3, 4].map((days) => stamp(clinic.now() + days * DAY));
		const { id } = act.addBooking({ start_time: first });
		const trigger = await start('bookingRescheduled', { options });

		for (const moves of [[second, third], [second, third], [first], [third]]) {
			for (const time of moves) act.rescheduleBooking(id, time);
			await minutes(1, trigger);
		}

		expect(trigger.items).toMatchObject([
			{ previous_start_time: first, start_time: third },
			{ previous_start_time: third, start_time: first },
			{ previous_start_time: first, start_time: third },
		]);
		expect(new Set(trigger.items.map(({ event_id }) => event_id)).size).toBe(3);
	});

	it('does not fire for a new or a canceled booking', async () => {
		const { clinic, act, start, minutes } = await useTriggers();
		const { id } = act.addBooking();
		const trigger = await start('bookingRescheduled', { options });

		act.addBooking();
		act.rescheduleBooking(id, clinic.now() + 5 * DAY);
		act.cancelBooking(id);
		await minutes(2, trigger);

		expect(trigger.ids).toEqual([]);
	});

	it('still knows the time of a booking that nobody has touched for weeks', async () => {
		const { clinic, clock, act, start, prepare, minutes } = await useTriggers();
		const id = prepare('bookingRescheduled', 40);
		const trigger = await start('bookingRescheduled', { options });
		for (let days = 0; days < 24; days += 4) {
			clock.advance(4 * DAY);
			await minutes(1, trigger);
		}

		act.rescheduleBooking(id, clinic.now() + DAY);
		await minutes(1, trigger);

		expect(trigger.ids).toEqual([id]);
	});
});

describe('bookingStatusChanged', () => {
	it('fires at the next poll, and only for a chosen status', async () => {
		const { act, start, prepare, minutes } = await useTriggers();
		const [absent, arrived] = [-0.1, -0.1].map((days) => prepare('bookingStatusChanged', days));
		const trigger = await start('bookingStatusChanged', { options });

		act.setBookingStatus(absent, 'did_not_attend');
		act.setBookingStatus(arrived, 'arrived');
		await minutes(1, trigger);

		expect(trigger.items).toMatchObject([{ id: absent, previous_status: 'confirmed' }]);
	});

	it.each([false, true])('with Include New Records %s', async (includeNew) => {
		const { act, start, minutes } = await useTriggers();
		act.addBooking({ status: 'did_not_attend' });
		const trigger = await start('bookingStatusChanged', { options: { ...options, includeNew } });

		const { id } = act.addBooking({ status: 'did_not_attend' });
		await minutes(2, trigger);

		expect(trigger.items).toMatchObject(includeNew ? [{ id, previous_status: null }] : []);
	});
});

describe('bookingStartsSoon', () => {
	async function useVisit(inMs: number) {
		const setup = await useTriggers();
		const { id } = setup.act.addBooking({ start_time: stamp(setup.clinic.now() + inMs) });
		return { ...setup, id, trigger: await setup.start('bookingStartsSoon', { hoursBefore: 24 }) };
	}

	it('fires when the time comes, and again only if the visit is moved', async () => {
		const { clinic, clock, act, id, trigger, minutes } = await useVisit(DAY + 2.5 * MINUTE);
		await minutes(2, trigger);
		expect(trigger.ids).toEqual([]);
		await minutes(1, trigger);
		expect(trigger.ids).toEqual([id]);

		act.setBookingStatus(id, 'prepared');
		await minutes(1, trigger);
		act.rescheduleBooking(id, clinic.now() + 2 * DAY);
		await minutes(1, trigger);
		expect(trigger.ids).toEqual([id]);
		clock.advance(DAY);
		await minutes(2, trigger);

		expect(trigger.ids).toEqual([id, id]);
		expect(trigger.items[1].event_id).not.toBe(trigger.items[0].event_id);
	});

	it('fires at once for a visit booked at short notice, but not for one due at activation', async () => {
		const { clinic, act, id, trigger, minutes } = await useVisit(3 * HOUR);

		act.editBooking(id, { information_for_patient: 'Bring your medicines' });
		const late = act.addBooking({ start_time: stamp(clinic.now() + HOUR) });
		await minutes(2, trigger);

		expect(trigger.ids).toEqual([late.id]);
	});

	it('never fires for a canceled visit', async () => {
		const { act, id, trigger, minutes } = await useVisit(DAY + MINUTE);

		act.cancelBooking(id);
		await minutes(2, trigger);

		expect(trigger.ids).toEqual([]);
	});

	it('after downtime, fires only for visits that have not begun', async () => {
		const { clinic, clock, act, trigger, minutes } = await useVisit(25 * HOUR);
		const { id } = act.addBooking({ start_time: stamp(clinic.now() + 27 * HOUR) });

		clock.advance(26 * HOUR);
		await trigger.restart();
		await minutes(1, trigger);

		expect(trigger.ids).toEqual([id]);
	});

	it('reminds of a visit that is moved back to its first time, and only if another was announced', async () => {
		const { clinic, act, start, minutes } = await useTriggers();
		const [first, second, distant] = [5, 9, 100].map((hours) => stamp(clinic.now() + hours * HOUR));
		const trigger = await start('bookingStartsSoon', { hoursBefore: 24 });
		const { id } = act.addBooking({ start_time: first });

		for (const time of [first, second, first, distant, first, second]) {
			act.rescheduleBooking(id, time);
			await minutes(1, trigger);
			await trigger.restart();
		}

		expect(trigger.items.map(({ start_time }) => start_time)).toEqual([
			first,
			second,
			first,
			second,
		]);
		expect(eventIds(trigger)).toBe(4);
	});
});

describe('bookingEnded', () => {
	it.each([
		[{}, 'arrived'],
		[{ statuses: ['did_not_attend'] }, 'did_not_attend'],
	])('with the filters %j fires 2 hours after the end, if %s', async (filters, expected) => {
		const { clinic, clock, act, start, minutes } = await useTriggers();
		const times = { start_time: stamp(clinic.now()), end_time: stamp(clinic.now() + HOUR) };
		for (const status of ['arrived', 'did_not_attend', 'canceled']) {
			act.addBooking({ ...times, status });
		}
		const trigger = await start('bookingEnded', { hoursAfter: 2, filters });

		clock.advance(3 * HOUR - 1.5 * MINUTE);
		await minutes(1, trigger);
		expect(trigger.ids).toEqual([]);
		await minutes(2, trigger);

		expect(trigger.items).toMatchObject([{ status: expected }]);
	});

	it('finds the end of a stay of several days within an hour', async () => {
		const { clinic, clock, act, start, minutes } = await useTriggers();
		const { id } = act.addBooking({
			start_time: stamp(clinic.now() - 5 * DAY),
			end_time: stamp(clinic.now() + MINUTE),
		});
		const trigger = await start('bookingEnded');

		clock.advance(HOUR);
		await minutes(1, trigger);

		expect(trigger.ids).toEqual([id]);
	});
});

it('recallOverdue releases no backlog that takes several polls to read, even if edited later', async () => {
	const { clinic, act, start, minutes } = await useTriggers({ quirks: { maxPageSize: 2 } });
	const overdue = { status: 'overdue_for_recall', recall_due_date: '2020-01-01' };
	const backlog = Array.from({ length: 16 }, () => act.addRecall(overdue).id);
	const trigger = await start('recallOverdue', { options: { maxRequests: 5 } });
	await minutes(2, trigger);

	for (const id of backlog) act.editBooking(id);
	// Put off to a later date, which has passed too, it is overdue anew.
	act.editBooking(backlog[0], { recall_due_date: stamp(clinic.now() - 2 * DAY).slice(0, 10) });
	await trigger.restart();
	await minutes(3, trigger);

	expect(trigger.ids).toEqual([backlog[0]]);
});

describe('a diary of many pages', () => {
	async function useFullDiary(event: string) {
		const setup = await useTriggers({ quirks: { maxPageSize: 4 } });
		const { act, clinic } = setup;
		const fromNow = (ms: number) => stamp(clinic.now() + ms);
		const book = (ms: number, fields = {}) =>
			act.addBooking({ start_time: fromNow(ms), created_at: fromNow(-DAY), ...fields }).id;
		for (const ms of [-10 * HOUR, 10 * HOUR]) many(32, () => book(ms));
		const trigger = await setup.start(event, {
			hoursBefore: 24,
			hoursAfter: 0,
			options: { leaveOutDeceased: false },
		});
		await setup.minutes(1, trigger);
		return { ...setup, fromNow, book, trigger };
	}

	it.each([
		['bookingStartsSoon', DAY],
		['bookingEnded', -30 * MINUTE],
	])('gives %s within a poll, at under half the requests', async (event, dueMs) => {
		const { book, trigger, minutes } = await useFullDiary(event);
		const ids = [0.5, 1.5, 2.5, 3.5].map((minute) => book(dueMs + minute * MINUTE));

		let requests = 0;
		for (const count of [1, 2, 3, 4, 5]) {
			requests += (await minutes(1, trigger))[0];
			expect(trigger.ids).toEqual(ids.slice(0, count));
		}

		expect(requests).toBeLessThan((5 * 9) / 2);
	});

	it('gives a walk-in before the visit starts', async () => {
		const { fromNow, book, trigger, minutes } = await useFullDiary('bookingStartsSoon');
		const id = book(90_000, { created_at: fromNow(0) });

		await minutes(1, trigger);

		expect(trigger.ids).toEqual([id]);
	});

	it('gives the end of a long visit once, within five polls', async () => {
		const { fromNow, book, trigger, minutes } = await useFullDiary('bookingEnded');
		const id = book(-5 * HOUR, { end_time: fromNow(MINUTE / 2) });

		await minutes(5, trigger);
		expect(trigger.ids).toEqual([id]);
		await trigger.restart();
		await minutes(5, trigger);

		expect(trigger.ids).toEqual([id]);
	});
});

it.each(['bookingCreated', 'bookingChanged'])(
	'%s fires for a recall that is given a time',
	async (event) => {
		const { clinic, act, start, minutes } = await useTriggers();
		const { id } = act.addRecall({ created_at: stamp(clinic.now() - 300 * DAY) });
		const trigger = await start(event, { options });
		act.addRecall();
		await minutes(1, trigger);

		act.rescheduleBooking(id, clinic.now() + DAY, { status: 'confirmed', recall_due_date: null });
		await trigger.restart();
		await minutes(5, trigger);

		expect(trigger.ids).toEqual([id]);
	},
);
