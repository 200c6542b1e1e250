import { InvalidValue } from '../values/invalidValue';
import type { Heading } from './headings';
import { SURENESS } from './headings';
import type { Cell, Row } from './sheet';
import type { Table } from './tables';
import { placeOf } from './tables';

/** A date in figures, whose first two could be a day and a month in either order. */
interface DateCell {
	first: number;
	second: number;
	/** The spreadsheet holds it as a date, not as text. */
	isDate: boolean;
	where: () => string;
}

const FIGURES =
	/^((?:[a-z]{3,9}\.?,? )?)(\d\d?) ?[-/. ] ?(\d\d?) ?[-/. ] ?(?=\d{4}\b|\d\d(?:$|,? |T))/i;
const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');
/** One cell alone may be a slip. */
export const CELLS_FOR_PROOF = 2;

const SERIAL = /^\d{5}(\.\d+)?$/;
/** 30485 is the serial of a day in 1983, and also 03/04/85 once its zero is dropped. */
const SERIAL_OR_DIGITS = /^[1-9](0[1-9]|1[0-2])\d\d(\.0+)?$/;

function readRows<Values>({ rows }: Table<Values>): Row[] {
	return rows.filter(({ whySkipped }) => !whySkipped);
}

/** Without those that read the same either way, or in neither. */
function datesIn<Values>(table: Table<Values>, column: number): DateCell[] {
	return readRows(table).flatMap((row) => {
		const cell = row.cells[column];
		const [, , one, other] = FIGURES.exec(cell?.text.trim() ?? '') ?? [];
		const [first, second] = [Number(one), Number(other)];
		if (!first || !second || first === second) return [];
		if (Math.min(first, second) > 12 || Math.max(first, second) > 31) return [];
		const where = (): string =>
			`under "${table.headings[column]?.name.trim()}" in ${placeOf(table.sheet, row)}`;
		return { first, second, isDate: cell?.kind === 'date', where };
	});
}

/**
 * A spreadsheet that expects the month first turns 03/04/1985 into 4 March, and leaves 25/12/1970
 * as text. So its date cells are exactly those that could be read either way.
 */
function checkNotSwapped(column: DateCell[]): void {
	const isSwapped =
		column.some(({ isDate }) => !isDate) &&
		column.every(({ first, isDate }) => isDate === first <= 12);
	const swapped = isSwapped && column.find(({ isDate }) => isDate);
	if (!swapped) return;
	throw new InvalidValue(
		`has dates whose day and month a spreadsheet may have swapped, such as that ${swapped.where()}`,
		'Upload the CSV that it was made from, or check the dates and enter them all in one way.',
	);
}

/** Whether the file proves that it writes the month first. It refuses a file that only may. */
export function provesMonthFirst<Values>(
	tables: Array<Table<Values>>,
	holdsDates: (field: keyof Values) => boolean,
): boolean {
	const columnsWhere = (isWanted: (heading: Heading<Values>) => boolean): DateCell[][] =>
		tables.flatMap((table) =>
			table.headings.flatMap((heading, index) =>
				isWanted(heading) ? [datesIn(table, index)] : [],
			),
		);
	const read = columnsWhere(({ field }) => Boolean(field && holdsDates(field)));
	// A column that the user chose to ignore has no say.
	const isUnknown = ({ field, sureness }: Heading<Values>): boolean =>
		!field && sureness !== SURENESS.named;
	const isOpen = ({ first, second }: DateCell): boolean => first <= 12 && second <= 12;
	const dates = read.flat();
	const isMonthFirst = ({ second }: DateCell): boolean => second > 12;
	const proofs = dates.filter(isMonthFirst);
	// An ignored column proves nothing about typed dates, but casts doubt where they could be either.
	const mayBeEither = dates.some(({ isDate }) => !isDate) && dates.every(isOpen);
	const ignored = mayBeEither ? columnsWhere(isUnknown).flat() : [];
	const example = proofs[0] ?? ignored.find(isMonthFirst);
	if (!example) {
		read.forEach(checkNotSwapped);
		return false;
	}
	// A date cell beside month-first text was made by a spreadsheet that read it day first.
	const isContradicted = dates.some(({ first, isDate }) => isDate || first > 12);
	if (proofs.length >= CELLS_FOR_PROOF && !isContradicted) return true;
	throw new InvalidValue(
		`has a date with its month first ${example.where()}, so its other dates may be month first too`,
		'Write every date with its day first, like 25/12/1970.',
	);
}

/** A month-first date in a form that nobody can misread. */
export function withMonthNamed(cell: Cell): Cell {
	const text = cell.text
		.trim()
		.replace(FIGURES, (figures, weekday: string, month: string, day: string) => {
			const name = MONTHS[Number(month) - 1];
			return name ? `${weekday}${day} ${name} ` : figures;
		});
	return { ...cell, text };
}

/** A check for each cell of a column of dates, which refuses a number that may be no serial. */
export function serialCheck<Values>(table: Table<Values>, column: number): (text: string) => void {
	const texts = readRows(table).map(({ cells }) => cells[column]?.text.trim() ?? '');
	const areSerials =
		texts.some((text) => SERIAL.test(text) && !SERIAL_OR_DIGITS.test(text)) &&
		!texts.some((text) => /^\d{6}$/.test(text));
	return (text) => {
		if (
			table.sheet.countsFrom1904 ? !SERIAL.test(text) : areSerials || !SERIAL_OR_DIGITS.test(text)
		)
			return;
		throw new InvalidValue(
			'is a number that could stand for more than one day',
			'Write it as a date, like 03/04/1985.',
		);
	};
}
