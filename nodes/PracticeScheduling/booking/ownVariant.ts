import { Failure } from '../../shared/api/failure';
import type { Call } from '../../shared/jobs/call';
import type { Offer } from '../../shared/lookup/variants';
import { fits, readOffers } from '../../shared/lookup/variants';
import { SKIP_OPTION } from '../guard/entries';
import type { Visit } from './variants';
import { isRemoteOnly, remoteByVariant } from './variants';

export type VisitCall = Call<Visit, { skipDiaryChecks?: boolean }>;

function narrowed(offers: Offer[], isPreferred: (offer: Offer) => boolean): Offer[] {
	return offers.some(isPreferred) ? offers.filter(isPreferred) : offers;
}

/** Those of the clinician's variants that suit the visit best, and are most like the one replaced. */
function closest(offers: Offer[], visit: Visit, replaced?: Offer): Offer[] {
	const { clinician_id, service_id, is_remote, location_id } = visit;
	const possible = offers.filter(
		(offer) =>
			fits(offer, { serviceId: service_id, clinicianId: clinician_id }) &&
			(is_remote ? offer.variant.permits_remote_bookings !== false : !isRemoteOnly(offer.variant)),
	);
	const preferences: Array<(offer: Offer) => boolean> = [
		({ variant }) => variant.clinician_id === clinician_id,
		({ variant }) => (is_remote ? isRemoteOnly(variant) : variant.location_id === location_id),
		({ variant }) => variant.description === replaced?.variant.description,
	];
	return preferences.reduce(narrowed, possible);
}

/**
 * The call's values, with the clinician's own variant in place of a colleague's, which has another
 * price and place. The visit stays remote or in person. `before` is the visit that they change.
 */
export async function withOwnVariant(call: VisitCall, before: Visit = {}): Promise<Visit> {
	const { api, values, settings } = call;
	const { clinician_id, service_variant_id = before.service_variant_id } = values;
	const hasNewVariant = service_variant_id !== before.service_variant_id;
	const isNewPair = hasNewVariant || clinician_id !== before.clinician_id;
	const isMeant = values.service_variant_id && settings.skipDiaryChecks;
	if (!clinician_id || !isNewPair || isMeant) return values;

	const offers = await readOffers(api);
	// The practice may have withdrawn the variant of a visit that is booked.
	const replaced = offers.find(({ id }) => id === service_variant_id);
	const service_id = replaced?.service.id ?? (hasNewVariant ? undefined : before.service_id);
	const isFitting = replaced && fits(replaced, { clinicianId: clinician_id });
	if (!service_id || isFitting) return values;

	const usual = hasNewVariant
		? { is_remote: isRemoteOnly(replaced?.variant), location_id: replaced?.variant.location_id }
		: before;
	const {
		is_remote = !values.location_id && Boolean(usual.is_remote),
		location_id = usual.location_id,
	} = values;
	const [only, ...others] = closest(
		offers,
		{ clinician_id, service_id, is_remote, location_id },
		replaced,
	);
	if (only && others.length === 0) return { ...values, service_variant_id: only.id, is_remote };
	throw new Failure(
		`The clinician has ${only ? 'several variants' : 'no variant'} of this service for a visit ${is_remote ? 'that is remote' : 'in person'}`,
		`Choose another clinician, or give one of their own as 'Service Variant'. To use a colleague's, give that and ${SKIP_OPTION}.`,
	);
}

/** A new visit's values, with the variant and the Remote that follow from them. */
export async function asMeant(call: VisitCall): Promise<Visit> {
	const visit = await withOwnVariant(call);
	return { ...visit, ...(await remoteByVariant(call.api, visit)) };
}
