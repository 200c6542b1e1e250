import { simplify } from '../../shared/fields/common';
import type { Booking } from '../../shared/model/records/scheduling';
import type { Subscription } from '../../shared/triggers/event';
import { triggerEvent } from '../../shared/triggers/event';
import {
	includeNew,
	isExcluded,
	isWanted,
	startFrom,
	triggerOptions,
} from '../../shared/triggers/fields';
import { changes } from '../../shared/triggers/rules/changes';
import { happens } from '../../shared/triggers/rules/happens';
import { timeOf } from '../../shared/triggers/time';
import { londonTime, timestamp } from '../../shared/values/dates';
import { simplifyBooking } from '../booking/simplify';
import { leaveOutDeceased, onlyLiving } from './deceased';
import {
	allBookings,
	canceledRecalls,
	changedBookings,
	diary,
	diaryWithin,
	untimedRecalls,
} from './diary';
import {
	bookingFilters,
	cancellationFilters,
	comparisonNotice,
	newStatuses,
	passesBookingFilters,
	rangeOptions,
} from './fields';

export const bookingCanceled = triggerEvent({
	name: 'bookingCanceled',
	fields: [
		simplify,
		bookingFilters(...cancellationFilters),
		triggerOptions(startFrom, ...rangeOptions),
	],
	subscribe: (settings): Subscription<Booking> => ({
		source: diaryWithin(
			settings,
			...changedBookings(settings),
			...(settings.includeRecalls ? [canceledRecalls] : []),
		),
		rule: happens(({ status, canceled_at, updated_at }) =>
			status === 'canceled' || (status === 'recall_canceled' && settings.includeRecalls)
				? { at: timeOf(canceled_at ?? updated_at), instance: timeOf(canceled_at) || '' }
				: undefined,
		),
		sample: { source: diary(allBookings(settings, { status: 'canceled' })) },
		matches: (booking) =>
			passesBookingFilters(booking, settings) &&
			isWanted(booking.cancellation_reason, settings.cancellationReasons) &&
			isWanted(booking.cancellation_source, settings.cancellationSources) &&
			!isExcluded(booking.cancellation_reason, settings.excludedCancellationReasons) &&
			!isExcluded(booking.cancellation_source, settings.excludedCancellationSources),
		simplify: simplifyBooking,
		extras: ({ record }) => ({
			canceled_at: record.canceled_at ?? null,
			cancellation_source: record.cancellation_source ?? null,
		}),
	}),
});

export const bookingCreated = triggerEvent({
	name: 'bookingCreated',
	fields: [simplify, bookingFilters(), triggerOptions(startFrom, ...rangeOptions)],
	subscribe: (settings): Subscription<Booking> => ({
		source: diaryWithin(settings, ...changedBookings(settings), untimedRecalls),
		rule: happens(({ status, start_time, created_at }) =>
			// A booking has no status until it has been created in full.
			status ? { at: timeOf(created_at), isAwaited: !start_time, isFilteredOnce: true } : undefined,
		),
		sample: { source: diary(allBookings(settings)) },
		matches: (booking) => passesBookingFilters(booking, settings),
		simplify: simplifyBooking,
	}),
});

export const bookingRescheduled = triggerEvent({
	name: 'bookingRescheduled',
	fields: [comparisonNotice, simplify, bookingFilters(), triggerOptions(...rangeOptions)],
	subscribe: (settings): Subscription<Booking> => ({
		source: diaryWithin(settings, ...changedBookings(settings), allBookings(settings)),
		rule: changes({
			valueOf: ({ status, start_time }) =>
				status && timeOf(start_time) ? timestamp(timeOf(start_time)) : undefined,
		}),
		matches: (booking) => booking.status !== 'canceled' && passesBookingFilters(booking, settings),
		simplify: simplifyBooking,
		extras: ({ previous }) => ({
			previous_start_time: previous,
			previous_start_time_london: londonTime(previous),
		}),
	}),
});

const LATER_STATUSES = ['arrived', 'canceled', 'did_not_attend', 'prepared'];

export const bookingStatusChanged = triggerEvent({
	name: 'bookingStatusChanged',
	fields: [
		newStatuses,
		comparisonNotice,
		simplify,
		bookingFilters(),
		triggerOptions(includeNew, leaveOutDeceased, ...rangeOptions),
	],
	subscribe: ({ statuses, ...settings }): Subscription<Booking> => ({
		// Arrivals and no-shows are marked after the start, and should be seen at the next poll too.
		source: diaryWithin(
			settings,
			...changedBookings(settings, { nearDaysBack: 1 }),
			allBookings(settings),
		),
		rule: changes({
			valueOf: ({ status }) => status || undefined,
			firesFor: (status) => isWanted(status, statuses),
			includeNew: settings.includeNew,
			isPastStart: ({ status }) => isWanted(status, LATER_STATUSES),
		}),
		matches: (booking) => passesBookingFilters(booking, settings),
		simplify: simplifyBooking,
		lookUp: settings.leaveOutDeceased ? onlyLiving : undefined,
		extras: ({ previous }) => ({ previous_status: previous }),
	}),
});
