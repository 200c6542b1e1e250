import type { ApiClient } from '../../shared/api/client';
import { toFailure } from '../../shared/api/failure';
import { readLists } from '../../shared/api/pages';
import { DAY_MS } from '../../shared/api/windows';
import type { Call } from '../../shared/jobs/call';
import { API } from '../../shared/model/api';
import type { AgendaItem, Booking } from '../../shared/model/records/scheduling';
import { timestamp } from '../../shared/values/dates';
import type { Entry, Span } from '../../shared/verdicts/diary';
import { Diary } from '../../shared/verdicts/diary';
import { clinicDate } from '../diary';
import { agendaEntries, bookingEntries, SKIP_OPTION } from './entries';
import { rehearsalOf } from './rehearsal';

export type GuardedCall = Call<object, { skipDiaryChecks?: boolean; onlyFreeSlot?: boolean }>;

/** With the days on either side, and a change of the clocks, it fits one request for an agenda. */
export const LONGEST_READING_MS = (API.agenda.list.windowDays - 5) * DAY_MS;

/** A guard's own read. Where it is not allowed, the message also names the way to do without it. */
export async function readForGuard<T>(option: string, read: Promise<T>): Promise<T> {
	return await read.catch((error: unknown) => {
		const failure = toFailure(error).with({ outcomeUnknown: false });
		if (failure.status !== 403) throw failure;
		const description = `${failure.description} The scope is needed for a check before writing. To do without the check, ${option}.`;
		throw failure.with({ description });
	});
}

export function daysOf({ start, end }: Span): { start_date: string; end_date: string } {
	return { start_date: clinicDate(timestamp(start)), end_date: clinicDate(timestamp(end)) };
}

/** It begins a day early, for whatever runs overnight. */
export async function readAgendaItems(
	api: ApiClient,
	clinicianId: string,
	{ start, end }: Span,
): Promise<AgendaItem[]> {
	const query = { 'clinician_ids[]': clinicianId, ...daysOf({ start: start - DAY_MS, end }) };
	return await readForGuard(SKIP_OPTION, readLists(api, [{ endpoint: API.agenda.list, query }]));
}

export async function readAgenda(
	api: ApiClient,
	clinicianId: string,
	span: Span,
): Promise<Entry[]> {
	const items = await readAgendaItems(api, clinicianId, span);
	return items.flatMap((item) => agendaEntries(item, clinicianId));
}

export async function readOwnBookings(
	api: ApiClient,
	patientId: string,
	span: Span,
): Promise<Booking[]> {
	const query = {
		patient_id: patientId,
		start_time_from: timestamp(span.start - 2 * DAY_MS),
		start_time_to: timestamp(span.end + 2 * DAY_MS),
	};
	return await readForGuard(SKIP_OPTION, readLists(api, [{ endpoint: API.bookings.list, query }]));
}

/**
 * All that could be in the way of this clinician and patient during the span. It takes two requests, so the
 * patient's visits go back to `since` only as far as one request can.
 */
export async function readEntries(
	api: ApiClient,
	{ clinicianId, patientId }: Entry,
	span: Span,
	since: number = span.start,
): Promise<Entry[]> {
	if (!clinicianId) return [];
	const earliest = span.end - (API.bookings.list.windowDaysForPatient - 5) * DAY_MS;
	const start = Math.min(span.start, Math.max(since, earliest));
	const [agenda, own] = await Promise.all([
		readAgenda(api, clinicianId, span),
		patientId ? readOwnBookings(api, patientId, { start, end: span.end }) : [],
	]);
	return [...agenda, ...own.flatMap((booking) => bookingEntries(booking))];
}

/** As the API has it now, with what a dry run has done to it so far. */
export async function readDiary(
	call: GuardedCall,
	visit: Entry,
	span: Span,
	since?: number,
): Promise<Diary> {
	const entries = call.settings.skipDiaryChecks
		? []
		: await readEntries(call.api, visit, span, since);
	return new Diary(entries, rehearsalOf(call));
}
