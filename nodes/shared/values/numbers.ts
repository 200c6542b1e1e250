import { Refusal } from './refusal';
import { tidy } from './text';

export type Precision = '<' | '=' | '>';

const PLAIN = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
/** Commas are thousands only where a decimal point or a second comma proves it. */
const GROUPED = /^[+-]?[1-9]\d{0,2}((,\d{3})+\.\d+|(,\d{3}){2,})$/;

export function parseNumber(value: unknown): number {
	const text = tidy(value);
	const number = Number(text.replaceAll(',', ''));
	if ((PLAIN.test(text) || GROUPED.test(text)) && Number.isFinite(number)) return number;
	if (/^[+-]?[\d.]+,[\d.,]+$/.test(text)) {
		throw new Refusal(
			'has a comma that could mark decimals or thousands',
			'Write it with a decimal point and no comma, like 5.4 or 1250.',
		);
	}
	throw new Refusal('is not a number', 'Write digits only, with no unit, like 5.4.');
}

export function wholeNumberBetween(min: number, max = Infinity): (value: unknown) => number {
	const range = max === Infinity ? `of ${min} or more` : `from ${min} to ${max}`;
	return (value) => {
		const number = parseNumber(value);
		if (Number.isSafeInteger(number) && number >= min && number <= max) return number;
		const cause = Number.isInteger(number) ? 'is out of range' : 'is not a whole number';
		throw new Refusal(cause, `Give a whole number ${range}.`);
	};
}

/** A laboratory value, which may be a bound such as `<0.5`. */
export function parseResultValue(value: unknown): { value: number; precision?: Precision } {
	const text = tidy(value);
	if (/^([<>] ?\/?=|= ?[<>]|[≤≥])/.test(text)) {
		throw new Refusal(
			'is an inclusive bound, which the API cannot store as a number',
			'Use < or >, or put the result into Observation Text.',
		);
	}
	if (!/\d/.test(text)) {
		throw new Refusal('is not a number', 'Put a result in words into Observation Text.');
	}
	const precision = (['<', '=', '>'] as const).find((sign) => text.startsWith(sign));
	return precision
		? { value: parseNumber(text.slice(1)), precision }
		: { value: parseNumber(text) };
}

/** Every currency that the API supports has two decimals. */
export function majorUnits(minorUnits: unknown): number | null {
	return typeof minorUnits === 'number' ? minorUnits / 100 : null;
}
