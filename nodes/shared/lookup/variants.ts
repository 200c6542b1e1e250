import type { INodeListSearchItems } from 'n8n-workflow';

import type { Sender } from '../api/client';
import { API } from '../model/api';
import { nameOf } from '../model/people';
import type { Service, ServiceVariant } from '../model/records/directory';
import { nameKey } from '../values/names';
import { majorUnits } from '../values/numbers';
import type { NamedRecord, NameFinder, Narrowing } from './byName';
import { keysOf, onlyMatch } from './byName';
import { clinicianNamed, locationNamed, serviceNamed } from './directory';
import { listOnce, listUntilRead } from './listing';
import type { Search } from './picker';
import { chosenOrNamed, entry, picker } from './picker';

/** A variant with the service that it belongs to. */
export interface Offer {
	/** The variant's. */
	id: string;
	service: Service;
	variant: ServiceVariant;
}

export function offersOf(service: Service): Offer[] {
	return (service.service_variants ?? []).map((variant) => ({ id: variant.id, service, variant }));
}

export async function readOffers(api: Sender): Promise<Offer[]> {
	return (await listUntilRead(api, API.services.list)).flatMap(offersOf);
}

/** A variant with no clinician or location of its own goes with any. */
export function fits({ service, variant }: Offer, narrowing: Narrowing): boolean {
	return [
		[service.id, narrowing.serviceId],
		[variant.clinician_id, narrowing.clinicianId],
		[variant.location_id, narrowing.locationId],
	].every(([own, wanted]) => !own || !wanted || own === wanted);
}

/** A clinician's or a location's own variant comes before one that goes with any. */
function preferOwn(offers: Offer[], key: 'clinician_id' | 'location_id', id?: string): Offer[] {
	const own = offers.filter(({ variant }) => id && variant[key] === id);
	return own.length > 0 ? own : offers;
}

export function fullName({ service, variant }: Offer): string {
	return [service.name, variant.description].filter(Boolean).join(' · ');
}

function ownKeys(offer: Offer): string[] {
	return keysOf(offer.variant.description, fullName(offer));
}

export function keysOfOffer(offer: Offer): string[] {
	return [...ownKeys(offer), ...keysOf(offer.service.name)];
}

/** The closest of one service's variants. Nothing but the name chooses between services. */
function closest(matches: Offer[], name: string, { clinicianId, locationId }: Narrowing): Offer[] {
	if (new Set(matches.map(({ service }) => service.id)).size > 1) return matches;
	const named = matches.filter((offer) => ownKeys(offer).includes(nameKey(name)));
	const own = preferOwn(named.length > 0 ? named : matches, 'clinician_id', clinicianId);
	return preferOwn(own, 'location_id', locationId);
}

export const variantNamed: NameFinder<Offer> = async (api, name, narrowing = {}) => {
	const { serviceId, clinicianId, locationId } = narrowing;
	const offers = (await listOnce(api, API.services.list)).flatMap(offersOf);
	const isNarrowed = serviceId ?? clinicianId ?? locationId;
	const unused = [!clinicianId && "'Clinician'", !locationId && "'Location'"]
		.filter(Boolean)
		.join(' or ');
	return onlyMatch(
		offers.filter((offer) => fits(offer, narrowing)),
		name,
		{
			noun: isNarrowed ? 'variant for the chosen service, clinician and location' : 'variant',
			label: fullName,
			keys: keysOfOffer,
			narrow: (matches) => closest(matches, name, narrowing),
			advice: `Give one of these names in full${unused && `, add ${unused}`}`,
		},
	);
};

function price({ net_price, currency }: ServiceVariant): string | undefined {
	const amount = majorUnits(net_price)?.toFixed(2);
	return amount && `${amount} ${currency?.toUpperCase() ?? ''}`.trim();
}

async function chosenOffers(search: Search): Promise<Offer[]> {
	const inAnyPlace = (name: string): string[] =>
		['', 'additionalFields.', 'updateFields.', 'filters.'].map((place) => place + name);
	const [services, serviceId, clinicianId, locationId] = await Promise.all([
		listOnce(search.api, API.services.list),
		chosenOrNamed(search, serviceNamed, ...inAnyPlace('serviceId')),
		chosenOrNamed(search, clinicianNamed, ...inAnyPlace('clinicianId')),
		chosenOrNamed(search, locationNamed, ...inAnyPlace('locationId')),
	]);
	const narrowing = { serviceId, clinicianId, locationId };
	return services.flatMap(offersOf).filter((offer) => fits(offer, narrowing));
}

/** A label does without a name that cannot be read. */
async function readWhoAndWhere(_: Offer[], { api, names }: Search): Promise<void> {
	await Promise.allSettled(
		[API.clinicians.list, API.locations.list].map(async (endpoint) => {
			for (const record of await listOnce<NamedRecord>(api, endpoint))
				names.set(record.id, nameOf(record));
		}),
	);
}

/** One service's variants often differ only in who offers them, and where. */
function offerEntry({ service, variant }: Offer, { names }: Search): INodeListSearchItems {
	const [who, where] = [variant.clinician_id, variant.location_id].map((id) => names.get(id));
	return entry(variant, service.name, who, variant.description, where, price(variant));
}

export const serviceVariants = picker('searchServiceVariants', {
	records: chosenOffers,
	readNames: readWhoAndWhere,
	entries: (offer, search) => [offerEntry(offer, search)],
	isAlphabetical: true,
	byName: { find: variantNamed, example: 'Follow-up', isNarrowed: true },
});
