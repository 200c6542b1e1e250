import { nameOf } from '../model/people';
import type { Patient } from '../model/records/people';
import { writtenDay } from '../values/dates';
import { nameWords } from '../values/names';
import { nameForms } from './nameForms';
import type { Detail, Keys, PatientDetails } from './patientDetails';
import {
	CONTACTS,
	detailsGiven,
	givenKeys,
	heldKeys,
	holdsWholeName,
	isAmong,
	lastNameAlone,
	NAMES,
	NUMBERS,
} from './patientDetails';
import { isWithinOneSlip, withDayAndMonthSwapped } from './slips';

/** Each completes "A registered patient has …", and gives away no detail of theirs. */
export const DOUBTS = {
	takenNhsNumber: 'this NHS number, but another name or date of birth',
	takenPatientNumber: 'this patient number, but another name or date of birth',
	otherNhsNumber: 'these details, but another NHS number',
	otherPatientNumber: 'these details, but another patient number',
	otherLastName: 'these details, but another last name',
	otherBirth: 'this name and contact details, but another date of birth',
	similarBirth: 'this name, but another date of birth that is nearly the same',
	similarName: 'this date of birth, and another spelling or form of the name',
	similarNameAtHome: 'these contact details, and another spelling or form of the name',
	unproven: 'some of these details, and no detail that shows whether it is the same person',
} as const;

/** Starts a sentence about a likely patient, with what staff need to find the record. */
export function registeredPatient(patient: Patient): string {
	const born = writtenDay(patient.date_of_birth);
	const { patient_number: stored } = patient;
	const number = (typeof stored === 'string' || typeof stored === 'number') && stored;
	const details = [born && `born ${born}`, number && `patient number ${number}`]
		.filter(Boolean)
		.join(', ');
	return `The registered patient ${nameOf(patient) ?? patient.id}${details && ` (${details})`}`;
}

export type Doubt = keyof typeof DOUBTS;

/** How a patient's record compares with each detail that was given. */
interface Comparison {
	patient: Patient;
	agrees: Detail[];
	differs: Detail[];
	/** The record has no value for these. */
	lacks: Detail[];
}

export type Doubtful = Comparison & { verdict: 'doubtful'; doubt: Doubt };
export type Judgement = Doubtful | (Comparison & { verdict: 'same' | 'different' });

/** Namesakes at one address who were born this far apart are a parent and a child. */
const GENERATION_YEARS = 14;
const ADULT_YEARS = 18;

function overlap(one: readonly string[], other: readonly string[]): boolean {
	return one.some((key) => other.includes(key));
}

function compare(details: PatientDetails, patient: Patient): Comparison {
	const [given, held] = [givenKeys(details), heldKeys(patient)];
	const comparison: Comparison = { patient, agrees: [], differs: [], lacks: [] };
	// With a date of birth, "Mrs Quill" is a last name.
	const isLastName = (): boolean =>
		Boolean(details.dateOfBirth) &&
		overlap(given('fullName'), held('lastName')) &&
		given('words').length <= nameWords(patient.last_name ?? '').length;
	for (const detail of detailsGiven(details)) {
		if (overlap(given(detail), held(detail))) comparison.agrees.push(detail);
		else if (detail === 'fullName' && isLastName()) comparison.agrees.push('lastName');
		else comparison[held(detail).length > 0 ? 'differs' : 'lacks'].push(detail);
	}
	return comparison;
}

function hasOtherName({ differs, lacks }: Comparison): boolean {
	return overlap([...differs, ...lacks], NAMES);
}

function isContradicted(comparison: Comparison): boolean {
	return hasOtherName(comparison) || overlap(comparison.differs, ['dateOfBirth', ...NUMBERS]);
}

/** A child is reached at a parent's email, so a record with no date of birth may be the parent's. */
function mayBeChildOf({ dateOfBirth }: PatientDetails, { created_at }: Patient): boolean {
	const ageThen = parseInt(created_at ?? '') - parseInt(dateOfBirth ?? '');
	return dateOfBirth !== undefined && (Number.isNaN(ageThen) || ageThen <= ADULT_YEARS);
}

/** An email or a phone may have changed, and a record may lack a detail, if enough else agrees. */
function isSame(details: PatientDetails, comparison: Comparison): boolean {
	const { patient, agrees, differs, lacks } = comparison;
	if (isContradicted(comparison)) return false;
	if (differs.length + lacks.length === 0) return agrees.length > 0;
	if (!holdsWholeName(agrees)) return overlap(agrees, NUMBERS) && !lacks.includes('dateOfBirth');
	if (overlap(agrees, ['dateOfBirth', ...NUMBERS])) return true;
	return agrees.includes('email') && !mayBeChildOf(details, patient);
}

