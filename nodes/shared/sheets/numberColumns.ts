import { InvalidValue } from '../values/invalidValue';
import { isFigure } from '../values/labResults';
import type { Style } from './cellValues';
import { CELLS_FOR_PROOF } from './dateColumns';

const WITH_COMMA = /(?<![\d.,])(\d{1,3}(?:[.'\s]\d{3}){1,4}|\d{1,15}),(\d+)(?![\d.,])/g;
/** These could mark thousands as well as decimals. */
const OPEN_COMMA = /^[1-9]\d{0,2},\d{3}$/;
const OPEN_POINT = /(?<![\d.,])[1-9]\d{0,2}\.\d{3}(?![\d.,])/g;

function withPoints(text: string): string {
	return text.replace(
		WITH_COMMA,
		(_, whole: string, decimals: string) => `${whole.replace(/\D/g, '')}.${decimals}`,
	);
}

function provesComma(text: string): boolean {
	const numbers = text.match(WITH_COMMA) ?? [];
	return numbers.some((number) => !OPEN_COMMA.test(number)) && isFigure(withPoints(text));
}

function provesPoint(text: string): boolean {
	return /\.\d/.test(text.replace(WITH_COMMA, '').replace(OPEN_POINT, '')) && isFigure(text);
}

/** How the cells that may hold numbers are read, given all of them. */
export function numberStyleOf(texts: string[]): Style {
	if (texts.filter(provesComma).length < CELLS_FOR_PROOF || texts.some(provesPoint)) return {};
	return {
		rewrite(cell) {
			const text = withPoints(cell.text);
			return isFigure(text) ? { ...cell, text } : cell;
		},
		check(text) {
			if (text.search(OPEN_POINT) < 0 || !isFigure(withPoints(text))) return;
			throw new InvalidValue(
				'has a point that could mark decimals or thousands, in a file with decimal commas',
				'Write it like 1250 or 1.25.',
			);
		},
	};
}
