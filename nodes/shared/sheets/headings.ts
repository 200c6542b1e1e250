import { gist, holds, Vocabulary } from './headingWords';
import type { Column, Layout, SheetChoices } from './layout';
import type { Row } from './sheet';
import { columnLetter } from './sheet';

/** How surely a heading names its field. Of two for one field, the surer is read. */
export const SURENESS = { vague: 0, wordy: 1, exact: 2, prefixed: 3, named: 4 } as const;

export interface Heading<Values> {
	/** As written, and with its column's letter where it is blank or repeated. */
	name: string;
	/** As it was matched. */
	text: string;
	words: string[];
	field?: keyof Values;
	sureness?: number;
	/** The user chose to ignore it, or it is about someone else. */
	isHarmless?: boolean;
	/** It is about something else, such as a payment. */
	isAside?: boolean;
	/** Its field comes from its cells alone. */
	isGuessed?: boolean;
	/** A field that its words point to, though they do not name it. */
	mayBe?: keyof Values;
}

interface Phrase<Values> {
	field: keyof Values;
	words: string[];
	beside: Set<string>;
	isVague: boolean;
}

/** Words that exports add to any heading. */
const FILLERS = '1 current description display label local main primary text utc'.split(' ');

const OTHER_PEOPLE =
	'next of kin|nok|emergency contact|parent|guardian|carer|partner|spouse|referrer|insurer';
/** In a diary, "GP" alone may be the visit's clinician. */
const SOMEONE_ELSE = `${OTHER_PEOPLE}|gp`;
/** A title above a run of columns that makes them someone else's. */
const TITLE_OF_SOMEONE_ELSE = new RegExp(`^(${SOMEONE_ELSE})\\b.{0,20}$`, 'i');

function phrasesIn(...lines: string[]): string[] {
	return lines.flatMap((line) => line.split('|'));
}

/** A heading with one of these changes no row's meaning, whatever its cells hold. */
const HARMLESS = phrasesIn(
	OTHER_PEOPLE,
	'emergency|mother|father|relative|family history|guarantor|employer',
	// The last two are the import's own, in the rows to correct.
	'count|total|risk|cancellations|dnas|shows|problem|original',
);

/** A heading with one of these is about something else, unless it starts with a keyword. */
const ASIDES = phrasesIn(
	'employment|referral|referred|referring|usual|own|registered|named gp|ordering|requesting',
	'created|updated|modified|booked by|entered by|added by|previous|preferred|url|link|token',
	'payment|invoice|billing|debit|dd|mandate|deposit|card|account|insurance|policy|fee',
	'membership|subscription|plan|denplan|package|marketing|newsletter|portal|access|data',
	'reminder|recall|sms|email|consent|marital|smoking|smoker|occupation|activity|exercise|ethnic|ethnicity',
);

/** "Contact number" after one of these is theirs. */
const BEFORE_CONTACT = new RegExp(`^(${SOMEONE_ELSE}|relationship|contact name)\\b`, 'i');

/** A date, a long number or an email. */
export function looksLikeValue(text: string): boolean {
	return /\d{3}|\d\W\d|@/.test(text);
}

function textsOf(row: Row, above?: Row): string[] {
	let owner = '';
	return Array.from(row.cells, (cell, index) => {
		const title = above?.cells[index]?.text.trim();
		if (title) owner = TITLE_OF_SOMEONE_ELSE.test(title) ? `${title} ` : '';
		const before = row.cells[index - 1]?.text.trim() ?? '';
		const isTheirs = /^contact/i.test(cell?.text ?? '') && BEFORE_CONTACT.test(before);
		return cell ? (owner || (isTheirs ? `${before} ` : '')) + cell.text : '';
	});
}

export function unplaced<Values>({ name, text, words }: Heading<Values>): Heading<Values> {
	return { name, text, words };
}

/** Matches headings to a layout's fields by their words. One unknown word makes it no match. */
export class HeadingMatcher<Values> {
	private readonly vocabulary: Vocabulary;
	private readonly phrases: Array<Phrase<Values>> = [];
	private readonly keywords: Array<Pick<Phrase<Values>, 'field' | 'words'>> = [];
	private readonly harmless: string[][];
	private readonly asides: string[][];
	private readonly named: Map<string, keyof Values | undefined>;

