import { InvalidValue } from '../values/invalidValue';
import { isCorrections } from './corrections';
import type { Heading, HeadingMatcher } from './headings';
import { looksLikeValue } from './headings';
import type { Column } from './layout';
import { placeColumns, UnclearColumns } from './placement';
import type { Row, Sheet } from './sheet';
import { filledCells } from './sheet';

/** The rows of a sheet that stand under one heading row, or under none. */
export interface Table<Values> {
	sheet: Sheet;
	headingRow?: Row;
	headings: Array<Heading<Values>>;
	rows: Array<Row & { whySkipped?: string }>;
	/** Why none of its rows can be read, though they were meant to be. */
	problem?: string;
	/** The nearest cell that stands alone above its headings. */
	title?: string;
}

/** How far down a sheet its first heading row is looked for. */
const MAX_ROWS_ABOVE = 50;
const TOTAL = /^((grand |sub-? ?)?totals?|count|end of report)\b/i;

export function placeOf(sheet: Sheet, row: Row): string {
	return sheet.isText ? `row ${row.number}` : `row ${row.number} of the sheet "${sheet.name}"`;
}

/** Elsewhere a cell beyond the headings is only a column that has none. */
export function mayBeShifted(sheet: Sheet): boolean {
	return Boolean(sheet.isText) || isCorrections(sheet);
}

function isTotal(row: Row): boolean {
	const [first, ...others] = filledCells(row).map(({ text }) => text.trim());
	return TOTAL.test(first ?? '') && others.every((text) => /^[\d.,]{1,7}$/.test(text));
}

/** Every record has a date or a number, which spares most rows a closer look. */
function mayBeHeadings(row: Row): boolean {
	return !row.cells.some((cell) => cell && looksLikeValue(cell.text));
}

function isRepeatOf(one: Row, other: Row): boolean {
	return one.cells.every((cell, index) => cell?.text === other.cells[index]?.text);
}

