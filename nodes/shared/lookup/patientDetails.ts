import type { Patient } from '../model/records/people';
import { personKeys } from '../values/names';
import { storedE164 } from '../values/phones';
import { wholeNameKeys } from './byName';

/** What someone knows of a patient, each value as its parser gives it. */
export interface PatientDetails {
	/** In either order. */
	fullName?: string;
	firstName?: string;
	lastName?: string;
	dateOfBirth?: string;
	email?: string;
	/** In E.164. */
	phoneNumber?: string;
	nhsNumber?: string;
	patientNumber?: string;
}

export type Detail = keyof PatientDetails;

/** How a patient's record compares with each detail that was given. */
export interface Comparison {
	patient: Patient;
	agrees: Detail[];
	differs: Detail[];
	/** The record has no value for these. */
	lacks: Detail[];
}

function codeKeys(value: unknown): string[] {
	const text = typeof value === 'string' || typeof value === 'number' ? String(value) : '';
	return [text.trim().toLowerCase()].filter(Boolean);
}

const HELD: Record<Detail, (patient: Patient) => string[]> = {
	fullName: wholeNameKeys,
	firstName: ({ first_name }) => personKeys(first_name ?? ''),
	lastName: ({ last_name }) => personKeys(last_name ?? ''),
	dateOfBirth: ({ date_of_birth }) => codeKeys(date_of_birth),
	email: ({ email }) => codeKeys(email),
	phoneNumber: (patient) =>
		[
			storedE164(patient.phone_number),
			storedE164(patient.mobile, patient.mobile_country_dial_code),
			storedE164(patient.phone, patient.phone_country_dial_code),
		].flatMap(codeKeys),
	nhsNumber: ({ nhs_number }) => codeKeys(nhs_number?.replace(/\D/g, '')),
	patientNumber: ({ patient_number }) => codeKeys(patient_number),
};

export const NAME_DETAILS: Detail[] = ['fullName', 'firstName', 'lastName'];

export function detailsGiven(details: PatientDetails): Detail[] {
	return (Object.keys(HELD) as Detail[]).filter((detail) => details[detail]);
}

/** A detail agrees when one of its keys is among the patient's. */
export function givenKeys(details: PatientDetails, detail: Detail): string[] {
	const value = details[detail] ?? '';
	return NAME_DETAILS.includes(detail) ? personKeys(value) : codeKeys(value);
}

export function heldKeys(patient: Patient, detail: Detail): string[] {
	return HELD[detail](patient);
}

export function comparePatient(patient: Patient, details: PatientDetails): Comparison {
	const comparison: Comparison = { patient, agrees: [], differs: [], lacks: [] };
	for (const detail of detailsGiven(details)) {
		const held = heldKeys(patient, detail);
		if (givenKeys(details, detail).some((key) => held.includes(key)))
			comparison.agrees.push(detail);
		else comparison[held.length > 0 ? 'differs' : 'lacks'].push(detail);
	}
	return comparison;
}
