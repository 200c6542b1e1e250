import { InvalidValue } from '../values/invalidValue';
import type { Style } from './cellValues';
import { passesAsText, TO_RETYPE, valueOf } from './cellValues';
import type { RowCopy } from './corrections';
import { isOwnColumn } from './corrections';

import { provesMonthFirst, serialCheck, withMonthNamed } from './dateColumns';
import type { HeadingMatcher } from './headings';
import type { Column, Columns } from './layout';
import { numberStyleOf } from './numberColumns';

import type { Row, Sheet } from './sheet';
import { columnLetter } from './sheet';
import type { Table } from './tables';
import { findTables, mayBeShifted } from './tables';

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
	/** The cell that gave a state such as "canceled", as in `"Status" says "Cancelled"`. */
	quotes: Partial<Record<keyof Values, string>>;
	/** The fields that the sheet has a column for. */
	fields: Array<keyof Values>;
	/** The fields whose cells could not be read. */
	unreadable: Array<keyof Values>;
	/** Why the row is skipped, or everything that is wrong with its cells. */
	problems: string[];
	isSkipped: boolean;
}

type StyleOf<Values> = (table: Table<Values>, index: number, column: Column) => Style;

/** The refusal as a sentence about `subject`. Any other error is a bug, and stays one. */
export function problemOf(subject: string, error: unknown): string {
	if (error instanceof InvalidValue) return `${subject} ${error.message}. ${error.advice}`;
	throw error;
}

function entriesOf<Values>(
	table: Table<Values>,
	columns: Columns<Values>,
	styleOf: StyleOf<Values>,
): Array<Entry<Values>> {
	const { sheet, headings, rows } = table;
	const headingCount = table.headingRow?.cells.length ?? 0;
	const width = rows.reduce((most, { cells }) => Math.max(most, cells.length), headings.length);
	const shown = Array.from({ length: width }, (_, index) => ({
		index,
		name: headings[index]?.name ?? `(Column ${columnLetter(index)})`,
		field: headings[index]?.field,
	})).filter(
		({ index }) => table.headingRow?.cells[index] ?? rows.some(({ cells }) => cells[index]),
	);

	const copiedHeadings = Array.from(
		{ length: mayBeShifted(sheet) && table.headingRow ? headingCount : width },
		// The rows to correct may be too few for a column to be known by its cells again.
		(_, index) => {
			const { field, isGuessed, text = '' } = headings[index] ?? {};
			return field && isGuessed ? columns[field].label : text;
		},
	);
	const ignoredColumns = shown
		.filter(({ field, name }) => !field && !isOwnColumn(sheet, name))
		.map(({ name }) => name.trim());
	const readers = shown
		.flatMap(({ index, name, field }) => {
			if (!field) return [];
			const column = columns[field] as Column;
			const { words: heading = [], isGuessed } = headings[index] ?? {};
			return {
				index,
				field,
				column,
				heading,
				isGuessed,
				subject: `"${name.trim()}"`,
				...styleOf(table, index, column),
			};
		})
		.sort(
			(one, other) => Number(one.column.isReadLast ?? 0) - Number(other.column.isReadLast ?? 0),
		);

	const fields = readers.map(({ field }) => field);

	function readInto(entry: Entry<Values>, { cells }: Row): void {
		if (mayBeShifted(sheet) && cells.length > headingCount) {
			entry.problems.push(
				'The row has more cells than there are headings, so its values may be in the wrong columns. Put each value under its heading, or give the last column a heading. In a CSV, a value that holds a comma needs quotation marks around it.',
			);
		}
		const values = entry.values as Record<keyof Values, unknown>;
		let whyLeftOut: string | undefined;
		for (const { index, field, column, heading, isGuessed, subject, rewrite, check } of readers) {
			const typed = cells[index];
			if (!typed) continue;
			const surroundings = { heading, isGuessed, row: values };
			const cell = rewrite?.(typed) ?? typed;
			// The rows to correct may be too few to prove again how the file writes its values.
			if (cell.text !== typed.text) entry.copy.cells = entry.copy.cells.with(index, cell);
			try {
				check?.(typed.text.trim());
				const [earlier, value] = [values[field], valueOf(cell, column, surroundings)];
				if (value === undefined) continue;
				values[field] = earlier === undefined ? value : column.join?.(earlier, value);
				if (column.sign && value) entry.quotes[field] ??= `${subject} says "${typed.text.trim()}"`;
				if (column.skipsRow && value)
					whyLeftOut ??= `${entry.quotes[field]}, so the row is left out.`;
			} catch (error) {
				entry.unreadable.push(field);
				entry.problems.push(problemOf(subject, error));
				if (passesAsText(cell, column, surroundings))
					entry.copy.cells = entry.copy.cells.with(index, TO_RETYPE);
			}
		}
		if (whyLeftOut) Object.assign(entry, { isSkipped: true, problems: [whyLeftOut] });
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
			quotes: {},
			fields,
			unreadable: [],
			problems: row.whySkipped ? [row.whySkipped] : [],
			isSkipped: Boolean(row.whySkipped),
		};
		if (entry.isSkipped) return entry;
		if (table.problem)
			Object.assign(entry, { problems: [table.problem], unreadable: Object.keys(columns) });
		else readInto(entry, row);
		return entry;
	});
}

function stylesOf<Values>(tables: Array<Table<Values>>, columns: Columns<Values>): StyleOf<Values> {
	const isMonthFirst = provesMonthFirst(tables, (field) => columns[field].holds === 'dates');
	const figures = tables.flatMap(({ headings, rows }) =>
		headings.flatMap(({ field }, index) =>
			field && columns[field].hasFigures
				? rows.flatMap(({ cells, whySkipped }) => (whySkipped ? [] : (cells[index]?.text ?? [])))
				: [],
		),
	);
	const numbers = numberStyleOf(figures);
	return (table, index, { holds, hasFigures }) => {
		if (holds !== 'dates') return hasFigures ? numbers : {};
		return { check: serialCheck(table, index), rewrite: isMonthFirst ? withMonthNamed : undefined };
	};
}

/** One entry for each row that is not a title, a heading or empty. A refusal completes "The file …". */
export async function readEntries<Values>(
	sheets: Sheet[],
	matcher: HeadingMatcher<Values>,
): Promise<Array<Entry<Values>>> {
	const { columns } = matcher.layout;
	const tables = await findTables(sheets, matcher);
	const styleOf = stylesOf(tables, columns);
	return tables.flatMap((table) => entriesOf(table, columns, styleOf));
}
