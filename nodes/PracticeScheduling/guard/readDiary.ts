import type { ApiClient } from '../../shared/api/client';
import { toFailure } from '../../shared/api/failure';
import { readLists } from '../../shared/api/pages';
import { DAY_MS, startWindows } from '../../shared/api/windows';
import type { Call } from '../../shared/jobs/call';
import { API } from '../../shared/model/api';
import type { AgendaItem, Booking } from '../../shared/model/records/scheduling';
import { timestamp } from '../../shared/values/dates';
import type { Entry, Span } from '../../shared/verdicts/diary';
import { Diary } from '../../shared/verdicts/diary';
import { clinicDate } from '../diary';
import { agendaEntries, bookingEntries, SKIP_OPTION } from './entries';
import { rehearsalOf } from './rehearsal';

export type GuardedCall = Call<
	object,
	{ skipDiaryChecks?: boolean; onlyFreeSlot?: boolean; minimumNoticeHours?: number }
>;

/** With the days on either side, and a change of the clocks, it fits one request for an agenda. */
export const LONGEST_READING_MS = (API.agenda.list.windowDays - 5) * DAY_MS;

/** A reading of a patient's visits reaches this far to either side. */
export const OWN_MARGIN_MS = 2 * DAY_MS;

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
	const [from, to] = [timestamp(span.start - OWN_MARGIN_MS), timestamp(span.end + OWN_MARGIN_MS)];
	const lists = startWindows(from, to, API.bookings.list.windowDaysForPatient).map((window) => ({
		endpoint: API.bookings.list,
		query: { patient_id: patientId, ...window },
	}));
	return await readForGuard(SKIP_OPTION, readLists(api, lists));
}

/** All that could be in the way of this clinician and patient during the span, and the patient's visits from `since`. */
export async function readEntries(
	api: ApiClient,
	{ clinicianId, patientId }: Entry,
	span: Span,
	since: number = span.start,
): Promise<Entry[]> {
	if (!clinicianId) return [];
	const start = Math.min(span.start, since);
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
