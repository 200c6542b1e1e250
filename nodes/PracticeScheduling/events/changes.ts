import { stringOf } from '../../shared/api/json';
import { timestamp } from '../../shared/api/windows';
import { simplify } from '../../shared/fields/common';
import type { TriggerEvent } from '../../shared/polling/event';
import { includeNew, isExcluded, isWanted, triggerOptions } from '../../shared/polling/fields';
import { changes, happens } from '../../shared/polling/rules';
import { listed } from '../../shared/polling/sources/lists';
import { timeOf } from '../../shared/polling/time';
import { londonTime } from '../../shared/values/dates';
import { simplifyBooking } from '../booking/simplify';
import { allBookings, canceledRecalls, changedBookings } from './diary';
import {
	bookingFilters,
	cancellationFilters,
	comparisonNotice,
	newStatuses,
	passesBookingFilters,
	rangeOptions,
} from './fields';

export const bookingCanceled: TriggerEvent = {
	name: 'bookingCanceled',
	fields: [simplify, bookingFilters(...cancellationFilters), triggerOptions(...rangeOptions)],
	watch: (settings) => ({
		source: listed(
			...changedBookings(settings, { query: { status: 'canceled' } }),
			...(settings.includeRecalls ? [canceledRecalls] : []),
		),
		rule: happens(({ status, canceled_at, updated_at }) =>
			status === 'canceled' || (status === 'recall_canceled' && settings.includeRecalls)
				? { at: timeOf(canceled_at ?? updated_at), instance: timeOf(canceled_at) || '' }
				: undefined,
		),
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
};

export const bookingCreated: TriggerEvent = {
	name: 'bookingCreated',
	fields: [simplify, bookingFilters(), triggerOptions(...rangeOptions)],
	watch: (settings) => ({
		source: listed(...changedBookings(settings)),
		// A booking has no status until it has been created in full.
		rule: happens(({ status, created_at }) => (status ? { at: timeOf(created_at) } : undefined)),
		matches: (booking) => passesBookingFilters(booking, settings),
		simplify: simplifyBooking,
	}),
};

export const bookingRescheduled: TriggerEvent = {
	name: 'bookingRescheduled',
	fields: [comparisonNotice, simplify, bookingFilters(), triggerOptions(...rangeOptions)],
	watch: (settings) => ({
		source: listed(...changedBookings(settings), allBookings(settings)),
		rule: changes(({ status, start_time }) =>
			status && timeOf(start_time) ? timestamp(timeOf(start_time)) : undefined,
		),
		matches: (booking) => booking.status !== 'canceled' && passesBookingFilters(booking, settings),
		simplify: simplifyBooking,
		extras: ({ previous }) => ({
			previous_start_time: previous,
			previous_start_time_london: londonTime(previous),
		}),
	}),
};

export const bookingStatusChanged: TriggerEvent = {
	name: 'bookingStatusChanged',
	fields: [
		newStatuses,
		comparisonNotice,
		simplify,
		bookingFilters(),
		triggerOptions(includeNew, ...rangeOptions),
	],
	watch: (settings) => ({
		// Arrivals and no-shows are marked after the start, and should be seen at the next poll too.
		source: listed(...changedBookings(settings, { nearDaysBack: 1 }), allBookings(settings)),
		rule: changes(({ status }) => stringOf(status), settings),
		matches: (booking) => passesBookingFilters(booking, settings),
		simplify: simplifyBooking,
		extras: ({ previous }) => ({ previous_status: previous }),
	}),
};
