import { findChoice, parseKnownChoice } from '../shared/values/choices';
import { tidy } from '../shared/values/text';

export const weekdays = [
	{ name: 'Monday', value: '1' },
	{ name: 'Tuesday', value: '2' },
	{ name: 'Wednesday', value: '3' },
	{ name: 'Thursday', value: '4' },
	{ name: 'Friday', value: '5' },
	{ name: 'Saturday', value: '6' },
	{ name: 'Sunday', value: '7' },
];

export function parseWeekday(value: unknown): number {
	const abbreviations = weekdays.map(({ name, value }) => ({ name: name.slice(0, 3), value }));
	return Number(findChoice(tidy(value), abbreviations) ?? parseKnownChoice(value, weekdays));
}