	constructor(
		readonly layout: Layout<Values>,
		readonly choices: SheetChoices,
	) {
		const columns = Object.entries<Column>(layout.columns) as Array<[keyof Values, Column]>;
		const asides = [...ASIDES, ...(layout.asides ?? [])];
		const known = columns.flatMap(([, each]) =>
			[each.label, each.headings, each.vagueHeadings, each.beside, each.keywords].flat(),
		);
		this.vocabulary = new Vocabulary([
			...FILLERS,
			...HARMLESS,
			...asides,
			...known.map((each) => each ?? ''),
		]);
		const wordsOf = (phrase: string): string[] => this.vocabulary.wordsOf(phrase);
		this.harmless = HARMLESS.map(wordsOf);
		this.asides = asides.map(wordsOf);
		for (const [field, column] of columns) {
			const { label, headings, vagueHeadings = [], keywords = [] } = column;
			const beside = new Set((column.beside ?? []).flatMap(wordsOf));
			for (const phrase of [label, ...headings, ...vagueHeadings]) {
				const isVague = vagueHeadings.includes(phrase);
				this.phrases.push({ field, words: wordsOf(phrase), beside, isVague });
			}
			this.keywords.push(...keywords.map((phrase) => ({ field, words: wordsOf(phrase) })));
		}
		this.phrases.sort((one, other) => other.words.length - one.words.length);
		this.named = new Map(
			choices.namedColumns?.map(({ heading, field }) => [
				gist(heading),
				field as keyof Values | undefined,
			]),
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
			const words = this.vocabulary.wordsOf(text);
			const naming = [byPlace && !looksLikeValue(text) ? gist(place) : '', gist(text)].find(
				(each) => text && each && this.named.has(each),
			);
			if (!naming) return { name, text, words, ...this.meaningOf(words) };
			const field = this.named.get(naming);
			return { name, text, words, field, sureness: SURENESS.named, isHarmless: !field };
		});
		return this.mayBeWhole(headings) ? headings : (this.withoutPrefix(headings) ?? headings);
	}

	countKnown(texts: string[]): number {
		return texts.filter(
			(text) => this.named.has(gist(text)) || this.meaningOf(this.vocabulary.wordsOf(text)).field,
		).length;
	}

	/** Whether the needs are met, but for those that a column's cells may yet meet. */
	mayBeWhole(headings: Array<Heading<Values>>): boolean {
		return this.missingFrom(headings, Object.keys(this.choices.signs ?? {})).length === 0;
	}

	/** The needs that these headings leave unmet, in words. */
	missingFrom(headings: Array<Heading<Values>>, granted: PropertyKey[] = []): string[] {
		const has = (wanted: keyof Values): boolean =>
			granted.includes(wanted) || headings.some(({ field }) => field === wanted);
		return this.layout.needs
			.filter((ways) => !ways.some((fields) => fields.every(has)))
			.map((ways) =>
				ways
					.map((fields) => fields.map((field) => this.layout.columns[field].label).join(' and '))
					.join(', or '),
			);
	}

	private meaningOf(words: string[]): Partial<Heading<Values>> {
		for (const { field, words: own, beside, isVague } of this.phrases) {
			if (!holds(words, own)) continue;
			const others = words.filter((word) => !own.includes(word) && !beside.has(word));
			if (!holds(isVague ? [] : FILLERS, others)) continue;
			if (isVague)
				return { field, sureness: words.length > own.length ? SURENESS.wordy : SURENESS.vague };
			return { field, sureness: others.length > 0 ? SURENESS.wordy : SURENESS.exact };
		}
		if (this.harmless.some((phrase) => holds(words, phrase))) return { isHarmless: true };
		const keyword = this.keywords.find((each) => holds(words, each.words));
		// "Canceled via SMS" is about the visit, and "SMS canceled" is not.
		const leads = keyword?.words.includes(words.find((word) => word !== 'date') ?? '');
		const isAside = !leads && this.asides.some((phrase) => holds(words, phrase));
		return isAside ? { isAside } : { mayBe: keyword?.field };
	}

	/** An export may start its headings with a word of its own, as in CHILD_FIRST_NAME. */
	private withoutPrefix(headings: Array<Heading<Values>>): Array<Heading<Values>> | undefined {
		const starts = headings.flatMap(({ field, isHarmless, isAside, words }) =>
			field || isHarmless || isAside ? [] : words.slice(0, 1),
		);
		const isName = ({ field }: Heading<Values>): boolean =>
			Boolean(field && this.layout.columns[field].isName);
		const readings = [...new Set(starts.filter((start, at) => starts.indexOf(start) < at))]
			.map((prefix) => {
				const read = headings.map((each): Heading<Values> => {
					if (each.sureness !== undefined || each.words[0] !== prefix) return each;
					const meaning = this.meaningOf(each.words.slice(1));
					return {
						...unplaced(each),
						...meaning,
						sureness: meaning.field ? SURENESS.prefixed : undefined,
					};
				});
				// Beside the child's name, a name with no prefix is someone else's.
				const hasOwnName = read.some((each) => isName(each) && each.sureness === SURENESS.prefixed);
				return read.map((each) =>
					hasOwnName && isName(each) && (each.sureness ?? 0) < SURENESS.prefixed
						? unplaced(each)
						: each,
				);
			})
			.filter((read) => this.mayBeWhole(read));
		return readings.length === 1 ? readings[0] : undefined;
	}
}
