import type { CellObject } from '@e965/xlsx';

import type { Cell } from './sheet';
import { textCell } from './sheet';
import { sheetJs } from './sheetLibrary';

const SECONDS_PER_DAY = 86_400;
/** A day in 1904 has this serial in the usual date system, and 0 in that of old Macs. */
const SERIAL_OF_1904 = 1462;
const SERIAL_OF_1970 = 25_569;
/** The last day that a spreadsheet can show, 31 December 9999. */
const LAST_SERIAL = 2_958_465;

/** Day first, whatever format the cell is shown in. A serial below 1 is a time alone. */
function dateText(serial: number, countsFrom1904: boolean): string {
	const days = serial + (countsFrom1904 ? SERIAL_OF_1904 : 0) - SERIAL_OF_1970;
	const iso = new Date(Math.round(days * SECONDS_PER_DAY) * 1000).toISOString();
	const time = iso.slice(11, 19).replace(/:00$/, '');
	if (serial >= 0 && serial < 1) return time;
	const day = iso.slice(0, 10).split('-').reverse().join('/');
	return time === '00:00' ? day : `${day} ${time}`;
}

function numberCell(number: number, { z: format, w: shown }: CellObject, from1904: boolean): Cell {
	if (format && Math.abs(number) <= LAST_SERIAL && sheetJs().isDateFormat(format)) {
		return { text: dateText(number, from1904), kind: 'date' };
	}
	// Spreadsheets keep 15 digits, and what follows is the noise of binary fractions.
	const exact = (value: number): string => String(Number(value.toPrecision(15)));
	if (shown?.endsWith('%')) return { text: `${exact(number * 100)}%` };
	// A format may add zeros that mean something, as in 00123 or 9.30, but must not round.
	return {
		text: shown && /^[\d.]+$/.test(shown) && Number(shown) === number ? shown : exact(number),
	};
}

export function readCell(cell: CellObject, countsFrom1904: boolean): Cell | undefined {
	const { t: type, v: value, w: shown, f: formula } = cell;
	if (type === 'e') return { text: shown ?? '#VALUE!', kind: 'error' };
	// A formula that no spreadsheet program has worked out has no result to read.
	if (type === 'z' || value === undefined) {
		return formula ? { text: '#N/A', kind: 'error' } : undefined;
	}
	if (typeof value === 'number') return numberCell(value, cell, countsFrom1904);
	return textCell(typeof value === 'boolean' ? String(value).toUpperCase() : String(value));
}
