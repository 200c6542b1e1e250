import type { CellObject, Range, WorkBook, WorkSheet } from '@e965/xlsx';

import { InvalidValue } from '../values/invalidValue';
import { unpack } from './archive';
import { readCell } from './cells';
import { checkLimit, damaged, passwordProtected } from './limits';
import type { Row, Sheet } from './sheet';
import { sheetJs } from './sheetLibrary';
import type { Hiding } from './sizeCheck';
import { SizeCheck } from './sizeCheck';
import type { TextDecoding } from './textFiles';
import { decode, withSeparator } from './textFiles';

/** How many of a line's cells are headings that the import knows. */
type HeadingCount = (cells: string[]) => number;

const ZIP_SIGNATURE = '504b0304';
const XLS_SIGNATURE = 'd0cf11e0';

function areaOf({ s: first, e: last }: Range): number {
	return (last.r - first.r + 1) * (last.c - first.c + 1);
}

/** Visits only what is there, however large the sheet says that it is. */
function rowsOf(sheet: WorkSheet, countsFrom1904: boolean): Row[] {
	const data: CellObject[][] = sheet['!data'] ?? [];
	return Object.entries(data).flatMap(([index, stored]) => {
		const cells: Row['cells'] = [];
		for (const column of Object.keys(stored).map(Number)) {
			const cell = stored[column] && readCell(stored[column], countsFrom1904);
			if (!cell) continue;
			checkLimit('columns', column + 1);
			cells[column] = cell;
		}
		const isHidden = sheet['!rows']?.[Number(index)]?.hidden;
		return cells.length > 0 ? { number: Number(index) + 1, cells, isHidden } : [];
	});
}

/** A cell that is merged down several rows, such as a family's address, belongs to each. */
function fillMerges(rowAt: Map<number, Row>, merges: Range[], lastRow: number): void {
	let filled = 0;
	for (const { s: first, e: last } of merges) {
		const cell = rowAt.get(first.r + 1)?.cells[first.c];
		for (let number = first.r + 2; cell && number <= Math.min(last.r + 1, lastRow); number++) {
			checkLimit('cells', ++filled);
			const row = rowAt.get(number);
			if (row) row.cells[first.c] = cell;
		}
	}
}

function hide(rows: Row[], { hiddenRows }: Hiding): void {
	let run = 0;
	for (const row of rows) {
		while ((hiddenRows[run]?.[1] ?? Infinity) < row.number) run++;
		row.isHidden = (hiddenRows[run]?.[0] ?? Infinity) <= row.number;
	}
}

function sheetsOf(book: WorkBook, hidings: Hiding[], isText: boolean): Sheet[] {
	const countsFrom1904 = Boolean(book.Workbook?.WBProps?.date1904);
	let rowCount = 0;
	return book.SheetNames.map((name, index) => {
		const sheet = book.Sheets[name];
		// SheetJS leaves out a sheet that it could not read.
		if (!sheet) throw damaged();
		const rows = rowsOf(sheet, countsFrom1904);
		checkLimit('rows', (rowCount += rows.length));
		const rowAt = new Map(rows.map((row) => [row.number, row]));
		fillMerges(rowAt, sheet['!merges'] ?? [], rows.at(-1)?.number ?? 0);
		const hiding = hidings[index];
		if (hiding) hide(rows, hiding);
		const isHidden = hiding?.isHidden ?? Boolean(book.Workbook?.Sheets?.[index]?.Hidden);
		return { name, rows, isHidden, isText, countsFrom1904 };
	});
}

async function parse(
	bytes: Buffer,
	decoding: TextDecoding,
	countHeadings: HeadingCount,
): Promise<Sheet[]> {
	const { read, utils } = sheetJs();
	const signature = bytes.toString('hex', 0, 4);
	const sizeCheck = new SizeCheck((range) => areaOf(utils.decode_range(range)));
	let text: string | undefined;
	if (signature === ZIP_SIGNATURE) {
		for await (const xml of unpack(bytes)) sizeCheck.addXml(xml);
	} else if (signature !== XLS_SIGNATURE) {
		text = await decode(bytes, decoding);
		sizeCheck.addText(text);
		text = withSeparator(text, countHeadings);
	}
	const book = read(text ?? bytes, {
		type: text === undefined ? 'buffer' : 'string',
		// Text stays as typed, where SheetJS would read 03/04/1985 month first.
		raw: true,
		dense: true,
		// Gives number formats and hidden rows.
		cellStyles: true,
		cellHTML: false,
	});
	return sheetsOf(book, sizeCheck.hidings, text !== undefined);
}

function asRefusal(error: unknown): InvalidValue {
	if (error instanceof InvalidValue) return error;
	// The library's own words may quote the file.
	return /password|encrypt/i.test(String(error)) ? passwordProtected() : damaged();
}

/** The sheets of a CSV, TSV, xlsx, xls or ods. A refusal completes "The file …". */
export async function readSheets(
	bytes: Buffer,
	decoding: TextDecoding,
	countHeadings: HeadingCount,
): Promise<Sheet[]> {
	checkLimit('bytes', bytes.length);
	return await parse(bytes, decoding, countHeadings).catch((error: unknown) =>
		Promise.reject(asRefusal(error)),
	);
}
