import { isBlank } from '../values/text';

export interface Cell {
	/** What the cell holds, as someone would type it. A date cell reads 03/04/1985. */
	text: string;
	/** `date` where the spreadsheet itself holds a date or a time, and `error` for such as #N/A. */
	kind?: 'date' | 'error';
}

export interface Row {
	/** As the spreadsheet shows it, from 1. */
	number: number;
	/** By column, with gaps where cells are empty. */
	cells: Array<Cell | undefined>;
	isHidden?: boolean;
	/** The input item that it was, where it did not come from a file. */
	itemIndex?: number;
}

/** A sheet's rows that hold something, whatever kind of file it came from. */
export interface Sheet {
	name: string;
	rows: Row[];
	isHidden?: boolean;
	/** Its columns are told apart only by separators, so a stray one shifts the rest of a row. */
	isText?: boolean;
	/** It counts days from 1904, so a bare number does not say which day it is. */
	countsFrom1904?: boolean;
}

const ERROR_TEXT =
	/^(#(N\/A|NAME\?|(REF|VALUE|DIV\/0|NUM|NULL|SPILL|CALC|ERROR)!|#{2,})|Err:\d{3})$/;

export function textCell(written: string): Cell | undefined {
	// Fixed-width exports pad with these.
	const text = written.replaceAll('\0', '');
	if (isBlank(text)) return undefined;
	if (ERROR_TEXT.test(text.trim())) return { text, kind: 'error' };
	// Exports write ="0123" to keep a spreadsheet from dropping the zero.
	return { text: text.replace(/^="([^"]*)"$/, '$1') };
}

export function filledCells({ cells }: Row): Cell[] {
	return cells.filter((cell) => cell !== undefined);
}

/** A for the first column, and AA for the 27th. */
export function columnLetter(index: number): string {
	const letter = String.fromCharCode(65 + (index % 26));
	return index < 26 ? letter : columnLetter(Math.floor(index / 26) - 1) + letter;
}
