import type { IDataObject } from 'n8n-workflow';

import { stringOf } from '../model/json';
import { ownerIds } from '../model/owners';
import { owned } from '../model/records/common';
import type { Patient } from '../model/records/people';
import { storedE164 } from '../values/phones';
import { patient as patientShape } from '../model/records/people';

const TEXT_FILTERS = ['first_name', 'last_name', 'email', 'date_of_birth'] as const;
// Looser than the API's exact match, so that nobody whom it did match is dropped.
const loosely = new Intl.Collator('en', { sensitivity: 'base', ignorePunctuation: true });

function hasNumber(patient: Patient, wanted: string | null): boolean {
	const held = [
		[patient.phone_number],
		[patient.mobile, patient.mobile_country_dial_code],
		[patient.phone, patient.phone_country_dial_code],
	].filter(([number]) => number);
	const numbers = held.map(([number, country]) => storedE164(number, country));
	// A number that cannot be read here may still be the one.
	return numbers.some((number) => number === null || number === wanted);
}

function isAnotherPatient(patient: Patient, query: IDataObject): boolean {
	const ids = [query['ids[]']].flat().flatMap((id) => stringOf(id)?.toLowerCase() ?? []);
	if (ids.length > 0 && !ids.includes(patient.id.toLowerCase())) return true;

	const number = stringOf(query.phone_number);
	if (number && 'phone_number' in patient && !hasNumber(patient, storedE164(number))) return true;
	return TEXT_FILTERS.some((key) => {
		const wanted = stringOf(query[key]);
		return wanted && key in patient && loosely.compare(patient[key] ?? '', wanted) !== 0;
	});
}

/** A server may ignore a filter that it does not know, and answer with everyone's records. */
export function belongsElsewhere(record: unknown, query: IDataObject): boolean {
	const patient = patientShape(record);
	if (patient?.object === 'patient' && isAnotherPatient(patient, query)) return true;
	return (['patient', 'booking'] as const).some((owner) => {
		const wanted = stringOf(query[`${owner}_id`])?.toLowerCase();
		if (!wanted) return false;
		const ids = ownerIds(owned(record) ?? {}, owner);
		return ids.length > 0 && !ids.includes(wanted);
	});
}
