import { Failure } from '../../shared/api/failure';
import { DAY_MS } from '../../shared/api/windows';
import { stringOf } from '../../shared/model/json';
import { ownerIds } from '../../shared/model/owners';
import type { AgendaItem, Booking, Slot } from '../../shared/model/records/scheduling';
import { agendaKind, RECALL_STATUSES } from '../../shared/model/visits';
import type { Entry, Span } from '../../shared/verdicts/diary';
import type { Visit } from '../booking/variants';
import { epochMs } from '../diary';

/** So that one request covers a visit, with the days around it. */
export const LONGEST_VISIT_DAYS = 31;

/** A locum has no hours in the diary, and a rota ends. Whoever has some this near is held to them. */
export const NEARBY_HOURS_MS = 14 * DAY_MS;

export const SKIP_OPTION = "switch on 'Skip Diary Checks' under 'Options'";

/** A booking with no status is still being created, and holds its time. */
export function holdsTime(status: string | null | undefined): boolean {
	return ![...RECALL_STATUSES, 'canceled', 'did_not_attend'].includes(status ?? '');
}

/** With no end, or one that is not after the start, it is its first moment. */
export function spanOf({ start_time, end_time }: Slot): Span {
	const [start, end] = [epochMs(start_time), epochMs(end_time)];
	return { start, end: end > start ? end : start + 1 };
}

/** Extra Fields can put anything in an id's place. */
export function idOf(value: unknown): string | undefined {
	return stringOf(value)?.toLowerCase();
}

function visitEntry(id: string, visit: Visit): Entry {
	const { start, end } = spanOf(visit);
	return {
		id,
		kind: 'visit',
		start,
		end: holdsTime(visit.status) ? end : start,
		clinicianId: idOf(visit.clinician_id),
		patientId: idOf(visit.patient_id),
		serviceId: idOf(visit.service_id),
		roomId: idOf(visit.room_id),
		variantIds: [idOf(visit.service_variant_id) ?? ''],
	};
}

/** A visit that is about to be written. One that was missed takes no time. */
export function wantedEntry(id: string, visit: Visit): Entry {
	const entry = visitEntry(id, visit);
	if (entry.end - entry.start <= LONGEST_VISIT_DAYS * DAY_MS) return entry;
	throw new Failure(
		Number.isNaN(entry.start)
			? "The visit's start is not a time"
			: `The visit lasts more than ${LONGEST_VISIT_DAYS} days`,
		`Correct its times, or ${SKIP_OPTION}.`,
	);
}

/** `shown` is the agenda's item for the booking, which may know what the booking leaves out. */
export function bookingEntries(booking: Booking, shown: AgendaItem = {}): Entry[] {
	const entry = visitEntry(booking.id.toLowerCase(), {
		status: booking.status ?? undefined,
		start_time: shown.start_time ?? booking.start_time ?? undefined,
		end_time: shown.end_time ?? booking.end_time ?? undefined,
		clinician_id: shown.clinician_id ?? booking.clinician?.id,
		patient_id: ownerIds(booking, 'patient')[0],
		service_id: booking.service?.id,
		room_id: shown.room_id,
	});
	return entry.end > entry.start ? [entry] : [];
}

export function agendaEntries(item: AgendaItem, askedClinicianId: string): Entry[] {
	const clinicianId = idOf(item.clinician_id) ?? askedClinicianId;
	if (item.booking) return bookingEntries(item.booking, { ...item, clinician_id: clinicianId });
	const span = spanOf(item);
	const variantIds = (item.service_variant_ids ?? []).map((id) => id.toLowerCase());
	const id = [item.type, clinicianId, span.start, span.end, ...variantIds].join();
	const kind = agendaKind(item);
	return span.start ? [{ ...span, id, kind, clinicianId, variantIds }] : [];
}
