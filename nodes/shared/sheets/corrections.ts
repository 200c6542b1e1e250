import type { CellObject } from '@e965/xlsx';

import type { Cell, Sheet } from './sheet';
import { sheetJs } from './sheetLibrary';

/** A row as it must be written for a second upload to read it as the first did. */
export interface RowCopy {
	/** By column, since the user may have named a column by its place. */
	headings: string[];
	/** Any that go beyond the headings are too many. */
	cells: Array<Cell | undefined>;
	/** By heading, what the second upload must know of the rows that are not copied. */
	context?: Record<string, string>;
}

export interface Correction {
	copy: RowCopy;
	row: number;
	problems: string[];
}

const SHEET_NAME = 'Rows to correct';

/** The most that a cell of an xlsx can hold. */
const MAX_CELL_LENGTH = 32_767;

export function isCorrections({ name }: Sheet): boolean {
	return name.startsWith(SHEET_NAME);
}

/** Whether the import itself added the column to the rows to correct. */
export function isOwnColumn(sheet: Sheet, heading: string): boolean {
	return isCorrections(sheet) && /^(Problem$|Original )/.test(heading);
}

/** The format keeps a spreadsheet from turning a corrected value into a date or a number. */
function asText(text: string): CellObject {
	return { t: 's', v: text.slice(0, MAX_CELL_LENGTH), z: '@' };
}

function linesOf({ copy, row, problems }: Correction): [headings: string[], line: string[]] {
	// Rows that are corrected a second time have these columns already.
	const own = { 'Original row': String(row), Problem: problems.join(' '), ...copy.context };
	const headings = [
		...copy.headings,
		...Object.keys(own).filter((each) => !copy.headings.includes(each)),
	];
	const texts = Array.from(copy.cells, (cell) => cell?.text ?? '');
	const line = copy.headings.map((_, index) => texts[index] ?? '');
	for (const [heading, text] of Object.entries(own)) line[headings.indexOf(heading)] = text;
	return [headings, [...line, ...texts.slice(copy.headings.length)]];
}

/**
 * An xlsx of rows to correct and upload again, with a sheet for each set of headings. Every cell is
 * text, so that nothing which people typed can run as a formula.
 */
export function correctionsWorkbook(corrections: Correction[]): Buffer {
	const { utils, write } = sheetJs();
	const tables = new Map<string, CellObject[][]>();
	for (const [headings, line] of corrections.map(linesOf)) {
		const key = JSON.stringify(headings);
		const table = tables.get(key) ?? [headings.map(asText)];
		table.push(line.map(asText));
		tables.set(key, table);
	}
	const book = utils.book_new();
	[...tables.values()].forEach((table, index) => {
		const name = index === 0 ? SHEET_NAME : `${SHEET_NAME} ${index + 1}`;
		utils.book_append_sheet(book, utils.aoa_to_sheet(table, { dense: true }), name);
	});
	return write(book, { type: 'buffer', bookType: 'xlsx', compression: true }) as Buffer;
}
