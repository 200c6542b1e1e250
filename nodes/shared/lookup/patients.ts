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
import type { Search } from './picker';
import { entry, picker } from './picker';

const MAX_NAME_SPLITS = 3;
/** No name, with a date or a number beside it, has more. */
const MAX_WORDS = 12;

/** What the API can be asked about a typed text, and the name that its answers must then have. */
interface Typed {
	queries: IDataObject[];
	name: string;
}

function dateIn(text: string): string | undefined {
	try {
		// Digits alone are a phone number half typed, not a spreadsheet's serial.
		return /^\d+$/.test(text) ? undefined : parseUncheckedDateOfBirth(text);
	} catch {
		return undefined;
	}
}

function detailQuery(text: string): IDataObject | undefined {
	if (isId(text)) return { 'ids[]': text.toLowerCase() };
	if (/^\S+@\S+\.\S{2,}$/.test(text)) return { email: text };
	const date_of_birth = dateIn(text);
	if (date_of_birth) return { date_of_birth };
	const phone_number = storedE164(text);
	return phone_number ? { phone_number } : undefined;
}

/** One name at a time, so that the other may be half typed or lack its accents. */
function nameQueries(name: string): IDataObject[] {
	const [family, given] = name.split(', ');
	if (!family) return [];
	if (given) return [{ last_name: family }, { first_name: given }];
	const words = family.split(' ');
	// Where the first name ends is unknown, and the last name may have been typed first.
	const splits = words.slice(1, MAX_NAME_SPLITS + 1).flatMap((_, index) => {
		const head = words.slice(0, index + 1).join(' ');
		const queries = [{ last_name: words.slice(index + 1).join(' ') }, { first_name: head }];
		return index === 0 ? [...queries, { last_name: head }] : queries;
	});
	return [{ last_name: family }, { first_name: family }, ...splits];
}

/** The API matches exactly, one field at a time, so the text has to say which field it is. */
function readTyped(text: string): Typed {
	if (text === '') return { queries: [{}], name: '' };
	const isName = (part: string): boolean => !/[\d@]/.test(part);
	if (isName(text)) {
		const name = withoutTitles(text);
		return { queries: /\p{L}/u.test(name) ? nameQueries(name) : [], name };
	}
	const words = text.split(' ', MAX_WORDS);
	for (const at of words.keys()) {
		const [head, tail] = [words.slice(0, at).join(' '), words.slice(at).join(' ')];
		const [name, detail] = isName(head) ? [head, tail] : [tail, head];
		const query = isName(name) && detailQuery(detail.replace(/,$/, ''));
		if (query) return { queries: [query], name: withoutTitles(name) };
	}
	return { queries: [], name: '' };
}

/** Whether each typed word starts one of the patient's names. */
export function answersTo({ first_name, last_name }: Patient, text: string): boolean {
	const wordsOf = (name: string): string[] => name.split(/[\s,-]+/).map(nameKey);
	const own = [first_name ?? '', last_name ?? ''].flatMap((name) => [
		nameKey(name),
		...wordsOf(name),
	]);
	return wordsOf(readTyped(text).name).every((word) => own.some((name) => name.startsWith(word)));
}

/** The lists that hold the patients whom the text names, among others. */
export function patientSearches({ text }: Search): Array<ListRequest<Patient>> {
	return readTyped(text).queries.map((query) => ({ endpoint: API.patients.list, query }));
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
	entries: (patient, { text }) => (answersTo(patient, text) ? [personEntry(patient)] : []),
});
