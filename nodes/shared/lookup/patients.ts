import { DateTime } from 'luxon';
import type { IDataObject, INodeListSearchItems } from 'n8n-workflow';

import type { ListRequest } from '../api/pages';
import { API } from '../model/api';
import { contactNumber, nameOf } from '../model/people';
import type { Patient, Person } from '../model/records/people';
import { parseUncheckedDateOfBirth } from '../values/birthDates';
import { isId } from '../values/ids';
import { nameKey, withoutTitles } from '../values/names';
import { storedE164 } from '../values/phones';
import type { Judgement } from '../verdicts/patient';
import { judgePatient } from '../verdicts/patient';
import type { PatientDetails } from '../verdicts/patientDetails';
import { firstSearches, furtherSearches, nameSearches } from './patientSearches';
import type { Search } from './picker';
import { entry, picker } from './picker';

/** No name, with a date or a number beside it, has more. */
const MAX_WORDS = 12;

/** What a typed text says of a patient. Its name may be half typed. */
interface Typed {
	name: string;
	id?: string;
	detail?: PatientDetails;
}

function dateIn(text: string): string | undefined {
	try {
		// Digits alone are a phone number half typed, not a spreadsheet's serial.
		return /^\d+$/.test(text) ? undefined : parseUncheckedDateOfBirth(text);
	} catch {
		return undefined;
	}
}

function readDetail(text: string): Omit<Typed, 'name'> | undefined {
	if (isId(text)) return { id: text.toLowerCase() };
	if (/^\S+@\S+\.\S{2,}$/.test(text)) return { detail: { email: text } };
	const dateOfBirth = dateIn(text);
	if (dateOfBirth) return { detail: { dateOfBirth } };
	const phoneNumber = storedE164(text);
	return phoneNumber ? { detail: { phoneNumber } } : undefined;
}

/** The API matches exactly, one field at a time, so the text has to say which field it is. */
function readTyped(text: string): Typed {
	const isName = (part: string): boolean => !/[\d@]/.test(part);
	if (isName(text)) return { name: withoutTitles(text) };
	const words = text.split(' ', MAX_WORDS);
	for (const at of words.keys()) {
		const [head, tail] = [words.slice(0, at).join(' '), words.slice(at).join(' ')];
		const [name, rest] = isName(head) ? [head, tail] : [tail, head];
		const known = isName(name) && readDetail(rest.replace(/,$/, ''));
		if (known) return { ...known, name: withoutTitles(name.replace(/,$/, '')) };
	}
	return { name: '' };
}

function queriesFor({ name, id, detail }: Typed): IDataObject[] {
	if (id) return [{ 'ids[]': id }];
	if (detail) return [...firstSearches(detail), ...furtherSearches({ ...detail, fullName: name })];
	const [family = '', given] = name.split(', ');
	if (!/\p{L}/u.test(family)) return [];
	return [...(given ? [] : [{ last_name: family }, { first_name: family }]), ...nameSearches(name)];
}

/** Whether each typed word starts one of the patient's names. */
function startsNames({ first_name, last_name }: Patient, typed: string): boolean {
	const wordsOf = (name: string): string[] => name.split(/[\s,-]+/).map(nameKey);
	const own = [first_name ?? '', last_name ?? ''].flatMap((name) => [
		nameKey(name),
		...wordsOf(name),
	]);
	return wordsOf(typed).every((word) => own.some((name) => name.startsWith(word)));
}

function verdictOn(patient: Patient, { name, detail }: Typed): Judgement['verdict'] {
	return judgePatient({ ...detail, fullName: name || undefined }, patient).verdict;
}

/** Whether the text means this patient, or may yet be completed to. */
export function isNamedBy(patient: Patient, text: string): boolean {
	const typed = readTyped(text);
	const { name, detail } = typed;
	if (!name || verdictOn(patient, typed) === 'same') return true;
	return (
		startsNames(patient, name) && (!detail || verdictOn(patient, { name: '', detail }) === 'same')
	);
}

/** The lists that hold the patients whom the text names, among others. */
export function patientSearches({ text }: Search): Array<ListRequest<Patient>> {
	const queries = text === '' ? [{}] : queriesFor(readTyped(text));
	return queries.map((query) => ({ endpoint: API.patients.list, query }));
}

/** The fewest queries that cover these patients. */
export function idQueries(ids: string[]): IDataObject[] {
	const { maxIds } = API.patients.list;
	return Array.from({ length: Math.ceil(ids.length / maxIds) }, (_, index) => ({
		'ids[]': ids.slice(index * maxIds, (index + 1) * maxIds),
	}));
}

export function personEntry(person: Person): INodeListSearchItems {
	const birth = DateTime.fromISO(person.date_of_birth ?? '', { locale: 'en-US' });
	return entry(
		person,
		nameOf(person),
		birth.isValid && birth.toFormat('d LLL yyyy'),
		person.postcode,
		person.email ?? contactNumber(person),
	);
}

export const patients = picker('searchPatients', {
	searchesOnServer: true,
	lists: patientSearches,
	entries(patient, { text }) {
		const { name, value } = personEntry(patient);
		if (verdictOn(patient, readTyped(text)) === 'doubtful')
			return [{ name: `Similar: ${name}`, value }];
		return isNamedBy(patient, text) ? [{ name, value }] : [];
	},
});
