import { InvalidValue } from '../values/invalidValue';
import { refusalOfStandIn } from '../values/standIns';
import type { RowCopy } from './corrections';
import { isCorrections } from './corrections';
import { judgeDates } from './dateColumns';
import type { Column, Layout, SheetChoices } from './layout';
import type { Cell, Row, Sheet } from './sheet';
import { columnLetter, textCell } from './sheet';
import type { Table } from './tables';
import { findTables } from './tables';

/** A row of a sheet, read into fields. */
export interface Entry<Values> {
	sheet: string;
	row: number;
	itemIndex?: number;
	/** What was typed, by heading. */
	cells: Record<string, string>;
	copy: RowCopy;
	ignoredColumns: string[];
	/** Without the fields that are blank or unreadable. */
	values: Partial<Values>;
	/** The fields that the sheet has a column for. */
	fields: Array<keyof Values>;
	/** The fields whose cells could not be read. */
	unreadable: Array<keyof Values>;
	/** Why the row is skipped, or everything that is wrong with its cells. */
	problems: string[];
	isSkipped: boolean;
}

/** What databases export for a blank. "Null" and "Na" are surnames. */
const EXPORTED_BLANK = /^(NULL|null|\(null\)|\\N|NaN|undefined)$/;
const TYPED_BLANK =
	/^(n\/[ak]|n\.a\.?|[-–—?.]+|none|nil|tbc|unknown|not (known|given|stated|specified|recorded|provided|applicable))$/i;

/** What an export from a web page leaves of an apostrophe or an accent. */
const WEB_CODE =
	/&(#\d+|#x[\da-f]+|amp|apos|quot|nbsp|[lg]t|[a-z](acute|grave|circ|uml|tilde|cedil));/i;

function isPlaceholder(text: string, { holds }: Column): boolean {
	if (EXPORTED_BLANK.test(text)) return true;
	return holds !== 'words' && (text === 'NA' || TYPED_BLANK.test(text));
}

function valueOf<Value>(
	{ text, kind }: Cell,
	column: Column<Value>,
	check?: (text: string) => void,
): Value | undefined {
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
	if (isPlaceholder(trimmed, column)) return undefined;
	check?.(trimmed);
	const value = column.parse(trimmed.normalize('NFC'));
	const refusal = refusalOfStandIn(value);
	if (refusal) throw refusal;
	return value;
}

/** Takes the place of a refused cell whose text would pass, such as a titre that became a time. */
const TO_RETYPE: Cell = { text: '#VALUE!', kind: 'error' };

function passesAsText({ text }: Cell, column: Column): boolean {
	const cell = textCell(text);
	try {
		if (cell) valueOf(cell, column);
		return true;
	} catch {
		return false;
	}
}

/** The refusal as a sentence about `subject`. Any other error is a bug, and stays one. */
export function problemOf(subject: string, error: unknown): string {
	if (error instanceof InvalidValue) return `${subject} ${error.message}. ${error.advice}`;
	throw error;
}

function entriesOf<Values>(
	table: Table<Values>,
	{ columns }: Layout<Values>,
): Array<Entry<Values>> {
	const { sheet, headings, rows } = table;
	const width = rows.reduce((most, { cells }) => Math.max(most, cells.length), headings.length);
	const shown = Array.from({ length: width }, (_, index) => ({
		index,
		name: headings[index]?.name ?? `(Column ${columnLetter(index)})`,
		field: headings[index]?.field,
	})).filter(
		({ index }) => table.headingRow?.cells[index] ?? rows.some(({ cells }) => cells[index]),
	);
	// Elsewhere a cell beyond the headings is only a column that has none.
	const mayBeShifted = sheet.isText || isCorrections(sheet);
	const copiedHeadings = Array.from(
		{ length: mayBeShifted ? headings.length : width },
		(_, index) => headings[index]?.text ?? '',
	);
	const ignoredColumns = shown.filter(({ field }) => !field).map(({ name }) => name.trim());
	const readers = shown.flatMap(({ index, name, field }) => {
		if (!field) return [];
		const column = columns[field];
		const check = column.holds === 'dates' ? judgeDates(table, index) : undefined;
		return {
			index,
			field,
			subject: `"${name.trim()}"`,
			read: (cell: Cell) => valueOf(cell, column, check),
		};
	});

	const fields = readers.map(({ field }) => field);

	function readInto(entry: Entry<Values>, { cells }: Row): void {
		if (mayBeShifted && cells.length > headings.length) {
			entry.problems.push(
				'The row has more cells than there are headings, so its values may be in the wrong columns. Put each value under its heading, or give the last column a heading. In a CSV, a value that holds a comma needs quotation marks around it.',
			);
		}
		for (const { index, field, subject, read } of readers) {
			const cell = cells[index];
			if (!cell) continue;
			try {
				const value = read(cell);
				if (value !== undefined) entry.values[field] = value;
			} catch (error) {
				entry.unreadable.push(field);
				entry.problems.push(problemOf(subject, error));
				if (passesAsText(cell, columns[field])) {
					entry.copy.cells = entry.copy.cells.with(index, TO_RETYPE);
				}
			}
		}
	}

	return rows.map((row) => {
		const entry: Entry<Values> = {
			sheet: sheet.name,
			row: row.number,
			itemIndex: row.itemIndex,
			cells: Object.fromEntries(
				shown.map(({ index, name }) => [name, row.cells[index]?.text ?? '']),
			),
			copy: { headings: copiedHeadings, cells: row.cells },
			ignoredColumns,
			values: {},
			fields,
			unreadable: [],
			problems: row.whySkipped ? [row.whySkipped] : [],
			isSkipped: Boolean(row.whySkipped),
		};
		if (!entry.isSkipped) readInto(entry, row);
		return entry;
	});
}

/** One entry for each row that is not a title, a heading or empty. A refusal completes "The file …". */
export function readEntries<Values>(
	sheets: Sheet[],
	layout: Layout<Values>,
	choices: SheetChoices = {},
): Array<Entry<Values>> {
	return findTables(sheets, layout, choices).flatMap((table) => entriesOf(table, layout));
}
