import { DateTime } from 'luxon';
import type { IDataObject, INodeListSearchItems } from 'n8n-workflow';

import { Failure } from '../../api/failure';
import { stringOf } from '../../api/json';
import { parseDate } from '../../values/dates';
import { isId } from '../../values/ids';
import { storedE164 } from '../../values/phones';
import { contactNumber, nameOf } from '../contact';
import type { Picker } from './search';
import { entry, picker } from './search';

const TITLE = /^(mr|mrs|ms|miss|mx|dr|prof)\.? /i;
const MAX_NAME_SPLITS = 3;

function dateIn(text: string): string | undefined {
	try {
		// Digits alone are a phone number half typed, not a spreadsheet's serial.
		return /^\d+$/.test(text) ? undefined : parseDate(text);
	} catch {
		return undefined;
	}
}

/** Where the first name ends is unknown, so each reading of the words is a query. */
function nameQueries(text: string): IDataObject[] {
	const [family, given] = text.split(/ ?, ?/);
	if (family && given) return [{ first_name: given, last_name: family }];
	const name = (family ?? text).replace(TITLE, '');
	const words = name.split(' ');
	const splits = words.slice(1, MAX_NAME_SPLITS + 1).map((_, index) => ({
		first_name: words.slice(0, index + 1).join(' '),
		last_name: words.slice(index + 1).join(' '),
	}));
	return [...splits, { last_name: name }, { first_name: name }];
}

/** The API matches exactly, one field at a time, so the text has to say which field it is. */
function patientQueries(text: string): IDataObject[] {
	if (text === '') return [{}];
	if (isId(text)) return [{ 'ids[]': text.toLowerCase() }];
	if (text.includes('@')) return [{ email: text }];
	if (!/\d/.test(text)) return /\p{L}/u.test(text.split(',')[0] ?? '') ? nameQueries(text) : [];
	const date = dateIn(text);
	if (date) return [{ date_of_birth: date }];
	const number = storedE164(text);
	if (number) return [{ phone_number: number }];
	throw new Failure(
		'That is not a whole phone number or date of birth',
		'Type all of it, like 07700 900123 or 03/04/1985.',
	);
}

export function personEntry(person: IDataObject): INodeListSearchItems {
	const birth = DateTime.fromISO(stringOf(person.date_of_birth) ?? '', { locale: 'en-US' });
	return entry(
		person,
		nameOf(person),
		birth.isValid && birth.toFormat('d LLL yyyy'),
		person.postcode,
		person.email ?? contactNumber(person),
	);
}

export const searchPatients: Picker = picker({
	searchesOnServer: true,
	lists: ({ text }) =>
		patientQueries(text).map((query) => ({ path: '/v1/patients', scope: 'patients.read', query })),
	entries: (patient) => [personEntry(patient)],
});
