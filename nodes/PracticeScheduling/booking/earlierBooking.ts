import { Failure, settle } from '../../shared/api/failure';
import { readLists } from '../../shared/api/pages';
import type { CallOf } from '../../shared/jobs/call';
import { isOwnRecord } from '../../shared/jobs/once/repeats';
import { API } from '../../shared/model/api';
import type { Booking, Slot } from '../../shared/model/records/scheduling';
import { timestamp } from '../../shared/values/dates';
import { epochMs } from '../diary';
import { idOf } from '../guard/entries';
import { ownVisitsInTheWay } from '../guard/refusal';
import { belongsTo } from './expectedPatient';
import type { createFields } from './fields';
import { clinicianOf, serviceOf } from './variants';

type NewBooking = CallOf<typeof createFields>;

/** The visit that the call's patient already has with this clinician at this time, or null if it may not look. */
export async function bookingAt(
	{ api, values }: NewBooking,
	slot: Slot,
	isWanted: (booking: Booking) => boolean = () => true,
): Promise<Booking | undefined | null> {
	const start = epochMs(slot.start_time);
	if (!start) return undefined;
	const at = timestamp(start);
	const query = { patient_id: values.patient_id, start_time_from: at, start_time_to: at };
	const found = await settle(
		async () => await readLists(api, [{ endpoint: API.bookings.list, query }]),
	);
	if (found instanceof Failure) {
		// A client may be allowed to book and not to read.
		if (found.status === 403) return null;
		throw found;
	}
	return found.find(
		(booking) =>
			epochMs(booking.start_time) === start &&
			booking.clinician?.id === slot.clinician_id &&
			booking.status !== 'canceled' &&
			belongsTo(booking, values.patient_id) &&
			isWanted(booking),
	);
}

/** The visit that the call was refused for, if an earlier run of this same write made it. */
async function ownVisitInTheWay(call: NewBooking): Promise<Booking | undefined> {
	const visit = ownVisitsInTheWay.get(call);
	if (!visit) return undefined;
	const { start_time } = call.values;
	const isAlike =
		[undefined, idOf(await clinicianOf(call))].includes(visit.clinicianId) &&
		(!start_time || epochMs(start_time) === visit.start);
	if (!(await isOwnRecord(call, visit.id, isAlike))) return undefined;
	return (await call.api.send({ endpoint: API.bookings.get, ids: { booking_id: visit.id } })).body;
}

/** Where none is found the item is tried afresh, and the write's key still guards against a second. */
export async function findEarlierBooking(call: NewBooking): Promise<Booking | undefined> {
	const serviceId = await serviceOf(call.api, call.values);
	const isSameService = ({ service }: Booking): boolean => !service || service.id === serviceId;
	const earlier = await bookingAt(call, call.write.earlierChoice ?? {}, isSameService);
	return earlier ?? (await ownVisitInTheWay(call));
}
