import type { IDataObject } from 'n8n-workflow';

import { storedE164 } from '../values/phones';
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

const PATIENT_FILTERS = ['first_name', 'last_name', 'email', 'date_of_birth', 'phone_number'];
// Looser than the API's exact match, so that nobody whom it did match is dropped.
const loosely = new Intl.Collator('en', { sensitivity: 'base', ignorePunctuation: true });

function hasNumber(patient: IDataObject, wanted: unknown): boolean {
	const held = [
		[patient.phone_number],
		[patient.mobile, patient.mobile_country_dial_code],
		[patient.phone, patient.phone_country_dial_code],
	].filter(([number]) => stringOf(number));
	const numbers = held.map(([number, country]) => storedE164(number, country));
	// A number that cannot be read here may still be the one.
	return numbers.some((number) => number === null || number === wanted);
}

function isAnotherPatient(patient: IDataObject, query: IDataObject): boolean {
	const differs = (key: string): boolean => {
		const wanted = stringOf(query[key]);
		if (!wanted || !(key in patient)) return false;
		if (key === 'phone_number') return !hasNumber(patient, storedE164(wanted));
		return loosely.compare(stringOf(patient[key]) ?? '', wanted) !== 0;
	};
	const ids = [query['ids[]']].flat().flatMap((id) => stringOf(id)?.toLowerCase() ?? []);
	if (ids.length > 0 && !ids.includes(stringOf(patient.id)?.toLowerCase() ?? '')) return true;
	return PATIENT_FILTERS.some(differs);
}

/** A server may ignore a filter that it does not know, and answer with everyone's records. */
export function belongsElsewhere(record: IDataObject, query: IDataObject): boolean {
	if (record.object === 'patient' && isAnotherPatient(record, query)) return true;
	return (['patient', 'booking'] as const).some((owner) => {
		const wanted = stringOf(query[`${owner}_id`])?.toLowerCase();
		if (!wanted) return false;
		const ids = ownerIds(record, owner);
		return ids.length > 0 && !ids.includes(wanted);
	});
}
