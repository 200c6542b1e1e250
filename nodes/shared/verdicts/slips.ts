import type * as Library from './editDistance.bundle';

/** Comparing takes the square of the length, and no name needs more to be told from another. */
const MAX_LENGTH = 64;

let library: typeof Library | undefined;

/** At most one character is wrong, missing or extra, or two neighbours have changed places. */
export function isWithinOneSlip(one: string, other: string): boolean {
	if (Math.abs(one.length - other.length) > 1) return false;
	// One slip cannot reach both ends, and this rules most pairs out at no cost.
	if (one.length > 2 && one[0] !== other[0] && one.at(-1) !== other.at(-1)) return false;
	library ??= require('./editDistance.bundle') as typeof Library;
	return library.editDistance(one.slice(0, MAX_LENGTH), other.slice(0, MAX_LENGTH)).steps <= 1;
}

/** The text, and the text without each character in turn. Two texts within one slip share a key. */
export function slipKeys(text: string): string[] {
	const start = text.slice(0, MAX_LENGTH);
	return [start, ...start.split('').map((_, at) => start.slice(0, at) + start.slice(at + 1))];
}

export function withDayAndMonthSwapped(date: string): string {
	return date.replace(/-(\d\d)-(\d\d)$/, '-$2-$1');
}
