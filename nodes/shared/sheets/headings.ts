import { InvalidValue } from '../values/invalidValue';
import type { Column, Layout, SheetChoices } from './layout';
import type { Row } from './sheet';
import { columnLetter } from './sheet';

export interface Heading<Values> {
	/** As written, and with its column's letter where it is blank or repeated. */
	name: string;
	/** As it was matched. */
	text: string;
	field?: keyof Values;
	/** The user chose its field, or chose to ignore it. */
	isNamed?: boolean;
}

const MAX_HEADING_LENGTH = 200;
const HINT =
	/\((dd?\W?mm?m?\W?yy(yy)?|yyyy\W?mm\W?dd|hh\W?mm|y(es)?\/no?|m\/f|optional|required)\)/g;
const OWNERS = ['', 'patient', 'patients', 'pt', 'client', 'clients'];
/** A title above a run of columns that makes them someone else's. */
const SOMEONE_ELSE =
	/^(next of kin|nok|emergency contact|parent|guardian|carer|partner|spouse|gp|referrer|insurer)\b.{0,20}$/i;

function gist(heading: string): string {
	return heading
		.slice(0, MAX_HEADING_LENGTH)
		.normalize('NFKD')
		.toLowerCase()
		.replace(HINT, '')
		.replace(/#|\b(number|num|nr)\b|(?<=[a-z_])number$/g, 'no')
		.replace(/[^\p{L}\d]/gu, '');
}

/** A date, a long number or an email. */
export function looksLikeValue(text: string): boolean {
	return /\d{3}|\d\W\d|@/.test(text);
}

function textsOf(row: Row, above?: Row): string[] {
	let owner = '';
	return Array.from(row.cells, (cell, index) => {
		const title = above?.cells[index]?.text.trim();
		if (title) owner = SOMEONE_ELSE.test(title) ? `${title} ` : '';
		return cell ? owner + cell.text : '';
	});
}

/** Matches headings to a layout's fields, by whole names only: a near miss is ignored. */
export class HeadingMatcher<Values> {
	private readonly known = new Map<string, keyof Values>();
	private readonly named: Map<string, keyof Values | undefined>;

	constructor(
		private readonly layout: Layout<Values>,
		{ namedColumns = [] }: SheetChoices,
	) {
		for (const [field, { label, headings, isPersonal }] of Object.entries<Column>(layout.columns)) {
			for (const heading of [label, ...headings]) {
				for (const owner of isPersonal ? OWNERS : [''])
					this.known.set(owner + gist(heading), field as keyof Values);
			}
		}
		this.named = new Map(
			namedColumns.map(({ heading, field }) => [gist(heading), field as keyof Values | undefined]),
		);
	}

	/**
	 * The row read as headings, whether or not it is a heading row. Any row has a "Column M", so
	 * without `byPlace` a column that the user named in that way does not count.
	 */
	match(row: Row, above?: Row, byPlace: boolean = true): Array<Heading<Values>> {
		const texts = textsOf(row, above);
		const headings = texts.map((text, index): Heading<Values> => {
			const place = `Column ${columnLetter(index)}`;
			const name = text && texts.indexOf(text) === index ? text : `${text} (${place})`.trim();
			const key = gist(text);
			const naming = [byPlace && !looksLikeValue(text) ? gist(place) : '', key].find(
				(each) => text && each && this.named.has(each),
			);
			if (naming) return { name, text, field: this.named.get(naming), isNamed: true };
			return { name, text, field: this.known.get(key) };
		});
		const chosen = new Set(headings.filter(({ isNamed }) => isNamed).map(({ field }) => field));
		return headings.map((each) =>
			each.isNamed || !chosen.has(each.field) ? each : { name: each.name, text: each.text },
		);
	}

	/** The needs that these headings leave unmet, in words. */
	missingFrom(headings: Array<Heading<Values>>): string[] {
		const has = (wanted: keyof Values): boolean => headings.some(({ field }) => field === wanted);
		return this.layout.needs
			.filter((ways) => !ways.some((fields) => fields.every(has)))
			.map((ways) =>
				ways
					.map((fields) => fields.map((field) => this.labelOf(field)).join(' and '))
					.join(', or '),
			);
	}

	/** Two columns for one field may be two people's, so neither is picked. */
	checkNoRepeats(headings: Array<Heading<Values>>, place: string): void {
		const fields = new Set(headings.flatMap(({ field }) => field ?? []));
		const repeats = [...fields].flatMap((repeated) => {
			const names = headings
				.filter(({ field }) => field === repeated)
				.map(({ name }) => `"${name.trim()}"`);
			return names.length > 1 ? `${this.labelOf(repeated)}: ${names.join(' and ')}` : [];
		});
		if (repeats.length === 0) return;
		throw new InvalidValue(
			`has repeated headings in ${place}. There is more than one column for ${repeats.join('; for ')}`,
			'Rename or delete the extra columns, or choose between them under Columns.',
		);
	}

	private labelOf(field: keyof Values): string {
		return this.layout.columns[field].label;
	}
}
