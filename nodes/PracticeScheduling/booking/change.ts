import type { IDataObject } from 'n8n-workflow';

import { Failure, settle } from '../../shared/api/failure';
import { ownerIds } from '../../shared/model/owners';
import type { Booking } from '../../shared/model/records/scheduling';
import type { CallOf } from '../../shared/routing/operation';
import { epochMs } from '../diary';
import { checkNotPast, checkStillToCome } from './checks';
import { isCanceled, RECALL_STATUSES } from './choices';
import { consequences } from './consequences';
import { readBooking } from './expectedPatient';
import type { changeFields } from './fields';
import { admit, isGuarded } from '../guard';
import { holdsTime, spanOf, wantedEntry } from '../guard/entries';
import type { Visit } from './variants';
import { leftOpen, serviceOf, variantOf } from './variants';

type Change = CallOf<typeof changeFields>;

function visitOf(booking: Booking): Visit {
	return leftOpen(
		{},
		{
			service_id: booking.service?.id,
			service_variant_id: variantOf(booking)?.id,
			clinician_id: booking.clinician?.id,
			location_id: booking.location?.id,
			is_remote: booking.is_remote,
			start_time: booking.start_time,
			end_time: booking.end_time,
		},
	);
}

/** The booking as it stands, unless the change is the same whatever that is. */
export async function readIfItMatters(call: Change): Promise<Booking | undefined> {
	const { start_time, end_time, clinician_id, service_id, service_variant_id, is_remote, status } =
		call.values;
	const hasConsequences = start_time || clinician_id || service_variant_id || is_remote === false;
	const mayTakeTime = isGuarded(call) && (end_time || service_id);
	if (hasConsequences || mayTakeTime || call.settings.expectedPatientId) {
		return await readBooking(call);
	}
	if (!isGuarded(call) || !status || !holdsTime(status)) return undefined;

	// A status could bring a canceled visit back. A client that only checks patients in cannot tell.
	const booking = await settle(async () => await readBooking(call));
	if (!(booking instanceof Failure)) return booking;
	if (booking.status === 403) return undefined;
	throw booking;
}

/** The visit as the change would leave it. */
export async function visitAfter({ api, values }: Change, booking: Booking): Promise<Visit> {
	const before = visitOf(booking);
	const isTimedRecall = values.start_time && RECALL_STATUSES.includes(booking.status ?? '');
	return {
		...before,
		patient_id: ownerIds(booking, 'patient')[0],
		status: isTimedRecall ? undefined : (booking.status ?? undefined),
		...values,
		...(await consequences(api, values, before)),
	};
}

function keepsStart({ start_time }: Visit, before: Visit): boolean {
	return !start_time || epochMs(start_time) === epochMs(before.start_time);
}

function checkMovable(booking: Booking, settings: Change['settings']): void {
	if (isCanceled(booking)) {
		throw new Failure(
			'The booking has the status Canceled, so it was not moved',
			'Check that it is the right visit, or book a new one with Create.',
		);
	}
	checkStillToCome(booking, settings);
}

/** Refuses a change that may not be made, and gives the place of its new slot if one was asked for. */
async function vet(call: Change, booking: Booking): Promise<Visit> {
	const { values, settings, write } = call;
	const [before, after] = [visitOf(booking), await visitAfter(call, booking)];
	const hasSameClinician = after.clinician_id === before.clinician_id;
	const isMove = !hasSameClinician || !keepsStart(after, before);
	if (isMove) checkMovable(booking, settings);
	if (write.mayBeStored && !keepsStart(values, before)) checkNotPast(values, settings);

	const takesNewTime =
		isMove ||
		spanOf(after).end > spanOf(before).end ||
		after.service_id !== before.service_id ||
		(isCanceled(booking) && holdsTime(after.status));
	if (!after.start_time || !takesNewTime || !isGuarded(call)) return {};
	const vacated = hasSameClinician && before.start_time ? [spanOf(before)] : [];
	const slot = await admit(call, wantedEntry(booking.id.toLowerCase(), after), vacated);
	return { location_id: slot.location_id, room_id: slot.room_id };
}

/** A remote visit has no location, so one that becomes a visit in person takes its variant's. */
function placeInPerson(change: Visit, before: Visit, booking: Booking): Visit {
	if (change.is_remote !== false || !before.is_remote || before.location_id) return {};
	const variant = variantOf(booking);
	const isSameVariant = (change.service_variant_id ?? variant?.id) === before.service_variant_id;
	return isSameVariant ? leftOpen(change, { location_id: variant?.location_id }) : {};
}

export async function completeChange(call: Change): Promise<IDataObject> {
	const { api, values, write } = call;
	const booking = await readIfItMatters(call);
	if (!booking) return {};

	const place = await vet(call, booking);
	// After a try that went through, the visit is already changed. Its retry must send the same again.
	const basis = write.choose({ before: visitOf(booking), place });
	const follow = {
		...placeInPerson(values, basis.before, booking),
		...(await consequences(api, values, basis.before)),
	};
	const is_remote = values.is_remote ?? follow.is_remote ?? basis.before.is_remote;
	// The API wants the service beside its variant.
	const service_id = await serviceOf(api, values);
	return { service_id, ...follow, ...leftOpen({ ...values, is_remote }, basis.place) };
}
