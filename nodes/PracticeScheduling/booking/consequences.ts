import type { ApiClient } from '../../shared/api/client';
import { Failure } from '../../shared/api/failure';
import type { Offer } from '../../shared/lookup/variants';
import { epochMs, later } from '../diary';
import type { Visit } from './variants';
import {
	findVariant,
	fromVariant,
	isRemoteOnly,
	leftOpen,
	readOffers,
	remoteByVariant,
} from './variants';

/** Absent where the practice has withdrawn the variant. */
async function currentOffer(api: ApiClient, before: Visit): Promise<Offer | undefined> {
	return (await readOffers(api)).find(({ id }) => id === before.service_variant_id);
}

/** A visit stays remote where that was the patient's choice, and not its old variant's nature. */
async function isRemoteAfter(api: ApiClient, change: Visit, before: Visit): Promise<boolean> {
	const is_remote = change.is_remote ?? (await remoteByVariant(api, change)).is_remote;
	if (is_remote !== undefined || !before.is_remote) return is_remote ?? false;
	const { variant } = await findVariant(api, change.service_variant_id ?? '');
	const wasRemoteOnly = isRemoteOnly((await currentOffer(api, before))?.variant);
	return variant.permits_remote_bookings !== false && !wasRemoteOnly;
}

async function fromNewVariant(api: ApiClient, change: Visit, before: Visit): Promise<Visit> {
	const is_remote = await isRemoteAfter(api, change, before);
	return {
		...(await fromVariant(api, { start_time: before.start_time, ...change, is_remote })),
		...(is_remote !== Boolean(before.is_remote) && { is_remote }),
		...(is_remote && before.location_id && !change.location_id && { location_id: null }),
	};
}

function narrowed(offers: Offer[], isPreferred: (offer: Offer) => boolean): Offer[] {
	return offers.some(isPreferred) ? offers.filter(isPreferred) : offers;
}

/** The variant under which another clinician gives the same service, in the same way. */
async function variantForClinician(
	api: ApiClient,
	change: Visit,
	before: Visit,
): Promise<string | undefined> {
	const current = await currentOffer(api, before);
	const serviceId = change.service_id ?? current?.service.id ?? before.service_id;
	const isAnyones = ({ variant }: Offer): boolean => !variant.clinician_id;
	const isOwn = ({ variant }: Offer): boolean => variant.clinician_id === change.clinician_id;
	if (!serviceId || (current && (isAnyones(current) || isOwn(current)))) return undefined;

	const { is_remote, location_id } = { ...before, ...change };
	const suits = ({ variant }: Offer): boolean =>
		is_remote ? variant.permits_remote_bookings !== false : !isRemoteOnly(variant);
	const possible = (await readOffers(api)).filter(
		(offer) => offer.service.id === serviceId && suits(offer) && (isOwn(offer) || isAnyones(offer)),
	);
	const preferences: Array<(offer: Offer) => boolean> = [
		isOwn,
		({ variant }) => (is_remote ? isRemoteOnly(variant) : variant.location_id === location_id),
		({ variant }) => variant.description === current?.variant.description,
	];
	const [only, ...others] = preferences.reduce(narrowed, possible);
	if (only && others.length === 0) return only.id;
	throw new Failure(
		`The new clinician has ${only ? 'several variants' : 'no variant'} of this service for a visit ${is_remote ? 'that is remote' : 'in person'}`,
		"Choose another clinician, or add 'Service Variant' under 'Update Fields'.",
	);
}

/**
 * What follows from a change. A new variant brings its clinician, place and length, and a new
 * clinician their own variant. Otherwise a moved visit keeps its length.
 */
export async function consequences(api: ApiClient, change: Visit, before: Visit): Promise<Visit> {
	const lengthMs = epochMs(before.end_time) - epochMs(before.start_time);
	const sameLength = leftOpen(change, { end_time: later(change.start_time, lengthMs) });
	if (change.service_variant_id && change.service_variant_id !== before.service_variant_id) {
		return { ...sameLength, ...(await fromNewVariant(api, change, before)) };
	}

	const isHandedOver =
		change.clinician_id &&
		change.clinician_id !== before.clinician_id &&
		!change.service_variant_id;
	const service_variant_id = isHandedOver && (await variantForClinician(api, change, before));
	if (service_variant_id) {
		const { end_time, is_remote = false } = { ...before, ...change };
		const kept = { ...change, end_time, is_remote, service_variant_id };
		return { ...sameLength, service_variant_id, ...(await fromNewVariant(api, kept, before)) };
	}

	if (!change.start_time || change.end_time || sameLength.end_time) return sameLength;
	// A recall has no length to keep, and may have no clinician or place yet.
	const scheduled = { ...before, service_id: undefined, end_time: undefined, ...change };
	return await fromVariant(api, scheduled);
}
