import { findBoolean } from '../values/choices';
import { InvalidValue } from '../values/invalidValue';
import type { Heading } from './headings';
import { SURENESS, unplaced } from './headings';
import type { Column, Layout, SheetChoices, Sign } from './layout';
import { isPlaceholder } from './placeholders';
import type { Row } from './sheet';
import { columnLetter } from './sheet';

/** A refusal that the user can also settle by saying which column is which. */
export class UnclearColumns extends InvalidValue {}

/** A column of a table, on its way to a field. */
interface Slot<Values> {
	index: number;
	heading: Heading<Values>;
	cells: Array<{ text: string; row: number }>;
	/** What its cells hold, each text once. */
	texts: string[];
}

function nameOf<Values>({ heading }: Slot<Values>): string {
	return `"${heading.name.trim()}"`;
}

function slotsOf<Values>(headings: Array<Heading<Values>>, rows: Row[]): Array<Slot<Values>> {
	const width = rows.reduce((most, { cells }) => Math.max(most, cells.length), headings.length);
	return Array.from({ length: width }, (_, index) => {
		const cells = rows.flatMap(({ cells, number }) => {
			const text = cells[index]?.text.trim();
			return text && !isPlaceholder(text) ? { text, row: number } : [];
		});
		return {
			index,
			cells,
			heading: headings[index] ?? { name: `(Column ${columnLetter(index)})`, text: '', words: [] },
			texts: [...new Set(cells.map(({ text }) => text))],
		};
	});
}

function isFree<Values>({ heading, texts }: Slot<Values>): boolean {
	return !heading.field && !heading.isHarmless && texts.length > 0;
}

function cannotPlace<Values>(slot: Slot<Values>, row: number, { label }: Column): UnclearColumns {
	return new UnclearColumns(
		`has a column, ${nameOf(slot)}, that may change what its rows mean, as in row ${row}`,
		`If it is the column for ${label}, give it that heading. If it does not matter, delete it.`,
	);
}

/** Whether a column's cells show that it is the field's. It refuses one that only may be. */
function bearsSign<Values>(slot: Slot<Values>, sign: Sign, column: Column): boolean {
	const { words, isAside } = slot.heading;
	const marks = new Set(
		slot.texts.filter((text) => (isAside ? sign.marksAsides?.(text) : sign.marks(text, words))),
	);
	const marked = slot.cells.filter(({ text }) => marks.has(text));
	if (!marked[0]) return false;
	const fits = sign.fits
		? slot.texts.every((text) => sign.fits?.(text))
		: 2 * marked.length >= slot.cells.length;
	if (fits) return true;
	throw cannotPlace(slot, marked[0].row, column);
}

/** Of the columns for one field, those that nothing else outranks or repeats. */
function surest<Values>(slots: Array<Slot<Values>>, rows: Row[]): Array<Slot<Values>> {
	const best = (among: Array<Slot<Values>>): Array<Slot<Values>> => {
		const top = Math.max(...among.map(({ heading }) => heading.sureness ?? 0));
		return among.filter(({ heading }) => (heading.sureness ?? 0) === top);
	};
	const filled = slots.filter(
		({ heading, texts }) => texts.length > 0 || heading.sureness === SURENESS.named,
	);
	const [first, ...others] = best(filled.length > 0 ? filled : slots.slice(0, 1));
	if (!first) return [];
	const differs = ({ index }: Slot<Values>): boolean =>
		rows.some(({ cells }) => cells[index]?.text !== cells[first.index]?.text);
	return [first, ...others.filter(differs)];
}

function saysSomething(text: string, heading: string[], column: Column): boolean {
	try {
		return Boolean(column.parse(text, { heading, row: {} }));
	} catch {
		return true;
	}
}

/** "NHS patient" over Yes and No is a question, and no column of NHS numbers. */
function onlyAnswers<Values>({ heading, texts }: Slot<Values>, column: Column): boolean {
	if (column.sign || !texts[0] || (heading.sureness ?? 0) >= SURENESS.exact) return false;
	return texts.every((text) => /^(y|n|yes|no|true|false)$/i.test(text)) && !column.isAnswer;
}

