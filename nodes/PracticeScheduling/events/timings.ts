import { DAY_MS } from '../../shared/api/windows';
import { simplify } from '../../shared/fields/common';
import type { Booking } from '../../shared/model/records/scheduling';
import type { Subscription } from '../../shared/triggers/event';
import { triggerEvent } from '../../shared/triggers/event';
import { WINDOW_MS } from '../../shared/triggers/sources/bookings';
import { sweep } from '../../shared/triggers/sources/sweep';
import { startFrom, triggerOptions } from '../../shared/triggers/fields';
import { happens } from '../../shared/triggers/rules/happens';
import type { Rule } from '../../shared/triggers/rules/rule';
import { dayNumber, HOUR_MS, latest, MINUTE_MS, timeOf } from '../../shared/triggers/time';
import { simplifyBooking } from '../booking/simplify';
import { leaveOutDeceased, reminderLookUp } from './deceased';
import { comingBookings, diary, endedBookings, recalls } from './diary';
import {
	bookingFilters,
	hoursAfter,
	hoursBefore,
	liveStatuses,
	passesBookingFilters,
} from './fields';

function isLive({ status }: Booking): boolean {
	return Boolean(status) && status !== 'canceled';
}

const SAMPLE_NOTICE_MS = WINDOW_MS;
/** All coming visits are read more often than this, so one that was not has been moved away. */
const STALE_MS = 10 * MINUTE_MS;

function startsWithin(noticeMs: number): Rule<Booking> {
	return happens(({ start_time, updated_at }, now) => {
		const start = timeOf(start_time);
		const isDue = now < start && start - noticeMs <= now;
		// A visit booked or moved at short notice became due when that was done.
		const at = latest(start - noticeMs, timeOf(updated_at));
		// A longer notice makes visits due as of a time that is long past.
		const occurrence = {
			at,
			instance: start,
			about: start,
			lasts: true,
			isNewIfUnknown: true,
		} as const;
		return isDue ? occurrence : undefined;
	});
}

export const bookingStartsSoon = triggerEvent({
	name: 'bookingStartsSoon',
	fields: [hoursBefore, simplify, bookingFilters(liveStatuses), triggerOptions(leaveOutDeceased)],
	timing: [hoursBefore.name],
	subscribe: (settings): Subscription<Booking> => {
		const noticeMs = settings.hoursBefore * HOUR_MS;
		return {
			source: diary(comingBookings(noticeMs)),
			rule: startsWithin(noticeMs),
			maxAgeMs: STALE_MS,
			sample: {
				source: diary(comingBookings(SAMPLE_NOTICE_MS)),
				rule: startsWithin(SAMPLE_NOTICE_MS),
			},
			matches: (booking) => isLive(booking) && passesBookingFilters(booking, settings),
			simplify: simplifyBooking,
			lookUp: reminderLookUp(settings),
		};
	},
});

export const bookingEnded = triggerEvent({
	name: 'bookingEnded',
	fields: [hoursAfter, simplify, bookingFilters(liveStatuses), triggerOptions(startFrom)],
	timing: [hoursAfter.name],
	subscribe: (settings): Subscription<Booking> => {
		const agoMs = settings.hoursAfter * HOUR_MS;
		return {
			source: diary(...endedBookings(agoMs)),
			delayMs: agoMs,
			rule: happens(({ start_time, end_time }, now) => {
				const at = timeOf(end_time ?? start_time) + agoMs;
				// Correcting its times leaves it the same visit. Moving it to another day does not.
				return at <= now ? { at, instance: dayNumber(timeOf(start_time)) } : undefined;
			}),
			matches: (booking) =>
				isLive(booking) &&
				(booking.status !== 'did_not_attend' || settings.statuses !== undefined) &&
				passesBookingFilters(booking, settings),
			simplify: simplifyBooking,
		};
	},
});

export const recallOverdue = triggerEvent({
	name: 'recallOverdue',
	fields: [simplify, bookingFilters(), triggerOptions(leaveOutDeceased)],
	subscribe: (settings): Subscription<Booking> => ({
		source: sweep({ request: recalls('overdue_for_recall'), isOrderedByCreation: false }),
		rule: happens(({ status, recall_due_date, updated_at }, now) => {
			if (status !== 'overdue_for_recall') return undefined;
			// No field says when it became overdue: at the end of its day, or with its last change.
			const at = latest(Math.min(timeOf(recall_due_date) + DAY_MS, now), timeOf(updated_at));
			return { at, instance: recall_due_date || undefined, lasts: true };
		}),
		matches: (booking) => passesBookingFilters(booking, settings),
		simplify: simplifyBooking,
		lookUp: reminderLookUp(settings),
	}),
});
