import type { TypeOf } from '../shape';
import { anyOf, arrayOf, object, optional, resource, text } from '../shape';

// Each shape declares the fields that this package reads. The API's other fields pass through.
// Setup > Check reports any that a practice's API lacks, unless it is marked `optional`.

export const links = object(
	optional({
		patient: text,
		booking: text,
		expirable_file: text,
		remote_file_import_batch: text,
	}),
);

/** Every way in which the API may name a record. */
export const NAMES = anyOf({
	display_name: text,
	name: text,
	title: text,
	first_name: text,
	last_name: text,
});

/** Every way in which the API may say whose a record is. */
export const OWNERS = optional({
	patient_id: text,
	patient_ids: arrayOf(text),
	patient: resource({}),
	booking_id: text,
	booking_ids: arrayOf(text),
	booking: resource({}),
	links,
});

export const named = resource(NAMES);
export const owned = object(OWNERS);
/** A reply that is only passed on. */
export const opaque = object({});

export type Named = Omit<TypeOf<typeof named>, 'id'>;
export type Owned = TypeOf<typeof owned>;
/** A record to code that serves every resource, and so reads none of its fields. */
export type ApiRecord = object;
