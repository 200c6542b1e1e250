import type { IDataObject } from 'n8n-workflow';

import { DAY_MS, timestamp } from '../../shared/api/windows';
import { BOOKINGS, bookingsStarting } from '../../shared/polling/sources/bookings';
import type { LanePlan, Span } from '../../shared/polling/sources/lists';

/** With the 14 windows of the default range, a quiet trigger stays under 5 requests a minute. */
const FAR_MINUTES = 4;
const NEAR_DAYS = 30;

function rangeOf({ daysBack = 30, daysAhead = 365 }: IDataObject): [back: number, ahead: number] {
	return [Number(daysBack) * DAY_MS, Number(daysAhead) * DAY_MS];
}

function changedIn({ from, isTest }: Span, query: IDataObject): IDataObject {
	return isTest ? query : { ...query, updated_since: timestamp(from) };
}

/**
 * Bookings that have changed: those of 30 days at every poll, and the whole range every few. The
 * lanes overlap, so that no booking can slide from one into the other unseen.
 */
export function changedBookings(
	settings: IDataObject,
	{ query = {}, nearDaysBack = 0 }: { query?: IDataObject; nearDaysBack?: number } = {},
): LanePlan[] {
	const [backMs, aheadMs] = rangeOf(settings);
	const near = (span: Span): ReturnType<LanePlan['lists']> => {
		const start = span.now - Math.min(nearDaysBack * DAY_MS, backMs);
		const end = Math.min(start + NEAR_DAYS * DAY_MS, span.now + aheadMs);
		return bookingsStarting(start, end, changedIn(span, query));
	};
	return [
		{ name: 'near', lists: near },
		{
			name: 'far',
			everyMinutes: FAR_MINUTES,
			lists: (span) =>
				bookingsStarting(span.from - backMs, span.now + aheadMs, changedIn(span, query)),
		},
	];
}

/** The baseline. It reaches further than the range, so it knows a booking before that slides in. */
export function allBookings(settings: IDataObject): LanePlan {
	const [backMs, aheadMs] = rangeOf(settings);
	return {
		name: 'all',
		everyMinutes: 24 * 60,
		lists: ({ now }) => bookingsStarting(now - backMs, now + aheadMs + 2 * DAY_MS),
	};
}

export const canceledRecalls: LanePlan = {
	name: 'recalls',
	everyMinutes: FAR_MINUTES,
	lists: (span) => [{ ...BOOKINGS, query: changedIn(span, { status: 'recall_canceled' }) }],
};

/** Bookings are listed by their start, so a stay of more than a day needs a longer look back. */
export function endedBookings(agoMs: number): LanePlan[] {
	const lasting =
		(days: number): LanePlan['lists'] =>
		({ from, now }) =>
			bookingsStarting(from - agoMs - days * DAY_MS, now - agoMs);
	return [
		{ name: 'visits', lists: lasting(1) },
		{ name: 'stays', everyMinutes: 60, lists: lasting(28) },
	];
}
