import { isMoment, momentToText } from '../values/moments';
import { checkLimit } from './limits';
import type { Cell, Sheet } from './sheet';
import { textCell } from './sheet';

/** Where n8n's Google Sheets and Excel nodes give a row's number. */
const ROW_NUMBER = 'row_number';

function cellOf(value: unknown): Cell | undefined {
	if (value === undefined || value === null) return undefined;
	if (typeof value === 'string') return textCell(value);
	if (isMoment(value)) return { text: momentToText(value) };
	const isSingle = typeof value === 'boolean' || Number.isFinite(value);
	return { text: JSON.stringify(value), kind: isSingle ? undefined : 'error' };
}

/** Items as a sheet whose headings are their keys, and whose rows are in the items' order. */
export function sheetOfItems(
	items: Array<{ json: Record<string, unknown>; index: number }>,
): Sheet {
	checkLimit('rows', items.length);
	const keys = new Set(items.flatMap(({ json }) => Object.keys(json)));
	keys.delete(ROW_NUMBER);
	checkLimit('columns', keys.size);
	const columns = [...keys];
	// Extract From File tells a repeated heading from the first by adding "_1".
	const headings = columns.map((key) =>
		key.endsWith('_1') && keys.has(key.slice(0, -2)) ? key.slice(0, -2) : key,
	);
	const rows = items.map(({ json, index }) => ({
		number: typeof json[ROW_NUMBER] === 'number' ? json[ROW_NUMBER] : index + 2,
		cells: columns.map((key) => cellOf(json[key])),
		itemIndex: index,
	}));
	return { name: 'Input', rows: [{ number: 1, cells: headings.map(textCell) }, ...rows] };
}
