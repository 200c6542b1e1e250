import type { ApiClient } from '../../../shared/api/client';
import { readLists } from '../../../shared/api/pages';
import { DAY_MS, startWindows } from '../../../shared/api/windows';
import { indexRows } from '../../../shared/jobs/rows/row';
import { API } from '../../../shared/model/api';
import { ownerIds } from '../../../shared/model/owners';
import type { Booking } from '../../../shared/model/records/scheduling';
import { isVisit } from '../../../shared/model/visits';
import { londonTime, timestamp } from '../../../shared/values/dates';
import type { Span } from '../../../shared/verdicts/diary';
import { epochMs } from '../../diary';
import type { Listing } from './listings';
import type { ListedVisit } from './visits';
import { statusOf } from './visits';

/** Each patient's bookings within those days, and a day to either side. */
export async function bookedAround(api: ApiClient, days: Span[]): Promise<Map<string, Booking[]>> {
	const endpoint = API.bookings.list;
	const requests = days
		.flatMap(({ start, end }) =>
			startWindows(timestamp(start - DAY_MS), timestamp(end + DAY_MS), endpoint.windowDays),
		)
		.map((query) => ({ endpoint, query }));
	return indexRows(await readLists(api, requests), (booking) => ownerIds(booking, 'patient')[0]);
}

function differences(
	{ row, offer, clinicianId, locationId, end }: ListedVisit,
	booking: Booking,
): string[] {
	const pairs = {
		service: [offer?.service.id, booking.service?.id],
		clinician: [clinicianId, booking.clinician?.id],
		location: [locationId, booking.location?.id],
		status: [statusOf(row), booking.status],
		end: [Date.parse(end ?? ''), Date.parse(booking.end_time ?? '')],
	};
	return Object.entries(pairs)
		.filter(([, [wanted, booked]]) => wanted && booked && wanted !== booked)
		.map(([what]) => `The visit is already booked with another ${what}, and is left as it is.`);
}

function endAsBooked(visit: ListedVisit, bookings: [Booking, ...Booking[]]): void {
	const booking = bookings.find(({ status }) => status !== 'canceled') ?? bookings[0];
	visit.row.ids.booking_id = booking.id;
	if (booking.status !== 'canceled') visit.row.end('found', ...differences(visit, booking));
	else
		visit.row.end(
			'conflict',
			'This visit was booked and then canceled. If it is to go ahead, book it by hand.',
		);
}

/** A visit that has taken place was not moved to a time that is still to come. */
function mayHaveMoved({ status }: Booking, { start = '' }: ListedVisit): boolean {
	return Date.parse(start) < Date.now() || (status !== 'arrived' && status !== 'did_not_attend');
}

/** Ends the open rows of one patient that are booked already, or look like a move of what is. */
export function compareWithDiary(
	visits: ListedVisit[],
	{ days, starts }: Listing,
	bookings: Booking[],
): void {
	const byStart = indexRows(bookings, (booking) => String(epochMs(booking.start_time)));
	const unlisted = indexRows(bookings, (booking) => {
		const at = epochMs(booking.start_time);
		const isWithin = days.some(({ start, end }) => start <= at && at <= end);
		return isVisit(booking) && isWithin && !starts.has(at) ? booking.service?.id : undefined;
	});
	for (const visit of visits.filter(({ row }) => row.isOpen)) {
		const same = byStart.get(String(Date.parse(visit.start ?? '')));
		const moved = unlisted
			.get(visit.offer?.service.id ?? '')
			?.find((each) => mayHaveMoved(each, visit));
		if (same) endAsBooked(visit, same);
		else if (moved) {
			visit.row.end(
				'conflict',
				`The patient is already booked for this service on ${londonTime(moved.start_time)}, which no row has. If the visit has moved, move it by hand. If this is a further visit, add a row for the booked one.`,
			);
		}
	}
}

/** An import cancels nothing, so it says where the diary still expects the patient. */
export function endCanceled(
	{ row, start }: ListedVisit,
	bookings: Booking[] = [],
	listing?: Listing,
): void {
	const { isCanceled, isDeceased, status } = row.entry.quotes;
	const cause = isDeceased ?? isCanceled ?? status;
	const at = Date.parse(start ?? '');
	const booking = bookings.find(
		(each) => each.status !== 'canceled' && epochMs(each.start_time) === at,
	);
	if (!booking || listing?.starts.has(at)) {
		row.end('skipped', `${cause}, so the visit is not booked.`);
		return;
	}
	row.ids.booking_id = booking.id;
	row.end('conflict', `${cause}, but the visit is still booked. Cancel it by hand.`);
}
