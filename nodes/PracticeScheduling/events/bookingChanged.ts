import type { IDataObject } from 'n8n-workflow';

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
import { londonTime, timestamp } from '../../shared/values/dates';
import { simplifyBooking } from '../booking/simplify';
import { allBookings, changedBookings, diaryWithin } from './diary';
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
/** It follows the start time of a booking that Start With Existing Bookings has covered. */
const COPIED = '_copied';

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

function detailsOf(changes: string[], isWanted: boolean, previousStart = NaN): IDataObject {
	const previous = changes.includes('time') && previousStart ? timestamp(previousStart) : null;
	return {
		changes,
		passes_filters: isWanted,
		previous_start_time: previous,
		previous_start_time_london: londonTime(previous),
	};
}

function anyChange(includeExisting = false): Rule<Booking> {
	const isVisit = ({ status, start_time }: Booking): boolean => Boolean(status && start_time);
	return {
		judge(booking, situation) {
			if (!isVisit(booking)) return {};
			const { isWanted, hasBaseline, now } = situation;
			const value = valueOf(booking, isWanted);
			const isCopied = includeExisting && isWanted;
			const detail = timeOf(booking.start_time) + (isCopied ? COPIED : '');
			const { previous, previousDetail, note, hit } = compare(booking, value, situation, detail);
			const notes = [note];
			if (previous === value && previousDetail === detail) return { notes };

			const isLive = isWanted && booking.status !== 'canceled';
			const wasWanted = (previous?.length ?? 0) > Object.keys(ASPECTS).length * ASPECT_LENGTH;
			let changes: string[] = [];
			// A calendar must also hear that a visit has gone to another clinician or place.
			if (previous && (isWanted || wasWanted)) changes = differences(booking, previous, value);
			else if (!previous && isLive && isNew(booking, situation)) changes = ['created'];

			// A state from before the marks had copied all that it wanted.
			const wasCopied = previousDetail?.endsWith(COPIED) ?? wasWanted;
			const isMissing = isLive && isCopied && !wasCopied;
			if (changes.length === 0 && !isMissing) {
				return { notes, save: isWanted && hasBaseline && previous !== value ? 'now' : 'later' };
			}
			const details = detailsOf(
				changes.length > 0 ? changes : ['existing'],
				isWanted,
				parseInt(previousDetail ?? ''),
			);
			// A visit that the copy lacks is news, whatever the settings were when it was booked.
			const at = isMissing ? now : hit.at;
			// Its last change may have been emitted with these very values.
			const identity = previous === value ? [...hit.identity, 'existing'] : hit.identity;
			return { notes, hits: [{ ...hit, at, identity, details }] };
		},
		example(record) {
			const details = detailsOf([record.status === 'canceled' ? 'canceled' : 'created'], true);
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
		source: diaryWithin(
			settings,
			...changedBookings(settings, { nearDaysBack: 1 }),
			allBookings(settings),
		),
		rule: anyChange(settings.includeExisting),
		matches: (booking) => passesBookingFilters(booking, settings),
		simplify: simplifyBooking,
	}),
});
