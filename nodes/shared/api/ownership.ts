import type { IDataObject } from 'n8n-workflow';

import { linkedId, recordOf, stringOf } from './json';

type Owner = 'patient' | 'booking';

/** The patients or bookings that a record names, in any of the ways in which the API names them. */
export function ownerIds(record: IDataObject, owner: Owner): string[] {
	return [
		record[`${owner}_id`],
		record[`${owner}_ids`],
		recordOf(record[owner]).id,
		linkedId(record, owner),
	]
		.flat()
		.flatMap((id) => stringOf(id)?.toLowerCase() ?? []);
}

/** A server may ignore a filter that it does not know, and answer with everyone's records. */
export function belongsElsewhere(record: IDataObject, query: IDataObject): boolean {
	return (['patient', 'booking'] as const).some((owner) => {
		const wanted = stringOf(query[`${owner}_id`])?.toLowerCase();
		if (!wanted) return false;
		const ids = ownerIds(record, owner);
		return ids.length > 0 && !ids.includes(wanted);
	});
}