function checkQuotesClose(sheet: Sheet): void {
	const row = sheet.rows.find(({ cells }) =>
		cells.some((cell) => cell && /^".*[\r\n]/.test(cell.text)),
	);
	if (!row) return;
	throw new InvalidValue(
		`has a quotation mark in ${placeOf(sheet, row)} that is not closed, and hides the rows after it`,
		'Close or delete the quotation mark.',
	);
}

/** A sheet may hold several tables, and may repeat its headings on each printed page. */
function split<Values>(sheet: Sheet, matcher: HeadingMatcher<Values>): Array<Table<Values>> {
	let table: Table<Values> = { sheet, headings: [], rows: [] };
	const tables = [table];
	sheet.rows.forEach((row, index) => {
		if (table.headingRow && isRepeatOf(table.headingRow, row)) return;
		const isFirst = tables.length === 1;
		if (isFirst ? index < MAX_ROWS_ABOVE : mayBeHeadings(row)) {
			const above = sheet.rows[index - 1];
			const headings = matcher.match(
				row,
				above?.number === row.number - 1 ? above : undefined,
				isFirst,
			);
			if (matcher.mayBeWhole(headings)) {
				const [title, more] = above ? filledCells(above) : [];
				table = {
					sheet,
					headings,
					headingRow: row,
					rows: [],
					title: more ? undefined : title?.text,
				};
				tables.push(table);
				return;
			}
		}
		// A cell alone above the headings is a title.
		if (!isFirst || filledCells(row).length > 1) table.rows.push(row);
	});
	return tables;
}

function whySkipped<Values>(
	table: Table<Values>,
	row: Row,
	isChosen: boolean,
	leftOutAs?: string,
): string | undefined {
	if (!isChosen) return table.sheet.isHidden ? 'The sheet is hidden.' : 'Another sheet was chosen.';
	if (row.isHidden) return 'The row is hidden, or filtered out.';
	if (table.problem) return undefined;
	if (!table.headingRow) return 'The row is not under headings that say what its cells are.';
	if (leftOutAs) return `The row is under "${leftOutAs}", so it is left out.`;
	if (isTotal(row)) return 'The row is a total.';
	const hasValue = table.headings.some(({ field }, index) => field && row.cells[index]);
	return hasValue ? undefined : 'The row is empty in every column that is read.';
}

function lacking(missing: string[]): InvalidValue {
	return new UnclearColumns(
		`has no column for ${missing.join('; nor for ')}`,
		'Put a row of headings above the data, and name the columns in these words.',
	);
}

function noHeadings<Values>(sheets: Sheet[], matcher: HeadingMatcher<Values>): InvalidValue {
	const [missing] = sheets
		.flatMap(({ rows }) => rows.slice(0, MAX_ROWS_ABOVE))
		.map((row) => matcher.missingFrom(matcher.match(row)))
		.sort((one, other) => one.length - other.length);
	return missing
		? lacking(missing)
		: new InvalidValue('has no rows to read', 'Check that it is the right file.');
}

async function settleColumns<Values>(
	table: Table<Values>,
	matcher: HeadingMatcher<Values>,
): Promise<void> {
	const { sheet, headings, headingRow } = table;
	if (!headingRow) return;
	// A row with a stray separator has its cells under the wrong headings.
	const isShifted = ({ cells }: Row): boolean =>
		mayBeShifted(sheet) && cells.length > headings.length;
	const rows = table.rows.filter((row) => !row.isHidden && !isTotal(row) && !isShifted(row));
	const { layout, choices } = matcher;
	table.headings = await placeColumns(
		{ headings, rows },
		placeOf(sheet, headingRow),
		layout,
		choices,
	);
}

function asProblem({ name }: Sheet, { message, advice }: InvalidValue): string {
	return `The sheet "${name}" ${message}. ${advice} If it is not to be imported, delete or hide it.`;
}

export async function findTables<Values>(
	sheets: Sheet[],
	matcher: HeadingMatcher<Values>,
): Promise<Array<Table<Values>>> {
	const { choices } = matcher;
	const wanted = choices.sheetName?.trim().toLowerCase();
	const goesByName = wanted && !sheets.every(isCorrections);
	const chosen = sheets.filter(({ name, isHidden, isText }) =>
		goesByName && !isText ? name.trim().toLowerCase() === wanted : !isHidden,
	);
	if (wanted && chosen.length === 0) {
		const names = sheets.map(({ name }) => `"${name}"`).join(', ');
		throw new InvalidValue('has no sheet of the name given', `Its sheets are ${names}.`);
	}
	for (const sheet of chosen) if (sheet.isText) checkQuotesClose(sheet);

	const tables = sheets.flatMap((sheet) => split(sheet, matcher));
	const read = tables.filter(({ sheet, headingRow }) => headingRow && chosen.includes(sheet));
	if (read.length === 0) throw noHeadings(chosen, matcher);
	if (read.every(({ rows }) => rows.length === 0)) {
		throw new InvalidValue('has no rows under its headings', 'Check that it is the right file.');
	}
	for (const table of read) await settleColumns(table, matcher);
	const [missing = []] = read
		.map(({ headings }) => matcher.missingFrom(headings))
		.sort((one, other) => one.length - other.length);
	if (missing.length > 0) throw lacking(missing);
	for (const table of tables.filter(({ sheet }) => chosen.includes(sheet))) {
		const { sheet, headings, headingRow } = table;
		const lacks = matcher.missingFrom(headings);
		if (headingRow && lacks.length > 0) table.problem = asProblem(sheet, lacking(lacks));
		else if (!read.some((other) => other.sheet === sheet))
			table.problem = asProblem(sheet, noHeadings([sheet], matcher));
	}
	const columns = Object.values<Column>(matcher.layout.columns);
	return tables.map((table) => {
		// A sheet that the user has named is wanted, whatever it is called.
		const names = [wanted ? '' : table.sheet.name.trim(), table.title?.trim() ?? ''];
		const leftOutAs = names.find((name) => columns.some(({ titles }) => titles?.test(name)));
		const isChosen = chosen.includes(table.sheet);
		return {
			...table,
			rows: table.rows.map((row) => ({
				...row,
				whySkipped: whySkipped(table, row, isChosen, leftOutAs),
			})),
		};
	});
}
