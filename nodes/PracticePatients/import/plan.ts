import type { ApiClient } from '../../shared/api/client';
import type { Comparison, Detail, PatientDetails } from '../../shared/lookup/patientDetails';
import { comparePatient, NAME_DETAILS } from '../../shared/lookup/patientDetails';
import { matchPatients } from '../../shared/lookup/patientMatcher';
import { API } from '../../shared/model/api';
import type { Patient } from '../../shared/model/records/people';
import { endAsConflict, groupRows } from '../../shared/routing/sheetImport/row';
import type { PlannedWrite } from '../../shared/routing/sheetImport/writes';
import { differences, hasSameMobile } from './details';
import { nameWords, splitName, wholeName } from './names';
import type { Listed, PatientRow } from './people';
import { peopleIn } from './people';

interface Sought extends Listed {
	/** Every registered patient who may be this person, or has their NHS number. */
	candidates: Comparison[];
	patient?: Patient;
}

function hasName({ differs, lacks }: Comparison): boolean {
	return ![...differs, ...lacks].some((detail) => NAME_DETAILS.includes(detail));
}

/** An email may have changed, and any detail may be missing from the record, but one must agree. */
function isSamePerson(comparison: Comparison): boolean {
	const { agrees, differs } = comparison;
	return (
		hasName(comparison) &&
		differs.every((detail) => detail === 'email') &&
		agrees.some((detail) => !NAME_DETAILS.includes(detail))
	);
}

/** Each detail is sought alone, since any of the others may differ or be missing from the record. */
function searchesFor({ identity }: Listed): PatientDetails[] {
	const { dateOfBirth, nhsNumber } = identity;
	return [{ fullName: wholeName(identity) }, { dateOfBirth }, { nhsNumber }];
}

async function lookUp(api: ApiClient, people: Listed[]): Promise<Sought[]> {
	const searches = people.map(searchesFor);
	const matches = await matchPatients(api, searches.flat());
	let next = 0;
	return people.map((person, at) => {
		const found = matches
			.slice(next, (next += searches[at]?.length ?? 0))
			.flatMap(({ patients }) => patients);
		const candidates = groupRows(found, ({ id }) => id).map(([each]) =>
			comparePatient(each, person.identity),
		);
		return { ...person, candidates };
	});
}

function choosePatient({ row, candidates }: Sought): Patient | undefined {
	const holders = candidates.filter(({ agrees }) => agrees.includes('nhsNumber'));
	if (!holders.every(isSamePerson)) {
		row.end(
			'conflict',
			'This NHS number belongs to a registered patient with another name or date of birth.',
		);
		return undefined;
	}
	const same = holders.length > 0 ? holders : candidates.filter(isSamePerson);
	if (same.length <= 1) return same[0]?.patient;
	row.end('conflict', `${same.length} registered patients have these details.`);
	return undefined;
}

/** As with a middle name that one leaves out, or first and last name in each other's place. */
function isNameWithin(identity: PatientDetails, { first_name, last_name }: Patient): boolean {
	const given = nameWords(wholeName(identity));
	const held = nameWords([first_name, last_name].join(' '));
	const isWithin = (part: string[], whole: string[]): boolean =>
		part.length > 1 && part.every((word) => whole.includes(word));
	return isWithin(given, held) || isWithin(held, given);
}

/** A name in one column is compared whole, which does not tell which part of it differs. */
function holdsFirstName({ fullName = '' }: PatientDetails, { first_name }: Patient): boolean {
	const [first] = nameWords(first_name ?? '');
	return first !== undefined && nameWords(fullName).includes(first);
}

/** Why a patient who does not match may still be this person. A twin differs in the first name. */
function doubtAbout(comparison: Comparison, { identity, details }: Listed): string | undefined {
	const { patient, agrees, differs } = comparison;
	const shares = (...some: Detail[]): boolean => some.every((each) => agrees.includes(each));
	const sharesContact = shares('email') || hasSameMobile(details, patient);
	const another = (detail: string): string =>
		`A registered patient has these details, but another ${detail}.`;
	if (differs.includes('nhsNumber')) {
		const isOtherwiseSame =
			shares('dateOfBirth') || (shares('email') && !differs.includes('dateOfBirth'));
		return hasName(comparison) && isOtherwiseSame ? another('NHS number') : undefined;
	}
	if (!hasName(comparison)) {
		const sharesFirstName = shares('firstName') || holdsFirstName(identity, patient);
		if (sharesFirstName && shares('dateOfBirth') && sharesContact) return another('last name');
		const isAlike = shares('dateOfBirth') && isNameWithin(identity, patient);
		return isAlike ? another('form of the name') : undefined;
	}
	const swapped = identity.dateOfBirth?.replace(/-(\d\d)-(\d\d)$/, '-$2-$1');
	if (differs.includes('dateOfBirth') && (sharesContact || swapped === patient.date_of_birth))
		return another('date of birth');
	if (differs.length > 0) return undefined;
	return 'A registered patient has this name, and no detail that shows whether it is the same person. Give the row and that record a date of birth.';
}

/** A mistyped detail or a marriage would otherwise give someone a second record. */
function checkNotNearlyRegistered(person: Sought, listedIds: Set<string | undefined>): void {
	const doubt = person.candidates
		.filter(({ patient }) => !listedIds.has(patient.id))
		.map((candidate) => doubtAbout(candidate, person))
		.find(Boolean);
	if (doubt) person.row.end('conflict', doubt);
}

function planUpdate(
	{ row, details }: Listed,
	patient: Patient,
	mayUpdate: boolean,
): PlannedWrite[] {
	const { changes, sentences } = differences(details, patient);
	row.ids.patient_id = patient.id;
	row.problems.push(...sentences);
	if (!mayUpdate || sentences.length === 0) {
		row.end('found');
		return [];
	}
	const request = { endpoint: API.patients.update, ids: { patient_id: patient.id }, body: changes };
	return [{ request, rows: [row], outcome: 'updated' }];
}

function planCreate(person: Listed): Array<PlannedWrite<Patient>> {
	const { row, identity, details } = person;
	const name = row.attempt('The name', () => splitName(identity));
	if (!name) return [];
	const write: PlannedWrite<Patient> = {
		request: { endpoint: API.patients.create, body: { ...name, ...details } },
		rows: [row],
		outcome: 'created',
		// How the API matches is unknown, so whoever it gives back is checked.
		finish({ status, body: patient }) {
			const comparison = comparePatient(patient, identity);
			if (status === 201 && comparison.differs.length === 0) row.ids.patient_id = patient.id;
			else if (isSamePerson(comparison)) planUpdate(person, patient, false);
			else {
				row.end(
					'conflict',
					'The practice software took this person for another patient, and did not add them. Add them there by hand.',
				);
			}
		},
	};
	return [write];
}

export async function planPatients(
	api: ApiClient,
	rows: PatientRow[],
	mayUpdate: boolean,
): Promise<PlannedWrite[]> {
	const people = await lookUp(api, peopleIn(rows));
	for (const person of people) person.patient = choosePatient(person);
	for (const rivals of groupRows(people, ({ patient }) => patient?.id)) {
		if (rivals.length > 1)
			endAsConflict(rivals, (other) => `The same registered patient matches ${other} too.`);
	}
	const listedIds = new Set(people.map(({ patient }) => patient?.id));
	return people.flatMap((person) => {
		if (person.row.isOpen && !person.patient) checkNotNearlyRegistered(person, listedIds);
		if (!person.row.isOpen) return [];
		return person.patient ? planUpdate(person, person.patient, mayUpdate) : planCreate(person);
	});
}
