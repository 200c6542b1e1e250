import type { Index } from '../store/indexedRows';
import type { Booking } from '../store/rows';
import type { Fields, Overrides } from '../store/table';
import { DAY, MINUTE, stamp, toMillis, type Instant } from '../time';
import type { Practice } from './practice';

export const LONGEST_BOOKING_MS = DAY;
export const RECALL_STATUSES = [
	'awaiting_recall',
	'overdue_for_recall',
	'recall_canceled',
	'recall_expired',
];

export const isRecall = (status?: string | null): boolean => RECALL_STATUSES.includes(status ?? '');

export const isCanceled = ({ status }: Pick<Booking, 'status'>): boolean =>
	status === 'canceled' || status === 'recall_canceled';

const inDiary: Index<Booking> = (booking) =>
	booking.clinician_id && booking.start_time && !isCanceled(booking)
		? `${booking.clinician_id} ${booking.start_time}`
		: null;

/** The bookings that take up any of a clinician's time between two instants. */
export function bookingsDuring(
	{ data }: Practice,
	clinicianId: string,
	start: Instant,
	end: Instant,
): Booking[] {
	const from = `${clinicianId} ${stamp(toMillis(start) - LONGEST_BOOKING_MS)}`;
	const to = `${clinicianId} ${stamp(toMillis(end) - 1)}`;
	const startTime = stamp(start);
	return data.bookings
		.within({ index: inDiary, from, to })
		.filter(({ end_time }) => (end_time ?? '') > startTime);
}

/** A new booking's fields, with whatever is not given taken from its service and variant. */
export function draftBooking({ data }: Practice, fields: Overrides<Booking>): Fields<Booking> {
	const variant = data.serviceVariants.get(fields.service_variant_id);
	const service = data.services.get(fields.service_id ?? variant?.service_id);
	const lengthMs = (service?.duration_minutes ?? 30) * MINUTE;
	return {
		patient_id: null,
		clinician_id: variant?.clinician_id ?? null,
		location_id: fields.is_remote ? null : (variant?.location_id ?? null),
		room_id: null,
		payor_id: null,
		service_id: service?.id ?? null,
		service_variant_id: null,
		status: 'confirmed',
		start_time: null,
		end_time: fields.start_time ? stamp(toMillis(fields.start_time) + lengthMs) : null,
		recall_due_date: null,
		is_remote: false,
		remote_method: null,
		information_for_patient: null,
		information_for_staff_members: null,
		notify_patient: true,
		canceled_at: null,
		cancellation_reason: null,
		cancellation_information: null,
		cancellation_source: null,
		...fields,
	};
}

/** The times of a booking that moves and keeps its length. */
export function movedTo(booking: Booking, start: Instant): Partial<Booking> {
	const { start_time, end_time } = booking;
	const lengthMs = start_time && end_time ? toMillis(end_time) - toMillis(start_time) : 30 * MINUTE;
	return { start_time: stamp(start), end_time: stamp(toMillis(start) + lengthMs) };
}

export function cancelBooking(
	practice: Practice,
	id: string,
	details: Overrides<Booking>,
): Booking {
	const { bookings } = practice.data;
	const canceled_at = details.canceled_at ?? details.updated_at ?? stamp(practice.now());
	return bookings.update(id, {
		status: isRecall(bookings.need(id).status) ? 'recall_canceled' : 'canceled',
		canceled_at,
		updated_at: canceled_at,
		...details,
	});
}
