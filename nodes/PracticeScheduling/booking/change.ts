import type { IDataObject } from 'n8n-workflow';

import type { ApiClient } from '../../shared/api/client';
import type { Booking } from '../../shared/model/records/scheduling';
import type { CallOf } from '../../shared/routing/operation';
import { epochMs, later } from '../diary';
import { checkNotPast } from './checks';
import { readBooking } from './expectedPatient';
import type { cancelFields, changeFields } from './fields';
import { requireFreeSlot } from './onlyFreeSlot';
import type { Visit } from './variants';
import { findVariant, fromVariant, leftOpen, serviceOfVariant, variantOf } from './variants';

type Change = CallOf<typeof changeFields>;

function visitOf(booking: Booking): Visit {
	return leftOpen(
		{},
		{
			service_variant_id: variantOf(booking)?.id,
			clinician_id: booking.clinician?.id,
			location_id: booking.location?.id,
			is_remote: booking.is_remote,
			start_time: booking.start_time,
			end_time: booking.end_time,
		},
	);
}

function keepsStart({ start_time }: Visit, before: Visit): boolean {
	return !start_time || epochMs(start_time) === epochMs(before.start_time);
}

async function fromNewVariant(api: ApiClient, change: Visit, before: Visit): Promise<Visit> {
	const { variant } = await findVariant(api, change.service_variant_id ?? '');
	const isInPerson = before.is_remote && variant.permits_remote_bookings === false;
	const is_remote = change.is_remote ?? (before.is_remote && !isInPerson);
	return {
		...(await fromVariant(api, { start_time: before.start_time, ...change, is_remote })),
		...(isInPerson && { is_remote }),
	};
}

/** A remote visit has no location, so one that becomes a visit in person takes its variant's. */
function placeInPerson(change: Visit, before: Visit, booking: Booking): Visit {
	if (change.is_remote !== false || !before.is_remote || before.location_id) return {};
	const variant = variantOf(booking);
	const isSameVariant = (change.service_variant_id ?? variant?.id) === before.service_variant_id;
	return isSameVariant ? leftOpen(change, { location_id: variant?.location_id }) : {};
}

/** A new variant brings its clinician, place and length. Otherwise a moved visit keeps its length. */
async function consequences(api: ApiClient, change: Visit, before: Visit): Promise<Visit> {
	const { service_variant_id = before.service_variant_id } = change;
	const lengthMs = epochMs(before.end_time) - epochMs(before.start_time);
	const sameLength = leftOpen(change, { end_time: later(change.start_time, lengthMs) });
	if (service_variant_id !== before.service_variant_id) {
		return { ...sameLength, ...(await fromNewVariant(api, change, before)) };
	}
	if (!change.start_time || change.end_time || sameLength.end_time) return sameLength;
	// A recall has no length to keep, and may have no clinician or place yet.
	return await fromVariant(api, { ...before, end_time: undefined, ...change });
}

/** The place of the free slot that a change moves a visit to, if it takes any new time. */
async function freePlace(call: Change, change: Visit, before: Visit): Promise<Visit> {
	const after = { ...before, ...change };
	const hasSameClinician = after.clinician_id === before.clinician_id;
	const isLonger = epochMs(after.end_time) > epochMs(before.end_time);
	if (!after.start_time || (hasSameClinician && keepsStart(change, before) && !isLonger)) return {};
	const { start_time, end_time } = before;
	const { location_id, room_id } = await requireFreeSlot(
		call,
		after,
		hasSameClinician ? [{ start_time, end_time }] : [],
	);
	return { location_id, room_id };
}

export async function completeChange(call: Change): Promise<IDataObject> {
	const { api, values, settings, write } = call;

	const hasConsequences =
		values.start_time || values.service_variant_id || values.is_remote === false;
	const dependsOnVisit = hasConsequences || settings.onlyFreeSlot;
	const current =
		dependsOnVisit || settings.expectedPatientId ? await readBooking(call) : undefined;
	const service = await serviceOfVariant(api, values);
	if (!current || !dependsOnVisit) return service;

	const now = visitOf(current);
	if (write.mayBeStored && !keepsStart(values, now)) checkNotPast(values, settings);
	const complete = async (before: Visit): Promise<Visit> => await consequences(api, values, before);
	const place = settings.onlyFreeSlot
		? await freePlace(call, { ...values, ...(await complete(now)) }, now)
		: {};

	// After a try that went through, the visit is already changed. Its retry must send the same again.
	const basis = write.choose({ before: now, place });
	const follow = {
		...placeInPerson(values, basis.before, current),
		...(await complete(basis.before)),
	};
	const is_remote = values.is_remote ?? follow.is_remote ?? basis.before.is_remote;
	return { ...service, ...follow, ...leftOpen({ ...values, is_remote }, basis.place) };
}

export async function completeCancellation(
	call: CallOf<typeof cancelFields>,
): Promise<IDataObject> {
	if (call.settings.expectedPatientId) await readBooking(call);
	return {};
}
