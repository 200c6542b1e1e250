import { InvalidValue } from '../values/invalidValue';
import { refusalOfStandIn } from '../values/standIns';
import type { Column, Surroundings } from './layout';
import { isPlaceholder } from './placeholders';
import type { Cell } from './sheet';
import { textCell } from './sheet';

/** How the cells of one column are read, once the whole file has shown how it writes them. */
export interface Style {
	/** The cell as a file with no such proof would have to hold it. */
	rewrite?: (cell: Cell) => Cell;
	/** Refuses a cell, as it was typed, that the file leaves in doubt. */
	check?: (text: string) => void;
}

/** What an export from a web page leaves of an apostrophe or an accent. */
const WEB_CODE =
	/&(#\d+|#x[\da-f]+|amp|apos|quot|nbsp|[lg]t|[a-z](acute|grave|circ|uml|tilde|cedil));/i;

/** No-break spaces, and full-width letters and digits. Not all of NFKC, which makes 10⁹ into 109. */
const LOOK_ALIKES = /[\u00a0\u202f\uff01-\uff5e]/g;

export function valueOf(
	{ text, kind }: Cell,
	column: Column,
	surroundings: Surroundings<object>,
): unknown {
	if (kind === 'error') {
		throw new InvalidValue(
			'holds an error or a formula, not a value',
			'Type the value into the cell, or empty it.',
		);
	}
	if (kind === 'date' && column.holds !== 'dates') {
		throw new InvalidValue(
			'was turned into a date or a time by the spreadsheet',
			'Format the column as text and enter the value again.',
		);
	}
	if (WEB_CODE.test(text)) {
		throw new InvalidValue(
			'has a code such as &#39; in place of a letter or a sign',
			'Type the value again.',
		);
	}
	const trimmed = text.trim();
	if (isPlaceholder(trimmed, column.holds)) return undefined;
	const value = column.parse(
		trimmed.normalize('NFC').replace(LOOK_ALIKES, (each) => each.normalize('NFKC')),
		surroundings,
	);
	const refusal = refusalOfStandIn(value);
	if (refusal) throw refusal;
	return value;
}

/** Takes the place of a refused cell whose text would pass, such as a titre that became a time. */
export const TO_RETYPE: Cell = { text: '#VALUE!', kind: 'error' };

export function passesAsText(
	{ text }: Cell,
	column: Column,
	surroundings: Surroundings<object>,
): boolean {
	const cell = textCell(text);
	try {
		if (cell) valueOf(cell, column, surroundings);
		return true;
	} catch {
		return false;
	}
}
