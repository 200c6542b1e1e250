import type { ApiClient } from '../../../shared/api/client';
import { readLists, readPage } from '../../../shared/api/pages';
import { dryRunNotes } from '../../../shared/jobs/dryRun';
import { agendaRequests } from '../../../shared/lookup/agenda';
import { API } from '../../../shared/model/api';
import type { AgendaItem, Booking } from '../../../shared/model/records/scheduling';
import { timestamp } from '../../../shared/values/dates';
import type { Span } from '../../../shared/verdicts/diary';
import { Diary, overlap } from '../../../shared/verdicts/diary';
import { clinicDate } from '../../diary';
import { agendaEntries, bookingEntries, idOf, spanOf } from '../../guard/entries';
import { rehearsalOf } from '../../guard/rehearsal';
import type { Clearing } from './fields';
import { absenceOf } from './fields';

/** Each booking as a dry run's earlier items would have left it. */
export const rehearsedBookings = dryRunNotes(() => new Map<string, Booking>());

/** What has passed can be neither booked nor moved. */
export function restOfAbsence({ values }: Clearing): Span {
	const { start, end } = absenceOf(values);
	return { start: Math.max(start, Math.min(end, Date.now())), end };
}

const absencesOfRun = new WeakMap<Clearing, Diary>();

/** So that no visit is put where a later item of the node would clear it again. */
export function noteAbsences(calls: Clearing[]): void {
	const absences = new Diary(
		calls.flatMap(({ values: { clinician_id, from, to } }) =>
			agendaEntries({ type: 'unavailability', start_time: from, end_time: to }, clinician_id),
		),
	);
	for (const call of calls) absencesOfRun.set(call, absences);
}

/** Whether any of the node's items has the clinician away during the span. */
export function isAway(call: Clearing, clinicianId: string, span: Span): boolean {
	return [...(absencesOfRun.get(call)?.during(clinicianId, span) ?? [])].length > 0;
}

/** Every change reads its booking, and a client that may not should hear so before it blocks a diary. */
export async function checkMayReadBookings({ api, values }: Clearing): Promise<void> {
	const query = { start_time_from: values.to, start_time_to: values.to };
	await readPage(api, { endpoint: API.bookings.list, query }, {}, 1);
}

/** It begins a day early, for whatever runs overnight. */
async function readItems(api: ApiClient, clinicianId: string, span: Span): Promise<AgendaItem[]> {
	const [first, last] = [clinicDate(timestamp(span.start), -1), clinicDate(timestamp(span.end))];
	return await readLists(api, agendaRequests(clinicianId, first, last));
}

export async function diaryDuring(call: Clearing, clinicianId: string, span: Span): Promise<Diary> {
	const items = await readItems(call.api, clinicianId, span);
	const entries = items.flatMap((item) => agendaEntries(item, clinicianId));
	return new Diary(entries, rehearsalOf(call));
}

/** Whether a patient still expects this clinician during the absence. One who has arrived does not. */
export function isAffected(call: Clearing, booking: Booking): boolean {
	const { clinician_id } = call.values;
	const [visit] = bookingEntries(booking);
	if (!visit || booking.status === 'arrived') return false;
	return visit.clinicianId === idOf(clinician_id) && overlap(visit, restOfAbsence(call));
}

/** A booking does not name its room. The agenda that showed it does. */
const rooms = new WeakMap<Booking, string | undefined>();

export function roomHeldBy(booking: Booking): string | undefined {
	return rooms.get(booking);
}

/** In order of time. */
export async function affectedVisits(call: Clearing): Promise<Booking[]> {
	const { clinician_id } = call.values;
	const items = await readItems(call.api, clinician_id, restOfAbsence(call));
	const shown = items.flatMap(({ booking, start_time, end_time, room_id }): Booking[] => {
		if (!booking) return [];
		const visit = { start_time, end_time, clinician: { id: clinician_id }, ...booking };
		rooms.set(visit, idOf(room_id));
		return [visit];
	});
	const bookings = [...shown, ...(rehearsedBookings(call)?.values() ?? [])];
	return [...new Map(bookings.map((each) => [each.id, each])).values()]
		.filter((booking) => isAffected(call, booking))
		.sort((a, b) => spanOf(a).start - spanOf(b).start);
}
