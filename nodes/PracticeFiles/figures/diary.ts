import type { Sender } from '../../shared/api/client';
import { readLists } from '../../shared/api/pages';
import { startWindows } from '../../shared/api/windows';
import { agendaRequests } from '../../shared/lookup/agenda';
import { API } from '../../shared/model/api';
import { nameOf } from '../../shared/model/people';
import type { Slot } from '../../shared/model/records/scheduling';
import { agendaKind, isVisit } from '../../shared/model/visits';
import { timestamp } from '../../shared/values/dates';
import type { Span } from '../../shared/verdicts/diary';
import { readFacts } from './lists';
import type { Period } from './period';

export interface Visit extends Span {
	clinicianId: string | null;
	clinicianName: string | null;
	isNoShow: boolean;
}

/** In milliseconds. `booked` is the part of `open` that visits take. */
export interface DiaryTime {
	open: number;
	booked: number;
}

function timesOf({ start_time, end_time }: Slot): Span {
	return { start: Date.parse(start_time ?? ''), end: Date.parse(end_time ?? '') };
}

/** From the list of bookings, since no agenda shows a visit that has no clinician. */
export async function readVisits(api: Sender, { start, end }: Period): Promise<Visit[]> {
	const endpoint = API.bookings.list;
	const requests = startWindows(timestamp(start), timestamp(end - 1), endpoint.windowDays).map(
		(query) => ({ endpoint, query }),
	);
	return await readFacts(api, requests, (booking) =>
		isVisit(booking)
			? {
					...timesOf(booking),
					clinicianId: booking.clinician?.id ?? null,
					clinicianName: nameOf(booking.clinician),
					isNoShow: booking.status === 'did_not_attend',
				}
			: undefined,
	);
}

/** How much of the period the spans cover, with any overlap counted once. */
function covered(spans: Span[], period: Span): number {
	const inOrder = spans.filter(({ start, end }) => start < end).sort((a, b) => a.start - b.start);
	let [total, reach] = [0, period.start];
	for (const span of inOrder) {
		const end = Math.min(span.end, period.end);
		total += Math.max(0, end - Math.max(span.start, reach));
		reach = Math.max(reach, end);
	}
	return total;
}

export async function readDiaryTime(
	api: Sender,
	clinicianId: string,
	period: Period,
	visits: Span[],
): Promise<DiaryTime> {
	// The agenda adds a visit that began before the period, and may itself lack the no-shows.
	const spans = { hours: [] as Span[], leave: [] as Span[], visit: [...visits] };
	for (const request of agendaRequests(clinicianId, period.from, period.to)) {
		for (const item of await readLists(api, [request])) {
			if (!item.booking || isVisit(item.booking)) spans[agendaKind(item)].push(timesOf(item));
		}
	}
	const hoursOutside = (taken: Span[]): number =>
		covered([...spans.hours, ...taken], period) - covered(taken, period);
	const open = hoursOutside(spans.leave);
	return { open, booked: open - hoursOutside([...spans.leave, ...spans.visit]) };
}
