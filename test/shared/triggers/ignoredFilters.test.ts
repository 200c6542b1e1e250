import { DAY, stamp } from '../../../sandbox/clinic/time';
import { many, sorted, useTriggers } from './useTriggers';

describe('a trigger on a server that ignores filters', () => {
	it('finds a completed task behind more open ones than a poll can read, though cursors expire', async () => {
		const { act, start, minutes } = await useTriggers({
			quirks: {
				ignoreFilters: ['is_completed'],
				maxPageSize: 2,
				cursorLifetimeMs: 30_000,
			},
		});
		const created_at = stamp(Date.now() - DAY);
		const oldest = act.addTask({ created_at });
		many(30, () => act.addTask());
		const trigger = await start('taskCompleted', { options: { maxRequests: 5 } });

		act.completeTask(oldest.id);
		await minutes(20, trigger);

		expect(trigger.ids).toEqual([oldest.id]);
	});

	it('emits each cancellation in its range once when every window lists the whole diary', async () => {
		const ignoreFilters = ['start_time_from', 'start_time_to', 'updated_since', 'status'];
		const { clinic, act, start, minutes } = await useTriggers({ quirks: { ignoreFilters } });
		const booked = [-1, 0.5, 29, 30, 39].map(
			(days) => act.addBooking({ start_time: stamp(clinic.now() + days * DAY) }).id,
		);
		const trigger = await start('bookingCanceled', { options: { daysBack: 2, daysAhead: 40 } });

		booked.forEach((id) => act.cancelBooking(id));
		await minutes(9, trigger);

		expect(sorted(trigger.ids)).toEqual(sorted(booked));
	});

	it('keeps what only its "since" filter would have left out', async () => {
		const { clinic, act, start, minutes } = await useTriggers({
			quirks: { ignoreFilters: ['paid_at_from'] },
		});
		const trigger = await start('paymentReceived');

		const { id } = act.addPayment({ paid_at: stamp(clinic.now() - 90 * DAY) });
		await minutes(1, trigger);

		expect(trigger.ids).toEqual([id]);
	});
});
