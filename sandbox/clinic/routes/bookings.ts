import { badField, badFilter } from '../errors';
import { having, readRoutes, type Selection } from '../http/lists';
import { created, ok, route, target, type Call } from '../http/route';
import * as is from '../http/rules';
import * as bookings from '../practice/bookings';
import { checkPayorOf } from '../practice/people';
import type { Practice } from '../practice/practice';
import { byField, type Index } from '../store/indexedRows';
import type { Booking } from '../store/rows';
import type { Fields } from '../store/table';
import { daysBetween, toMillis } from '../time';
import { bookingView } from '../views/scheduling';
import { BOOKING_STATUSES, CANCELLATION_REASONS } from './enums';
import { optionalChoice, optionalId, optionalText, requireFields } from './fields';

const FILTERS = {
	start_time_from: is.wholeSecondTimestamp,
	start_time_to: is.wholeSecondTimestamp,
	updated_since: is.timestamp,
	clinician_id: is.uuid,
	patient_id: is.uuid,
	status: is.oneOf(BOOKING_STATUSES),
};
type Filters = Partial<is.Parsed<typeof FILTERS>>;

const BOOKING = {
	service_id: is.uuid,
	service_variant_id: is.uuid,
	clinician_id: optionalId,
	location_id: optionalId,
	room_id: optionalId,
	start_time: is.timestamp,
	end_time: is.timestamp,
	recall_due_date: is.date,
	status: is.oneOf(['unconfirmed', 'confirmed', 'arrived', 'did_not_attend', 'awaiting_recall']),
	is_remote: is.boolean,
	remote_method: optionalChoice(['native_video']),
	information_for_patient: is.nullable(is.html),
	information_for_staff_members: is.nullable(is.html),
	notify_patient: is.boolean,
};

const CANCELLATION = {
	cancellation_reason: optionalChoice(CANCELLATION_REASONS),
	cancellation_information: optionalText,
};

function checkWindow(
	{ start_time_from: from, start_time_to: to, ...filters }: Filters,
	{ practice }: Call<unknown>,
): void {
	if (bookings.isRecall(filters.status)) {
		if (from || to) throw badFilter('start_time_from', 'cannot go with a recall status');
		return;
	}
	if (!from || !to) throw badFilter(from ? 'start_time_to' : 'start_time_from', 'is required');
	const longest = Math.min(
		filters.patient_id ? 90 : 30,
		practice.settings.quirks.longestWindowDays,
	);
	if (to < from || daysBetween(from, to) > longest) {
		throw badFilter('start_time_to', `must be 0 to ${longest} days after start_time_from`);
	}
}

function select(filters: Filters, { practice }: Call<unknown>): Selection<Booking> {
	const { start_time_from: from, start_time_to: to, updated_since = '', ...values } = filters;
	const index: Index<Booking> = byField(
		bookings.isRecall(values.status) ? 'recall_due_date' : 'start_time',
	);
	const { where: hasValues } = having<Booking>(values);
	const where = (row: Booking): boolean => row.updated_at >= updated_since && hasValues(row);
	if (!practice.settings.quirks.unorderedBookings || !from || !to)
		return { index, from, to, where };
	return {
		where: (row) => (row.start_time ?? '') >= from && (row.start_time ?? '') <= to && where(row),
	};
}

function checkService({ data }: Practice, booking: Fields<Booking>): void {
	const variant = data.serviceVariants.get(booking.service_variant_id);
	if (variant && variant.service_id !== booking.service_id) {
		throw badField('service_variant_id', 'belongs to another service');
	}
	if (variant && booking.is_remote && !variant.permits_remote_bookings) {
		throw badField('is_remote', 'is not permitted for this service variant');
	}
}

/** An end that the caller did not send is never held against it. */
function checkTimes(booking: Fields<Booking>, sent: Partial<Booking>): void {
	if (bookings.isRecall(booking.status)) {
		requireFields(booking, ['recall_due_date'], 'for a recall');
		if (booking.start_time || booking.end_time) throw badField('start_time', 'is not for a recall');
		return;
	}
	requireFields(booking, ['service_variant_id', 'start_time'], 'for a diary booking');
	if (booking.recall_due_date) throw badField('recall_due_date', 'is only for a recall');
	const lengthMs = toMillis(booking.end_time ?? 0) - toMillis(booking.start_time ?? 0);
	if (sent.end_time && (lengthMs <= 0 || lengthMs > bookings.LONGEST_BOOKING_MS)) {
		throw badField('end_time', 'must be after start_time, by at most a day');
	}
}

