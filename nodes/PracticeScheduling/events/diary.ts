import type { IDataObject } from 'n8n-workflow';

import type { ListRequest } from '../../shared/api/pages';
import { DAY_MS } from '../../shared/api/windows';
import type { ParametersOf } from '../../shared/fields/valueTypes';
import { API } from '../../shared/model/api';
import type { Booking } from '../../shared/model/records/scheduling';
import { bookingsStarting, changedSince, WINDOW_MS } from '../../shared/triggers/sources/bookings';
import type { ListedPlan } from '../../shared/triggers/sources/listed';
import { listed } from '../../shared/triggers/sources/listed';
import type { Source } from '../../shared/triggers/sources/source';
import { HOUR_MS, timeOf } from '../../shared/triggers/time';
import type { rangeOptions } from './fields';

type Plan = ListedPlan<Booking>;
type Range = Partial<ParametersOf<typeof rangeOptions>>;

/** With the 14 windows of the default range, a quiet diary costs under 5 requests a minute. */
const FAR_MINUTES = 4;
const DAILY_MINUTES = 24 * 60;
/** How long ago a visit can have become due, and how long it can last, to count as at the edge. */
const [JUST_DUE_MS, USUAL_VISIT_MS] = [HOUR_MS / 4, 2 * HOUR_MS];

export function diary(...plans: Plan[]): Source<Booking> {
	return listed(API.bookings.list, ...plans);
}

function rangeOf({ daysBack = 30, daysAhead = 365 }: Range): [back: number, ahead: number] {
	return [daysBack * DAY_MS, daysAhead * DAY_MS];
}

function startsBetween({ start_time }: Booking, first: number, last: number): boolean {
	return !(timeOf(start_time) < first || timeOf(start_time) > last);
}

/** For the plans that keep to a range. */
export function diaryWithin(range: Range, ...plans: Plan[]): Source<Booking> {
	const [backMs, aheadMs] = rangeOf(range);
	return {
		...diary(...plans),
		covers: (booking, at) => startsBetween(booking, at - backMs, at + aheadMs),
	};
}

/** Whole windows counted from yesterday, the coming ones first. Triggers of any range share them. */
function windowsAround(
	now: number,
	[first, last]: [number, number],
	query?: IDataObject,
): Array<ListRequest<Booking>> {
	const yesterday = now - DAY_MS;
	const whole = (ms: number): number => Math.ceil(ms / WINDOW_MS) * WINDOW_MS;
	const past = first < yesterday ? yesterday - whole(yesterday - first) : undefined;
	return [
		...bookingsStarting(yesterday, yesterday + whole(last - yesterday), query),
		...(past === undefined ? [] : bookingsStarting(past, yesterday, query)),
	];
}

/**
 * Bookings that have changed: those of 30 days at every poll, and the whole range every few. The
 * lanes overlap, so that no booking can slide from one into the other unseen.
 */
export function changedBookings(settings: Range, { nearDaysBack = 0 } = {}): Plan[] {
	const [backMs, aheadMs] = rangeOf(settings);
	const keeps: Plan['keeps'] = (booking, { from, now }) =>
		startsBetween(booking, from - backMs, now + aheadMs);
	return [
		{
			name: 'near',
			priority: 'live',
			lists({ from, now }) {
				const first = now - nearDaysBack * DAY_MS;
				return bookingsStarting(first, first + WINDOW_MS, changedSince(from));
			},
			keeps,
		},
		{
			name: 'far',
			priority: 'live',
			everyMinutes: FAR_MINUTES,
			startsRested: true,
			lists: ({ from, now }) =>
				windowsAround(now, [from - backMs, now + aheadMs], changedSince(from)),
			keeps,
		},
	];
}

/** The baseline. It reaches further than the range, so it knows a booking before that slides in. */
export function allBookings(settings: Range, query?: IDataObject): Plan {
	const [backMs, aheadMs] = rangeOf(settings);
	const reach = (now: number): [number, number] => [now - backMs, now + aheadMs + 2 * DAY_MS];
	return {
		name: 'all',
		priority: 'routine',
		everyMinutes: DAILY_MINUTES,
		lists: ({ now }) => windowsAround(now, reach(now), query),
		keeps: (booking, { now }) => startsBetween(booking, ...reach(now)),
	};
}

/** Recalls take no window. */
export function recalls(status: string, query: IDataObject = {}): ListRequest<Booking> {
	return { endpoint: API.bookings.list, query: { status, ...query } };
}

export const canceledRecalls: Plan = {
	name: 'recalls',
	priority: 'due',
	everyMinutes: FAR_MINUTES,
	lists: ({ from }) => [recalls('recall_canceled', changedSince(from))],
};

/** Once a recall has a time, nothing shows that it was one. So they are all noted beforehand. */
export const untimedRecalls: Plan = {
	name: 'untimed',
	priority: 'routine',
	everyMinutes: DAILY_MINUTES,
	lists: () =>
		['overdue_for_recall', 'awaiting_recall', 'recall_expired'].map((each) => recalls(each)),
};

export function comingBookings(aheadMs: number): Plan {
	return {
		name: 'coming',
		priority: 'live',
		lists: ({ now }) => bookingsStarting(now, now + aheadMs),
		edge: (now) => [
			...bookingsStarting(now + aheadMs - JUST_DUE_MS, now + aheadMs),
			...bookingsStarting(now, now + aheadMs, changedSince(now - JUST_DUE_MS)),
		],
	};
}

/** Bookings are listed by their start, so a stay of more than a day needs a longer look back. */
export function endedBookings(agoMs: number): Plan[] {
	const lasting =
		(days: number): Plan['lists'] =>
		({ from, now }) =>
			bookingsStarting(from - agoMs - days * DAY_MS, now - agoMs);
	return [
		{
			name: 'visits',
			priority: 'live',
			lists: lasting(1),
			edge: (now) => bookingsStarting(now - agoMs - USUAL_VISIT_MS - JUST_DUE_MS, now - agoMs),
		},
		{ name: 'stays', priority: 'routine', everyMinutes: 60, lists: lasting(28) },
	];
}