function areNamesAlike(given: Keys, held: Keys): boolean {
	const names = given('wholeName');
	if (names.some((name) => held('wholeName').some((own) => isWithinOneSlip(name, own))))
		return true;
	if (names.length === 0 || !overlap(given('words'), held('words'))) return false;
	const [one, other] = [nameForms(given('words')), nameForms(held('words'))];
	return overlap(one.full, other.short) || overlap(one.short, other.full);
}

/** For two who were born on one day, or share a contact and may have been. A twin differs in the first name. */
function doubtAboutName(
	details: PatientDetails,
	{ patient, agrees }: Comparison,
): Doubt | undefined {
	const given = givenKeys(details);
	const hasBirth = agrees.includes('dateOfBirth');
	const firstNames = details.fullName ? nameWords(patient.first_name ?? '') : [];
	const hasFirstName = details.fullName
		? firstNames.length > 0 && firstNames.every((word) => given('words').includes(word))
		: agrees.includes('firstName');
	if (hasBirth && hasFirstName && overlap(agrees, CONTACTS)) return 'otherLastName';
	const sexes = [details.sex, patient.sex];
	if (!hasFirstName && sexes.includes('female') && sexes.includes('male')) return undefined;
	if (!areNamesAlike(given, heldKeys(patient))) return undefined;
	return hasBirth ? 'similarName' : 'similarNameAtHome';
}

/** A last name and a date of birth say so little that only a slip in the one, or a swap in the other, counts. */
function doubtAboutLastName(
	details: PatientDetails,
	{ patient, agrees }: Comparison,
): Doubt | undefined {
	const [given, held] = [lastNameAlone(givenKeys(details)), heldKeys(patient)('lastName')];
	if (agrees.includes('dateOfBirth'))
		return given.some((name) => held.some((own) => isWithinOneSlip(name, own)))
			? 'similarName'
			: undefined;
	const isSwapped = withDayAndMonthSwapped(details.dateOfBirth ?? '') === patient.date_of_birth;
	return isSwapped && overlap(given, held) ? 'similarBirth' : undefined;
}

/** For two who have one name. */
function doubtAboutBirth(
	details: PatientDetails,
	{ patient, agrees }: Comparison,
): Doubt | undefined {
	const [given, held] = [details.dateOfBirth ?? '', patient.date_of_birth ?? ''];
	if (isWithinOneSlip(given, held) || withDayAndMonthSwapped(given) === held) return 'similarBirth';
	const yearsApart = Math.abs(parseInt(given) - parseInt(held));
	return overlap(agrees, CONTACTS) && yearsApart < GENERATION_YEARS ? 'otherBirth' : undefined;
}

function doubtAbout(details: PatientDetails, comparison: Comparison): Doubt | undefined {
	const { agrees, differs } = comparison;
	const hasName = holdsWholeName(agrees) && !hasOtherName(comparison);
	const hasBirth = agrees.includes('dateOfBirth');
	if (!isContradicted(comparison)) {
		// With no date of birth to compare, other contact details are all that tells namesakes apart.
		const livesElsewhere = differs.includes('email') && !agrees.includes('phoneNumber');
		const mayBe = hasName ? !livesElsewhere : hasBirth && overlap(agrees, NAMES);
		return mayBe || overlap(agrees, NUMBERS) ? 'unproven' : undefined;
	}
	const otherNumber = differs.find((detail) => isAmong(NUMBERS, detail));
	const numberDoubt = otherNumber === 'nhsNumber' ? 'otherNhsNumber' : 'otherPatientNumber';
	if (overlap(agrees, NUMBERS)) {
		if (otherNumber && !hasOtherName(comparison) && !differs.includes('dateOfBirth'))
			return numberDoubt;
		return agrees.includes('nhsNumber') ? 'takenNhsNumber' : 'takenPatientNumber';
	}
	if (otherNumber) {
		// Numbers of their own outweigh a mere likeness.
		const hasMore = hasBirth || (agrees.includes('email') && !differs.includes('dateOfBirth'));
		return hasName && hasMore ? numberDoubt : undefined;
	}
	if (hasName) return doubtAboutBirth(details, comparison);
	const mayShareBirth = hasBirth || (overlap(agrees, CONTACTS) && !differs.includes('dateOfBirth'));
	return (
		(mayShareBirth ? doubtAboutName(details, comparison) : undefined) ??
		doubtAboutLastName(details, comparison)
	);
}

/** Is this the patient whom the details describe? Likeness raises doubt, and never makes a match. */
export function judgePatient(details: PatientDetails, patient: Patient): Judgement {
	const comparison = compare(details, patient);
	if (isSame(details, comparison)) return { ...comparison, verdict: 'same' };
	const doubt = doubtAbout(details, comparison);
	return doubt
		? { ...comparison, verdict: 'doubtful', doubt }
		: { ...comparison, verdict: 'different' };
}
