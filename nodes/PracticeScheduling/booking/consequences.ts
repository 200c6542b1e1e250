import type { ApiClient } from '../../shared/api/client';
import { readOffers } from '../../shared/lookup/variants';
import { epochMs, later } from '../diary';
import type { VisitCall } from './ownVariant';
import { withOwnVariant } from './ownVariant';
import type { Visit } from './variants';
import { findVariant, fromVariant, isRemoteOnly, leftOpen, remoteByVariant } from './variants';

/** A visit stays remote where that was the patient's choice, and not its old variant's nature. */
async function isRemoteAfter(api: ApiClient, change: Visit, before: Visit): Promise<boolean> {
	const is_remote = change.is_remote ?? (await remoteByVariant(api, change)).is_remote;
	if (is_remote !== undefined || !before.is_remote || change.location_id) return is_remote ?? false;
	const { variant } = await findVariant(api, change.service_variant_id ?? '');
	const old = (await readOffers(api)).find(({ id }) => id === before.service_variant_id);
	return variant.permits_remote_bookings !== false && !isRemoteOnly(old?.variant);
}

async function fromNewVariant(api: ApiClient, change: Visit, before: Visit): Promise<Visit> {
	const is_remote = await isRemoteAfter(api, change, before);
	return {
		...(await fromVariant(api, { start_time: before.start_time, ...change, is_remote })),
		...(is_remote !== Boolean(before.is_remote) && { is_remote }),
		...(is_remote && before.location_id && !change.location_id && { location_id: null }),
	};
}

/**
 * A new variant brings its clinician, place and length, and a new clinician their own variant.
 * Otherwise a moved visit keeps its length.
 */
async function timeAndPlace(call: VisitCall, before: Visit): Promise<Visit> {
	const { api, values } = call;
	const change = await withOwnVariant(call, before);
	const { service_variant_id = before.service_variant_id } = change;
	const lengthMs = epochMs(before.end_time) - epochMs(before.start_time);
	const sameLength = leftOpen(change, { end_time: later(change.start_time, lengthMs) });
	if (service_variant_id !== before.service_variant_id) {
		const isHandover = [undefined, before.service_variant_id].includes(values.service_variant_id);
		const kept = isHandover ? { end_time: before.end_time, ...change } : change;
		return { ...sameLength, service_variant_id, ...(await fromNewVariant(api, kept, before)) };
	}

	if (!change.start_time || change.end_time || sameLength.end_time) return sameLength;
	// A recall has no length to keep, and may have no clinician or place yet.
	const scheduled = { ...before, service_id: undefined, end_time: undefined, ...change };
	return await fromVariant(api, scheduled);
}

/** What follows from a change. A recall that is given a time stops being a recall. */
export async function consequences(call: VisitCall, before: Visit): Promise<Visit> {
	const { start_time, status } = call.values;
	const isScheduled = start_time && !before.start_time && !status;
	return { ...(isScheduled && { status: 'confirmed' }), ...(await timeAndPlace(call, before)) };
}
