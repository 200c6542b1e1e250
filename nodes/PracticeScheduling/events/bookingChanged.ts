import { simplify } from '../../shared/fields/common';
import type { Booking } from '../../shared/model/records/scheduling';
import type { Subscription } from '../../shared/triggers/event';
import { triggerEvent } from '../../shared/triggers/event';
import { triggerOptions } from '../../shared/triggers/fields';
import { shortHash } from '../../shared/triggers/hashes';
import { compare, lastChangeOf } from '../../shared/triggers/rules/changes';
import type { Rule, Situation } from '../../shared/triggers/rules/rule';
import { isHistory } from '../../shared/triggers/rules/rule';
import { timeOf } from '../../shared/triggers/time';
import { simplifyBooking } from '../booking/simplify';
import { allBookings, changedBookings, diary } from './diary';
import { bookingFilters, comparisonNotice, passesBookingFilters, rangeOptions } from './fields';

/** What a calendar shows of a visit. Saved states hold a hash of each, in this order. */
const ASPECTS: Record<string, (booking: Booking) => unknown> = {
	time: ({ start_time, end_time }) => [timeOf(start_time), timeOf(end_time)],
	clinician: ({ clinician }) => clinician?.id,
	place: ({ location, is_remote }) => [location?.id, is_remote === true],
	service: ({ service, service_variants }) => [
		service?.id,
		(service_variants ?? []).map(({ id }) => id).sort(),
	],
	status: ({ status }) => status,
};
const ASPECT_LENGTH = 4;
/** It ends the value of a booking that passes the filters. */
const WANTED = '_in';

function valueOf(booking: Booking, isWanted: boolean): string {
	const hashes = Object.values(ASPECTS).map((aspect) =>
		shortHash(booking.id, aspect(booking)).slice(0, ASPECT_LENGTH),
	);
	return hashes.join('') + (isWanted ? WANTED : '');
}

function differences({ status }: Booking, previous: string, value: string): string[] {
	const hashAt = (text: string, index: number): string =>
		text.slice(index * ASPECT_LENGTH, (index + 1) * ASPECT_LENGTH);
	return Object.keys(ASPECTS)
		.filter((_, index) => hashAt(previous, index) !== hashAt(value, index))
		.map((aspect) => (aspect === 'status' && status === 'canceled' ? 'canceled' : aspect));
}

/** A recall that was given a time, or a visit moved here from beyond the range, is new to the diary. */
function isNew({ created_at, updated_at }: Booking, situation: Situation): boolean {
	const times = situation.hasBaseline ? [created_at, updated_at] : [created_at];
	return times.some((time) => !isHistory(timeOf(time), situation));
}

function anyChange(includeExisting = false): Rule<Booking> {
	const isVisit = ({ status, start_time }: Booking): boolean => Boolean(status && start_time);
	return {
		judge(booking, situation) {
			if (!isVisit(booking)) return {};
			const { isWanted, hasBaseline } = situation;
			const value = valueOf(booking, isWanted);
			const { previous, note, hit } = compare(booking, value, situation);
			if (previous === value) return { notes: [note] };

			let changes: string[] = [];
			if (previous !== undefined) {
				// A calendar must also hear that a visit has gone to another clinician or place.
				const wasWanted = previous.length > Object.keys(ASPECTS).length * ASPECT_LENGTH;
				if (isWanted || wasWanted) changes = differences(booking, previous, value);
			} else if (isWanted && booking.status !== 'canceled') {
				if (isNew(booking, situation)) changes = ['created'];
				else if (includeExisting) changes = ['existing'];
			}
			if (changes.length === 0) {
				return { notes: [note], save: isWanted && hasBaseline ? 'now' : 'later' };
			}
			return { notes: [note], hits: [{ ...hit, details: { changes, passes_filters: isWanted } }] };
		},
		example(record) {
			const changes = [record.status === 'canceled' ? 'canceled' : 'created'];
			const details = { changes, passes_filters: true };
			return isVisit(record) ? { record, at: lastChangeOf(record), details } : undefined;
		},
	};
}

export const bookingChanged = triggerEvent({
	name: 'bookingChanged',
	fields: [
		comparisonNotice,
		simplify,
		bookingFilters(),
		triggerOptions(...rangeOptions, {
			displayName: 'Start With Existing Bookings',
			name: 'includeExisting',
			type: 'boolean',
			default: false,
			description:
				'Whether to first emit every visit that is already in the range, so that a calendar starts complete',
		}),
	],
	subscribe: (settings): Subscription<Booking> => ({
		source: diary(...changedBookings(settings, { nearDaysBack: 1 }), allBookings(settings)),
		rule: anyChange(settings.includeExisting),
		matches: (booking) => passesBookingFilters(booking, settings),
		simplify: simplifyBooking,
	}),
});
