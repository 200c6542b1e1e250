import { createRequire } from 'node:module';

import { DAY } from '../../../sandbox/clinic/time';
import { N8N_PROGRAM } from '../../../sandbox/n8n/release';
import { isN8n2 } from './n8n';

/** SheetJS, borrowed from the n8n under test. */
const xlsx = createRequire(N8N_PROGRAM)(isN8n2 ? '@e965/xlsx' : 'xlsx');

const SERIAL_OF_1970 = 25_569;

/** What Excel makes of text that is typed into a cell. */
function typedCell(text: string) {
	if (text === '') return null;
	if (/^[1-9]\d*$|^0$/.test(text)) return Number(text);
	if (text === 'TRUE' || text === 'FALSE') return text === 'TRUE';
	const day = text.replace(/^(\d\d)\/(\d\d)\/(\d{4})$/, '$3-$2-$1');
	if (!/^\d{4}-\d\d-\d\d$/.test(day)) return text;
	return { t: 'n', v: Date.parse(day) / DAY + SERIAL_OF_1970, z: 'dd/mm/yyyy' };
}

/** An xlsx of a CSV's rows, with its dates, numbers and booleans as cells of those types. */
export function csvAsWorkbook(csv: string): Buffer {
	const [source] = Object.values(xlsx.read(csv, { type: 'string', raw: true }).Sheets);
	const rows: string[][] = xlsx.utils.sheet_to_json(source, { header: 1, defval: '' });
	const sheet = xlsx.utils.aoa_to_sheet(rows.map((row) => row.map(typedCell)));
	return xlsx.write(
		{ SheetNames: ['Patients'], Sheets: { Patients: sheet } },
		{ type: 'buffer', compression: true },
	);
}

/** The first sheet's rows by heading, and every formula in it. */
export function readWorkbook(bytes: Buffer) {
	const [sheet] = Object.values<Record<string, { f?: string }>>(xlsx.read(bytes).Sheets);
	return {
		rows: xlsx.utils.sheet_to_json(sheet) as Array<Record<string, unknown>>,
		formulas: Object.values(sheet).flatMap((cell) => cell.f ?? []),
	};
}
