import { InvalidValue } from './invalidValue';
import { tidy } from './text';

const PLAIN = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
/** Commas are thousands only where a decimal point or a second comma proves it. */
const GROUPED = /^[+-]?[1-9]\d{0,2}((,\d{3})+\.\d+|(,\d{3}){2,})$/;

export function parseNumber(value: unknown): number {
	const text = tidy(value);
	const number = Number(text.replaceAll(',', ''));
	if ((PLAIN.test(text) || GROUPED.test(text)) && Number.isFinite(number)) return number;
	if (/^[+-]?[\d.]+,[\d.,]+$/.test(text)) {
		throw new InvalidValue(
			'has a comma that could mark decimals or thousands',
			'Write it with a decimal point and no comma, like 5.4 or 1250.',
		);
	}
	throw new InvalidValue('is not a number', 'Write digits only, with no unit, like 5.4.');
}

export function numberBetween(min: number, max: number): (value: unknown) => number {
	return (value) => {
		const number = parseNumber(value);
		if (number >= min && number <= max) return number;
		throw new InvalidValue('is out of range', `Give a number from ${min} to ${max}.`);
	};
}

export function wholeNumberBetween(min: number, max = Infinity): (value: unknown) => number {
	const range = max === Infinity ? `of ${min} or more` : `from ${min} to ${max}`;
	return (value) => {
		const number = parseNumber(value);
		if (Number.isSafeInteger(number) && number >= min && number <= max) return number;
		const cause = Number.isInteger(number) ? 'is out of range' : 'is not a whole number';
		throw new InvalidValue(cause, `Give a whole number ${range}.`);
	};
}

/** Every currency that the API supports has two decimals. */
export function majorUnits(minorUnits: unknown): number | null {
	return typeof minorUnits === 'number' ? minorUnits / 100 : null;
}
