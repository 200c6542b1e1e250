import { londonToday, readDay } from './dates';
import { InvalidValue } from './invalidValue';

/** A two-digit year is read only where one century gives an age up to this. */
const LIKELY_AGE = 110;
/** Earlier days are placeholders, such as 01/01/1900. */
export const POSSIBLE_AGE = 120;

/** Negative for a day in the future. */
function ageOf(day: string): number {
	const today = londonToday();
	const years = Number(today.slice(0, 4)) - Number(day.slice(0, 4));
	return today.slice(5) < day.slice(5) ? years - 1 : years;
}

function isLikely(day: string): boolean {
	const age = ageOf(day);
	return age >= 0 && age <= LIKELY_AGE;
}

/** A date whose two-digit year is taken to be that of a living person's birth. */
export function parseUncheckedDateOfBirth(value: unknown): string {
	return readDay(value, isLikely);
}

/** A day on which a living person can have been born. */
export function parseDateOfBirth(value: unknown): string {
	const day = parseUncheckedDateOfBirth(value);
	const age = ageOf(day);
	if (age < 0) throw new InvalidValue('is in the future', 'Check the year.');
	if (age <= POSSIBLE_AGE) return day;
	throw new InvalidValue(
		`is more than ${POSSIBLE_AGE} years ago, so it seems to be a placeholder`,
		'Give the real date of birth.',
	);
}
