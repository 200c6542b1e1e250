import type { IDataObject } from 'n8n-workflow';

import { withoutTitles } from '../values/names';
import type { PatientDetails } from '../verdicts/patientDetails';
import { withDayAndMonthSwapped } from '../verdicts/slips';

const MAX_NAME_SPLITS = 3;

/**
 * The search by the best detail, if there is one. A name is no such detail: the API matches it
 * exactly, so "Zoe" would miss Zoë, and finding one Zoe would not show that she is the only one.
 */
export function firstSearches({
	dateOfBirth,
	email,
	phoneNumber = [],
}: PatientDetails): IDataObject[] {
	if (dateOfBirth) return [{ date_of_birth: dateOfBirth }];
	return email ? [{ email }] : [phoneNumber].flat().map((phone_number) => ({ phone_number }));
}

/** For a namesake at the same address whose name is stored in a spelling that cannot be guessed. */
export function contactSearches({ email, phoneNumber }: PatientDetails): IDataObject[] {
	return [...firstSearches({ email }), ...firstSearches({ phoneNumber })];
}

/** One name at a time, so that the other may be half typed or lack its accents. */
export function nameSearches(fullName: string): IDataObject[] {
	const [family = '', given] = fullName.split(', ');
	if (family && given) return [{ last_name: family }, { first_name: given }];
	const words = family.split(' ');
	// Where the first name ends is unknown, and the last name may have been typed first.
	return words.slice(1, MAX_NAME_SPLITS + 1).flatMap((_, index) => {
		const head = words.slice(0, index + 1).join(' ');
		const queries = [{ last_name: words.slice(index + 1).join(' ') }, { first_name: head }];
		return index === 0 ? [...queries, { last_name: head }] : queries;
	});
}

/** A phone's keyboard curls an apostrophe, and many records leave accents out. */
function inEachSpelling(query: IDataObject): IDataObject[] {
	return Object.entries(query).flatMap(([filter, value]) => {
		const name = value as string;
		const plain = name
			.normalize('NFD')
			.replace(/[\u0300-\u036f]/g, '')
			.normalize('NFC');
		const spellings = [name, plain].flatMap((each) =>
			["'", '’'].map((mark) => each.replace(/['‘’]/g, mark)),
		);
		return [...new Set([name, ...spellings])].map((spelling) => ({ [filter]: spelling }));
	});
}

/** For the namesakes whom the first search misses: with another date of birth, say, or with none. */
export function furtherSearches(details: PatientDetails): IDataObject[] {
	const { fullName, firstName, lastName, dateOfBirth = '' } = details;
	const byParts =
		firstName && lastName
			? [{ last_name: lastName }, { first_name: withoutTitles(firstName) }]
			: [];
	const byName = (fullName ? nameSearches(withoutTitles(fullName)) : byParts).flatMap(
		inEachSpelling,
	);
	const swapped = withDayAndMonthSwapped(dateOfBirth);
	const canSwap = swapped !== dateOfBirth && Number(dateOfBirth.slice(-2)) <= 12;
	return canSwap && (fullName || lastName) ? [...byName, { date_of_birth: swapped }] : byName;
}
