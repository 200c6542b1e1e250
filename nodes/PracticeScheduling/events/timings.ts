import type { IDataObject } from 'n8n-workflow';

import { stringOf } from '../../shared/api/json';
import { DAY_MS } from '../../shared/api/windows';
import { simplify } from '../../shared/fields/common';
import type { TriggerEvent } from '../../shared/polling/event';
import { triggerOptions } from '../../shared/polling/fields';
import { happens } from '../../shared/polling/rules';
import { BOOKINGS, bookingsStarting } from '../../shared/polling/sources/bookings';
import { listed, sweep } from '../../shared/polling/sources/lists';
import { dayOf, HOUR_MS, latest, timeOf } from '../../shared/polling/time';
import { simplifyBooking } from '../booking/simplify';
import { endedBookings } from './diary';
import {
	bookingFilters,
	hoursAfter,
	hoursBefore,
	liveStatuses,
	passesBookingFilters,
} from './fields';

function isLive({ status }: IDataObject): boolean {
	return Boolean(status) && status !== 'canceled';
}

export const bookingStartsSoon: TriggerEvent = {
	name: 'bookingStartsSoon',
	fields: [hoursBefore, simplify, bookingFilters(liveStatuses), triggerOptions()],
	watch: (settings) => {
		const noticeMs = Number(settings.hoursBefore) * HOUR_MS;
		return {
			source: listed({
				name: 'coming',
				lists: ({ now, isTest }) => bookingsStarting(now, now + (isTest ? 30 * DAY_MS : noticeMs)),
			}),
			rule: happens(({ start_time, updated_at }, { now, isTest }) => {
				const start = timeOf(start_time);
				const isDue = now < start && (isTest || start - noticeMs <= now);
				// A visit booked or moved at short notice became due when that was done.
				const at = latest(start - noticeMs, timeOf(updated_at));
				return isDue ? { at, instance: start, lasts: true } : undefined;
			}),
			matches: (booking) => isLive(booking) && passesBookingFilters(booking, settings),
			simplify: simplifyBooking,
		};
	},
};

export const bookingEnded: TriggerEvent = {
	name: 'bookingEnded',
	fields: [hoursAfter, simplify, bookingFilters(liveStatuses), triggerOptions()],
	watch: (settings) => {
		const agoMs = Number(settings.hoursAfter) * HOUR_MS;
		return {
			source: listed(...endedBookings(agoMs)),
			rule: happens(({ start_time, end_time }, { now }) => {
				const at = timeOf(end_time ?? start_time) + agoMs;
				// Correcting its times leaves it the same visit. Moving it to another day does not.
				return at <= now ? { at, instance: dayOf(timeOf(start_time)) } : undefined;
			}),
			matches: (booking) =>
				isLive(booking) &&
				(booking.status !== 'did_not_attend' || settings.statuses !== undefined) &&
				passesBookingFilters(booking, settings),
			simplify: simplifyBooking,
		};
	},
};

export const recallOverdue: TriggerEvent = {
	name: 'recallOverdue',
	fields: [simplify, bookingFilters(), triggerOptions()],
	watch: (settings) => ({
		source: sweep({ ...BOOKINGS, query: { status: 'overdue_for_recall' } }),
		rule: happens(({ status, recall_due_date, updated_at }, { now }) => {
			if (status !== 'overdue_for_recall') return undefined;
			// No field says when it became overdue: at the end of its day, or with its last change.
			const at = latest(Math.min(timeOf(recall_due_date) + DAY_MS, now), timeOf(updated_at));
			return { at, instance: stringOf(recall_due_date), lasts: true };
		}),
		matches: (booking) => passesBookingFilters(booking, settings),
		simplify: simplifyBooking,
	}),
};
