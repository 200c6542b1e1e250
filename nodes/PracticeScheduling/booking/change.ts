import type { IDataObject } from 'n8n-workflow';

import { checkAfter } from '../../shared/actions/checks';
import { Failure } from '../../shared/api/failure';
import type { CallOf } from '../../shared/jobs/call';
import { ownerIds } from '../../shared/model/owners';
import type { Booking } from '../../shared/model/records/scheduling';
import { isCanceled } from '../../shared/model/visits';
import { epochMs } from '../diary';
import { admit, isGuarded } from '../guard';
import { holdsTime, spanOf, wantedEntry } from '../guard/entries';
import { checkBookableOnline, checkNotice, checkNotPast, checkStillToCome } from './checks';
import { consequences } from './consequences';
import { readBooking, readIfAllowed } from './expectedPatient';
import type { changeFields } from './fields';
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

/** A remote visit has no location, so to give it one is to make it a visit in person. */
function isMadeInPerson({ is_remote, location_id }: Visit): boolean {
	return is_remote === undefined ? Boolean(location_id) : !is_remote;
}

/** The booking as it stands, unless the change is the same whatever that is. */
export async function readIfItMatters(call: Change): Promise<Booking | undefined> {
	const { values, settings } = call;
	const { start_time, end_time, clinician_id, service_id, service_variant_id, status } = values;
	const hasConsequences =
		start_time || clinician_id || service_variant_id || values.is_remote === false;
	const mayTakeTime = (isGuarded(call) || settings.onlyBookableOnline) && (end_time || service_id);
	if (hasConsequences || mayTakeTime || settings.expectedPatientId) return await readBooking(call);

	// These matter only to a remote or a canceled visit, so they need no scope for reading.
	const mayRevive = isGuarded(call) && status && holdsTime(status);
	return mayRevive || isMadeInPerson(values) ? await readIfAllowed(call) : undefined;
}

/** The visit as the change would leave it. */
export async function visitAfter(call: Change, booking: Booking): Promise<Visit> {
	const { values } = call;
	const before = visitOf(booking);

	return {
		...before,
		patient_id: ownerIds(booking, 'patient')[0],
		status: booking.status ?? undefined,
		...values,
		...(await consequences(call, before)),
	};
}

function keepsStart({ start_time }: Visit, before: Visit): boolean {
	return !start_time || epochMs(start_time) === epochMs(before.start_time);
}

function checkMovable(booking: Booking, settings: Change['settings'], isHandover: boolean): void {
	if (isCanceled(booking)) {
		throw new Failure(
			'The booking has the status Canceled, so it was not moved',
			'Check that it is the right visit, or book a new one with Create.',
		);
	}
	// A patient who is in the waiting room may still be seen by a colleague.
	const isWaiting = isHandover && booking.status === 'arrived';
	checkStillToCome(isWaiting ? { ...booking, status: null } : booking, settings);
}

/** Refuses a change that may not be made, and gives the place of its new slot if one was asked for. */
async function vet(call: Change, booking: Booking): Promise<Visit> {
	const { values, settings, write } = call;
	const [before, after] = [visitOf(booking), await visitAfter(call, booking)];
	const hasSameClinician = after.clinician_id === before.clinician_id;
	const isMove = !hasSameClinician || !keepsStart(after, before);
	if (isMove) checkMovable(booking, settings, keepsStart(after, before));
	if (values.end_time) checkAfter(after, ['start_time', 'Start Time'], ['end_time', 'End Time']);
	if (write.mayBeStored && !keepsStart(values, before)) checkNotPast(values, settings);
	if (!keepsStart(after, before)) checkNotice(after, settings);

	const isAllNew =
		isMove ||
		after.service_id !== before.service_id ||
		(isCanceled(booking) && holdsTime(after.status));
	// Naming another service must not be a way to move a visit that only staff may book.
	if (isAllNew) for (const visit of [before, after]) await checkBookableOnline(call, visit);
	const isLonger = spanOf(after).end > spanOf(before).end;
	if (!after.start_time || !(isAllNew || isLonger) || !isGuarded(call)) return {};
	const vacated = hasSameClinician && before.start_time ? [spanOf(before)] : [];
	const wanted = wantedEntry(booking.id.toLowerCase(), after);
	const slot = await admit(
		call,
		isAllNew ? wanted : { ...wanted, heldUntil: spanOf(before).end },
		vacated,
	);
	return { location_id: slot.location_id, room_id: slot.room_id };
}

/** A remote visit that becomes one in person takes its variant's location, unless it is given one. */
function placeInPerson(change: Visit, before: Visit, booking: Booking): Visit {
	if (!isMadeInPerson(change) || !before.is_remote) return {};
	const variant = variantOf(booking);
	const isSameVariant = (change.service_variant_id ?? variant?.id) === before.service_variant_id;
	const place =
		isSameVariant && !before.location_id && leftOpen(change, { location_id: variant?.location_id });
	return { is_remote: false, ...place };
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
		...(await consequences(call, basis.before)),
	};
	const is_remote = values.is_remote ?? follow.is_remote ?? basis.before.is_remote;
	// The API wants the service beside its variant.
	const service_id = await serviceOf(api, values);
	return { service_id, ...follow, ...leftOpen({ ...values, is_remote }, basis.place) };
}
