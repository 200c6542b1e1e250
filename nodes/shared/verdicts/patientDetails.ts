import type { Patient } from '../model/records/people';
import { nameWords, personKeys, wholeNameKeys } from '../values/names';
import { storedE164 } from '../values/phones';

/** What someone knows of a patient, each value as its parser gives it. */
export interface PatientDetails {
	/** In either order. */
	fullName?: string;
	firstName?: string;
	lastName?: string;
	dateOfBirth?: string;
	email?: string;
	/** In E.164. Of several, any may be the one on record. */
	phoneNumber?: string | string[];
	nhsNumber?: string;
	patientNumber?: string;
	/** It identifies nobody, and only tells a twin brother from his sister. */
	sex?: string;
}

export const NAMES = ['fullName', 'firstName', 'lastName'] as const;
/** Each belongs to one person. */
export const NUMBERS = ['nhsNumber', 'patientNumber'] as const;
/** These change, and families share them. */
export const CONTACTS = ['email', 'phoneNumber'] as const;
export const DETAILS = [...NAMES, 'dateOfBirth', ...NUMBERS, ...CONTACTS] as const;

export type Detail = (typeof DETAILS)[number];

/** Besides the details: the whole name however it was given, and its words. */
export type Trait = Detail | 'wholeName' | 'words';

/** A person as they are compared. A trait of two people agrees when they share one of its keys. */
export type Keys = (trait: Trait) => string[];

function codeKeys(value: unknown): string[] {
	const text = typeof value === 'string' || typeof value === 'number' ? String(value) : '';
	return [text.trim().toLowerCase()].filter(Boolean);
}

function joinedNames(keys: Keys): string[] {
	return keys('firstName').flatMap((first) => keys('lastName').map((last) => first + last));
}

const HELD: Record<Trait, (patient: Patient, keys: Keys) => string[]> = {
	fullName: wholeNameKeys,
	firstName: ({ first_name }) => personKeys(first_name ?? ''),
	lastName: ({ last_name }) => personKeys(last_name ?? ''),
	wholeName: (_, keys) => [...keys('fullName'), ...joinedNames(keys)],
	words: ({ first_name, last_name }) => nameWords([first_name, last_name].join(' ')),
	dateOfBirth: ({ date_of_birth }) => codeKeys(date_of_birth),
	email: ({ email }) => codeKeys(email),
	phoneNumber: (patient) =>
		[
			[patient.phone_number],
			[patient.mobile, patient.mobile_country_dial_code],
			[patient.phone, patient.phone_country_dial_code],
		].flatMap(([number, country]) => codeKeys(number && storedE164(number, country))),
	nhsNumber: ({ nhs_number }) => codeKeys(nhs_number?.replace(/\D/g, '')),
	patientNumber: ({ patient_number }) => codeKeys(patient_number),
};

function readGiven(details: PatientDetails, trait: Trait, keys: Keys): string[] {
	if (trait === 'wholeName') return details.fullName ? keys('fullName') : joinedNames(keys);
	if (trait === 'words') return nameWords(wholeName(details));
	if (isAmong(NAMES, trait)) return personKeys(details[trait] ?? '');
	return [details[trait]].flat().flatMap(codeKeys);
}

/** Works out each trait of a person once, and only if it is asked for. */
function remembering<Person extends object>(
	read: (person: Person, trait: Trait, keys: Keys) => string[],
): (person: Person) => Keys {
	// A value that refers to its key, as `keys` does, would keep each person until a full collection.
	const known = new WeakMap<Person, Partial<Record<Trait, string[]>>>();
	return (person) => {
		const earlier = known.get(person);
		const traits = earlier ?? {};
		if (!earlier) known.set(person, traits);
		const keys: Keys = (trait) => (traits[trait] ??= [...new Set(read(person, trait, keys))]);
		return keys;
	};
}

export const givenKeys = remembering(readGiven);
export const heldKeys = remembering<Patient>((patient, trait, keys) => HELD[trait](patient, keys));

export function isAmong<Some extends Trait>(some: readonly Some[], trait: Trait): trait is Some {
	return some.includes(trait as Some);
}

export function detailsGiven(details: PatientDetails): Detail[] {
	return DETAILS.filter((detail) => details[detail]?.length);
}

export function wholeName({ fullName, firstName, lastName }: PatientDetails): string {
	return fullName ?? [firstName, lastName].join(' ').trim();
}

export function holdsWholeName(details: Detail[]): boolean {
	return (
		details.includes('fullName') || (details.includes('firstName') && details.includes('lastName'))
	);
}

/** The keys of a last name that comes with no first name, in either field. */
export function lastNameAlone(keys: Keys): string[] {
	if (keys('wholeName').length === 0) return keys('lastName');
	return keys('words').length === 1 ? keys('fullName') : [];
}

/** Where a row lacks its name, the one patient who was born that day is somebody else. */
export function couldIdentify(details: PatientDetails): boolean {
	const [first, second] = detailsGiven(details);
	if (!first || second) return Boolean(second);
	return !isAmong(['firstName', 'lastName', 'dateOfBirth'], first);
}

/** What a new patient's record says of them. */
export function detailsInRecord(record: Patient): PatientDetails {
	return {
		firstName: record.first_name ?? undefined,
		lastName: record.last_name ?? undefined,
		dateOfBirth: record.date_of_birth ?? undefined,
		email: record.email ?? undefined,
		phoneNumber: heldKeys(record)('phoneNumber'),
		nhsNumber: heldKeys(record)('nhsNumber')[0],
		sex: record.sex ?? undefined,
	};
}
