import type { Owned } from './records/common';

export type Owner = 'patient' | 'booking';

/** The id at the end of a `links` URL. Links are read for their ids and never followed. */
export function linkedId(url: string | null | undefined): string | undefined {
	return url?.match(/\/([0-9a-f-]{36})\/?(?:[?#]|$)/i)?.[1]?.toLowerCase();
}

/** The patients or bookings that a record names, in any of the ways in which the API names them. */
export function ownerIds(record: Owned, owner: Owner): string[] {
	return [
		record[`${owner}_id`],
		...(record[`${owner}_ids`] ?? []),
		record[owner]?.id,
		linkedId(record.links?.[owner]),
	].flatMap((id) => (id ? id.toLowerCase() : []));
}

/** A list member's fields are not specified: it may name its patient, or be the patient. */
export function memberPatientId(member: Owned & { id: string }): string {
	return ownerIds(member, 'patient')[0] ?? member.id;
}
