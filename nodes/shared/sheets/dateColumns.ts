import { InvalidValue } from '../values/invalidValue';
import { isMonthFirst } from '../values/writtenDates';
import type { Row } from './sheet';
import type { Table } from './tables';
import { placeOf } from './tables';

interface DateCell {
	row: Row;
	text: string;
	/** The spreadsheet holds it as a date, not as text. */
	isDate: boolean;
}

const SERIAL = /^\d{5}(\.\d+)?$/;
/** 30485 is the serial of a day in 1983, and also 03/04/85 once its zero is dropped. */
const SERIAL_OR_DIGITS = /^[1-9](0[1-9]|1[0-2])\d\d(\.0+)?$/;

/** The day of a date written in figures with its day first, unless it reads the same either way. */
function dayOfMonth(text: string): number | undefined {
	const [, day, month] = /^(\d\d?)[-/](\d\d?)[-/]\d\d/.exec(text) ?? [];
	return day && Number(day) !== Number(month) ? Number(day) : undefined;
}

/**
 * A spreadsheet that expects the month first turns 03/04/1985 into 4 March, and leaves 25/12/1970
 * as text. So its date cells are exactly those that could be read either way.
 */
function firstSwapped(dates: DateCell[]): DateCell | undefined {
	const figures = dates.filter(({ text }) => dayOfMonth(text));
	const isSwapped =
		figures.some(({ isDate }) => !isDate) &&
		figures.every(({ text, isDate }) => isDate === (dayOfMonth(text) ?? 0) <= 12);
	return isSwapped ? figures.find(({ isDate }) => isDate) : undefined;
}

/**
 * Judges a column of dates as a whole, since one cell often shows how all were written. Gives a
 * check for each of its cells.
 */
export function judgeDates<Values>(
	{ sheet, headings, rows }: Table<Values>,
	column: number,
): (text: string) => void {
	const dates = rows
		.filter(({ whySkipped }) => !whySkipped)
		.map((row) => ({
			row,
			text: row.cells[column]?.text.trim() ?? '',
			isDate: row.cells[column]?.kind === 'date',
		}));
	const where = ({ row }: DateCell): string =>
		`under "${headings[column]?.name.trim()}" in ${placeOf(sheet, row)}`;
	const monthFirst = dates.find(({ text }) => isMonthFirst(text));
	if (monthFirst) {
		throw new InvalidValue(
			`has a date with its month first ${where(monthFirst)}, so its other dates may be month first too`,
			'Write every date with its day first, like 25/12/1970.',
		);
	}
	const swapped = firstSwapped(dates);
	if (swapped) {
		throw new InvalidValue(
			`has dates whose day and month a spreadsheet may have swapped, such as that ${where(swapped)}`,
			'Upload the CSV that it was made from, or check the dates and enter them all in one way.',
		);
	}
	const areSerials =
		dates.some(({ text }) => SERIAL.test(text) && !SERIAL_OR_DIGITS.test(text)) &&
		!dates.some(({ text }) => /^\d{6}$/.test(text));
	return (text) => {
		if (sheet.countsFrom1904 ? !SERIAL.test(text) : areSerials || !SERIAL_OR_DIGITS.test(text))
			return;
		throw new InvalidValue(
			'is a number that could stand for more than one day',
			'Write it as a date, like 03/04/1985.',
		);
	};
}
