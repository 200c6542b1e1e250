import { checkLimit, LIMITS, passwordProtected } from './limits';

/** What SheetJS does not tell about a sheet of an ods. */
export interface Hiding {
	isHidden: boolean;
	/** The first and last numbers of each run of hidden rows. */
	hiddenRows: Array<[first: number, last: number]>;
}

const XLSX_COLUMNS = 16_384;

/** Stops counting once there are more than `most`. */
function count(text: string, pattern: RegExp, most: number): number {
	let found = 0;
	while (found <= most && pattern.test(text)) found++;
	return found;
}

function attribute(tag: string, name: string): string | undefined {
	return new RegExp(`[ :]${name}=["']([^"']*)`).exec(tag)?.[1];
}

/** Counts what a file would become in memory, so that it is refused before SheetJS builds it. */
export class SizeCheck {
	/** For each sheet of an ods, in order. */
	readonly hidings: Hiding[] = [];
	private rows = 0;
	private cells = 0;

	constructor(private readonly areaOf: (range: string) => number) {}

	addText(text: string): void {
		// A cell may hold several lines, so the exact count of rows comes after reading.
		const lines = count(text, /[^\s,;|"][^\r\n]*/g, 3 * LIMITS.rows.most);
		this.add(lines / 3, count(text, /[^,;\t|\r\n]+/g, LIMITS.cells.most));
		// Some programs export XML and call it xls. SheetJS fills each merged cell and column of it.
		for (const [tag] of text.matchAll(/<(?:\w+:)?(?:Cell|Column) [^<>]*>/gi)) {
			const sides = ['MergeAcross', 'MergeDown', 'Span'].map(
				(name) => Number(attribute(tag, name) ?? 0) + 1,
			);
			this.add(0, Math.abs(sides.reduce((area, side) => area * side)));
		}
		this.addOds(text);
	}

	addXml(xml: string): void {
		if (xml.includes('<manifest:encryption-data')) throw passwordProtected();
		this.add(
			count(xml, /<\/(\w+:)?c>\s*<\/(\w+:)?row>/g, LIMITS.rows.most),
			count(xml, /<(\w+:)?c[ >]/g, LIMITS.cells.most),
		);
		// SheetJS makes an object for every cell that a link covers, and every column that has a style.
		for (const [tag] of xml.matchAll(/<(?:\w+:)?(?:hyperlink|col) [^<>]*>/g)) {
			const columns = Number(attribute(tag, 'max') ?? 0) - Number(attribute(tag, 'min') ?? 0);
			if (columns > XLSX_COLUMNS) checkLimit('columns', columns);
			this.add(0, Math.max(0, columns, this.areaOf(attribute(tag, 'ref') ?? 'A1')));
		}
		this.addOds(xml);
	}

	/** An ods writes a run of equal rows or cells once, with how often it repeats. */
	private addOds(xml: string): void {
		const hiddenStyles = new Set<string | undefined>();
		let style: string | undefined;
		let lastRow = 0;
		let height = 1;
		const tags =
			/<(?:style:(style|table-properties)|table:(table|table-row|table-cell))(?=[\s>])[^<>]*>/g;
		for (const [tag, styling, element] of xml.matchAll(tags)) {
			if (styling === 'style') style = attribute(tag, 'name');
			else if (styling && attribute(tag, 'display') === 'false') hiddenStyles.add(style);
			else if (element === 'table') {
				const isHidden = hiddenStyles.has(attribute(tag, 'style-name'));
				this.hidings.push({ isHidden, hiddenRows: [] });
				lastRow = 0;
			} else if (element === 'table-row') {
				height = Number(attribute(tag, 'number-rows-repeated') ?? 1);
				const isHidden = (attribute(tag, 'visibility') ?? 'visible') !== 'visible';
				if (isHidden) this.hidings.at(-1)?.hiddenRows.push([lastRow + 1, lastRow + height]);
				lastRow += height;
			} else if (element && (!tag.endsWith('/>') || tag.includes('value-type'))) {
				checkLimit('rows', height);
				this.add(0, height * Number(attribute(tag, 'number-columns-repeated') ?? 1));
			}
		}
	}

	private add(rows: number, cells: number): void {
		checkLimit('rows', (this.rows += rows));
		checkLimit('cells', (this.cells += cells));
	}
}
