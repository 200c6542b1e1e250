import type { ApiClient } from '../../shared/api/client';
import { Failure } from '../../shared/api/failure';
import type { Offer } from '../../shared/lookup/variants';
import { readOffers } from '../../shared/lookup/variants';
import type { ServiceVariant } from '../../shared/model/records/directory';
import type { Booking } from '../../shared/model/records/scheduling';
import { later, MINUTE_MS } from '../diary';

/** Who sees the patient, for what, where and when, under the API's names. */
export type Visit = Partial<{
	patient_id: string;
	status: string;
	service_id: string;
	service_variant_id: string;
	clinician_id: string;
	location_id: string | null;
	room_id: string | null;
	is_remote: boolean;
	start_time: string;
	end_time: string;
}>;

export async function findVariant(api: ApiClient, variantId: string): Promise<Offer> {
	const offer = (await readOffers(api)).find(({ id }) => id === variantId);
	if (offer) return offer;
	throw new Failure(
		"'Service Variant' belongs to none of the practice's services",
		'Choose it from the list.',
	);
}

/** A booking can list several variants. It is known by the first. */
export function variantOf(booking: Booking): ServiceVariant | undefined {
	return booking.service_variants?.[0];
}

/** It has nowhere to take place but by video or phone. */
export function isRemoteOnly(variant?: ServiceVariant): boolean {
	return variant?.permits_remote_bookings === true && !variant.location_id;
}

/** A visit of such a variant is remote, unless it is said not to be or is given a place. */
export async function remoteByVariant(api: ApiClient, visit: Visit): Promise<Visit> {
	const { service_variant_id, is_remote, location_id, room_id } = visit;
	if (!service_variant_id || is_remote !== undefined || location_id || room_id) return {};
	return isRemoteOnly((await findVariant(api, service_variant_id)).variant)
		? { is_remote: true }
		: {};
}

/** The visit is at another location than the one offered, so that one's room is not its own. */
function isElsewhere({ location_id }: Visit, offered: { location_id?: unknown }): boolean {
	return Boolean(location_id && offered.location_id && location_id !== offered.location_id);
}

/** The parts of `offered` that have a value and that the visit leaves open. A remote one has no place. */
export function leftOpen(visit: Visit, offered: { [Key in keyof Visit]: unknown }): Visit {
	const taken = {
		...visit,
		...(visit.is_remote && { location_id: null, room_id: null }),
		...(isElsewhere(visit, offered) && { room_id: null }),
	};
	return Object.fromEntries(
		Object.entries(offered).filter(
			([key, value]) => value && taken[key as keyof Visit] === undefined,
		),
	);
}

/**
 * What a visit's variant says and the visit does not: its service, clinician, place and end. Nothing
 * promises that the API works these out.
 */
export async function fromVariant(api: ApiClient, visit: Visit): Promise<Visit> {
	const { service_variant_id, service_id, clinician_id, start_time, end_time } = visit;
	const hasPlace = visit.is_remote || visit.location_id !== undefined;
	// A visit that leaves nothing open needs no scope for services.
	if (!service_variant_id || (service_id && clinician_id && hasPlace && (end_time || !start_time)))
		return {};

	const { service, variant } = await findVariant(api, service_variant_id);
	return leftOpen(visit, {
		service_id: service.id,
		clinician_id: variant.clinician_id,
		location_id: variant.location_id,
		end_time: later(start_time, (service.duration_minutes ?? 0) * MINUTE_MS),
	});
}

/** The service that a visit names, or else that of its variant. */
export async function serviceOf(
	api: ApiClient,
	{ service_id, service_variant_id }: Visit,
): Promise<string | undefined> {
	if (service_id || !service_variant_id) return service_id;
	return (await findVariant(api, service_variant_id)).service.id;
}

/** The clinician that the values name, or else that of their variant. */
export async function clinicianOf({
	api,
	values,
}: {
	api: ApiClient;
	values: Visit;
}): Promise<string | undefined> {
	const { clinician_id, service_variant_id } = values;
	if (clinician_id || !service_variant_id) return clinician_id ?? undefined;
	return (await findVariant(api, service_variant_id)).variant.clinician_id ?? undefined;
}