/** The columns of one field: those that its headings name, or else those that bear its sign. */
async function choose<Values>(
	own: Array<Slot<Values>>,
	free: Array<Slot<Values>>,
	column: Column,
	rows: Row[],
	learnSign?: () => Promise<Sign>,
): Promise<Array<Slot<Values>>> {
	// Two columns of dates may be about different events, where two of notes add up.
	const pick = (slots: Array<Slot<Values>>): Array<Slot<Values>> => {
		const exact = slots.filter(({ heading }) => heading.sureness !== SURENESS.vague);
		return column.join && column.holds !== 'dates' && exact[0] ? exact : surest(slots, rows);
	};
	const named = pick(own.filter((slot) => !onlyAnswers(slot, column)));
	const bearing = (sign: Sign): Array<Slot<Values>> =>
		free.filter((slot) => bearsSign(slot, sign, column));
	if (column.sign?.isAlwaysSought) return [...named, ...bearing(column.sign)];
	const isSure = named.some(({ heading }) => heading.sureness !== SURENESS.vague);
	const hasWords = free.some(
		({ texts, heading }) => !heading.isAside && texts.some((text) => /\D/.test(text)),
	);
	const isSettled = isSure ? named.length === 1 || 'join' in column : named.length < 2 && !hasWords;
	const sign = !isSettled && (column.sign ?? (await learnSign?.()));
	if (!sign) return named;
	const marked = named.filter(({ texts, heading }) =>
		texts.some((text) => sign.marks(text, heading.words)),
	);
	const found = marked[0] || isSure ? marked : bearing(sign);
	return found[0] ? pick(found) : named;
}

/** Refuses a column whose heading only points to a field, unless it tells nothing new. */
function checkDoubtful<Values>(
	slot: Slot<Values>,
	column: Column,
	placed: Array<Slot<Values>>,
): void {
	if (placed.length > 0 && !column.sign?.isAlwaysSought) return;
	const told = new Set(
		placed.flatMap(({ cells, heading }) =>
			cells.flatMap(({ text, row }) => (saysSomething(text, heading.words, column) ? row : [])),
		),
	);
	// A column that only says no, such as "Canceled online" with every cell false, changes nothing.
	const news = slot.cells.find(
		({ text, row }) =>
			!told.has(row) && (findBoolean(text) ?? saysSomething(text, slot.heading.words, column)),
	);
	if (news) throw cannotPlace(slot, news.row, column);
}

/**
 * Settles which column is which, by its cells as well as its heading. No column that may change a
 * row's meaning is left out. A refusal completes "The file …".
 */
export async function placeColumns<Values>(
	{ headings, rows }: { headings: Array<Heading<Values>>; rows: Row[] },
	place: string,
	{ columns }: Layout<Values>,
	{ signs }: SheetChoices,
): Promise<Array<Heading<Values>>> {
	const slots = slotsOf(headings, rows);
	const placedAs = (field: keyof Values): Array<Slot<Values>> =>
		slots.filter(({ heading }) => heading.field === field);
	const repeats: string[] = [];
	const fields = Object.entries<Column>(columns) as Array<[keyof Values & string, Column]>;
	for (const [field, column] of fields) {
		const own = placedAs(field);
		const chosen = await choose(own, slots.filter(isFree), column, rows, signs?.[field]);
		for (const slot of own) if (!chosen.includes(slot)) slot.heading = unplaced(slot.heading);
		for (const slot of chosen)
			slot.heading = { ...slot.heading, field, isGuessed: !own.includes(slot) };
		if (chosen.length > 1 && !column.join)
			repeats.push(`${column.label}: ${chosen.map(nameOf).join(' and ')}`);
	}
	// Two columns for one field may be two people's, so neither is picked.
	if (repeats.length > 0) {
		throw new UnclearColumns(
			`has repeated headings in ${place}. There is more than one column for ${repeats.join('; for ')}`,
			'Rename or delete the extra columns.',
		);
	}
	for (const slot of slots.filter(isFree)) {
		const { mayBe } = slot.heading;
		if (mayBe) checkDoubtful(slot, columns[mayBe] as Column, placedAs(mayBe));
	}
	return slots.map(({ heading }) => heading);
}
