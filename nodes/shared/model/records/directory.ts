import type { TypeOf } from '../shape';
import { arrayOf, flag, number, object, resource, text } from '../shape';
import { NAMES } from './common';

export const organization = resource({
	...NAMES,
	organization_type: text,
	formatted_address: text,
	postcode: text,
	currency: text,
});

export const clinician = resource({ ...NAMES, medical_specialty: text });

export const location = resource({ ...NAMES, formatted_address: text });

export const serviceVariant = resource({
	description: text,
	net_price: number,
	currency: text,
	clinician_id: text,
	location_id: text,
	permits_remote_bookings: flag,
});

export const service = resource({
	...NAMES,
	duration_minutes: number,
	is_bookable_online: flag,
	service_variants: arrayOf(serviceVariant),
});

export const tokenDetails = object({ organization, scopes: arrayOf(text) });

export type TokenDetails = TypeOf<typeof tokenDetails>;
export type Organization = TypeOf<typeof organization>;
export type Clinician = TypeOf<typeof clinician>;
export type Location = TypeOf<typeof location>;
export type Service = TypeOf<typeof service>;
export type ServiceVariant = TypeOf<typeof serviceVariant>;