function checkFree(practice: Practice, booking: Fields<Booking> & { id?: string }): void {
	const { id, clinician_id, start_time, end_time } = booking;
	if (practice.settings.quirks.acceptsClashes || !clinician_id || !start_time || !end_time) return;
	const others = bookings.bookingsDuring(practice, clinician_id, start_time, end_time);
	if (others.some((other) => other.id !== id)) {
		throw badField('start_time', "clashes with another of the clinician's bookings", 'taken');
	}
}

function checkNotCanceled(booking: Booking): void {
	if (bookings.isCanceled(booking)) {
		throw badField('status', 'is already canceled', 'already_canceled');
	}
}

const NOTHING_FROM_VARIANT = { clinician_id: null, location_id: null, end_time: null };

function emailChange(
	practice: Practice,
	kind: 'booking_changed' | 'booking_canceled',
	booking: Booking,
	isAsked = true,
): void {
	const { storesNotifyPatient } = practice.settings.quirks;
	if (storesNotifyPatient ? booking.notify_patient : isAsked) practice.email(kind, booking);
}

export const bookingRoutes = [
	...readRoutes('/v1/bookings', 'bookings.read', {
		table: 'bookings',
		view: bookingView,
		filters: FILTERS,
		check: checkWindow,
		select,
	}),
	route(
		'POST /v1/bookings',
		'bookings.create',
		{ body: is.object({ patient_id: is.uuid, service_id: is.uuid }, BOOKING) },
		({ practice, body }) => {
			const { ignoresVariant } = practice.settings.quirks;
			const fields = ignoresVariant ? { ...NOTHING_FROM_VARIANT, ...body } : body;
			const draft = bookings.draftBooking(practice, fields);
			if (draft.is_remote) draft.location_id = null;
			checkService(practice, draft);
			checkTimes(draft, body);
			checkFree(practice, draft);
			const booking = practice.data.bookings.insert(draft);
			if (booking.notify_patient) practice.email('booking_created', booking);
			return created(bookingView(booking, practice));
		},
	),
	route(
		'PATCH /v1/bookings/:id',
		'bookings.update',
		{ body: is.object({}, { ...BOOKING, payor_id: optionalId }) },
		(call) => {
			const { practice, body: fields } = call;
			const { keepsOldEnd, ignoresVariant } = practice.settings.quirks;
			const booking = target(call, 'bookings');
			checkNotCanceled(booking);
			const moved = fields.start_time ? bookings.movedTo(booking, fields.start_time) : {};
			const changes: Partial<Booking> = { ...moved, ...fields };
			if (changes.is_remote ?? booking.is_remote) changes.location_id = null;
			if (fields.start_time && fields.status) changes.recall_due_date ??= null;
			const changed = { ...booking, ...changes };
			checkService(practice, changed);
			checkTimes(changed, fields);
			checkPayorOf(practice, booking.patient_id, fields.payor_id);
			if (fields.start_time || fields.end_time || fields.clinician_id) checkFree(practice, changed);
			// After the checks, so that no clash with the stretched visit gives the old end away.
			if (booking.end_time ? keepsOldEnd : ignoresVariant) changes.end_time = fields.end_time;
			practice.data.bookings.update(booking.id, changes);
			emailChange(practice, 'booking_changed', booking, fields.notify_patient);
			return ok(bookingView(booking, practice));
		},
	),
	route(
		'POST /v1/bookings/:booking_id/cancellations',
		'bookings.cancel',
		{ body: is.object({}, CANCELLATION) },
		({ practice, params: { booking_id }, body }) => {
			checkNotCanceled(practice.data.bookings.need(booking_id));
			const details = { ...body, cancellation_source: 'api' };
			const booking = bookings.cancelBooking(practice, booking_id, details);
			emailChange(practice, 'booking_canceled', booking);
			return created(bookingView(booking, practice));
		},
	),
];
