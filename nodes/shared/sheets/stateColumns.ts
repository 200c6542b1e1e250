import { findBoolean } from '../values/choices';
import { InvalidValue } from '../values/invalidValue';
import { tidy } from '../values/text';
import type { Column } from './layout';

interface State {
	label: string;
	/** A column under one of these says that the state holds with anything but a No: a date, a reason. */
	headings: string[];
	/** A column under one of these says so with a No. */
	opposites?: string[];
	/** A column under one of these says so in words. */
	statuses?: string[];
	/** The words for the state, as a pattern. */
	words: string;
	beside?: string[];
}

/** What a column of states holds for a row that is in none of those which matter. */
const ORDINARY =
	/^(not? .+|active|alive|living|live|current|new|open|ok|regular|registered|permanent|temporary|private|nhs|booked|scheduled|(un)?confirmed|accepted|pending|tentative|arrived|attended|seen|completed?|fulfilled|finished|final|corrected|amended|preliminary)$/i;
/** What databases hold in place of a date that has not come. */
const NO_DATE = /\b(0001|1753|1899|1900|2999|9999)\b/;
const BESIDE =
	'by cause date effective flag for id ind indicator into marked as note place reason record status time to yn';

function isNone(text: string): boolean {
	return findBoolean(text) === false || ORDINARY.test(text) || NO_DATE.test(text);
}

/** A field that any number of columns can make true, such as "Status" and "Date of death". */
export function stateColumn(state: State): Column<boolean> {
	const { label, headings, opposites = [], statuses = [], words, beside = [] } = state;
	const exactly = new RegExp(`^(${words})$`, 'i');
	// "Deceased 2024" and "Canceled by phone" count, and "Mother deceased" does not.
	const opening = new RegExp(
		`^(?:(?:patient|pt|client|late) )?(?:is |has )?(${words})(?![a-z])`,
		'i',
	);
	const isSaid = (text: string): boolean => opening.test(text.replace(/_|^\W+/g, ' ').trim());
	const isUnder = (phrases: string[], heading: string[]): boolean =>
		phrases.some((phrase) =>
			phrase
				.toLowerCase()
				.split(' ')
				.every((word) => heading.includes(word)),
		);
	return {
		label,
		headings: [...headings, ...opposites, ...statuses],
		beside: [...BESIDE.split(' '), ...beside],
		keywords: headings,
		sign: {
			marks: isSaid,
			fits: (text) => exactly.test(text) || ORDINARY.test(text),
			isAlwaysSought: true,
		},
		join: (earlier, later) => earlier || later,
		parse(written, { heading }) {
			const text = tidy(written.slice(0, 100));
			const answer = findBoolean(text);
			if (isSaid(text)) return true;
			if (isUnder(opposites, heading) && answer !== undefined) return !answer;
			const isOwn = isUnder(headings, heading);
			if (isOwn && (text.length > 1 || answer !== undefined || /[x\d]/i.test(text)))
				return !isNone(text);
			if (text.length > 1 && answer === undefined) return false;
			if (/^a$/i.test(text) || answer === true) return false;
			throw new InvalidValue(
				'is a code, which does not say whether the row is to be imported',
				`Write Active, or one of these: ${headings.slice(0, 3).join(', ')}.`,
			);
		},
	};
}

const DEAD = String.raw`deceased|dead|died|passed away|r\.?i\.?p\.?`;
const DEATH = ['Deceased', 'Death', 'Dead', 'Died', 'DOD'];
const REMOVED = ['Archived', 'Deleted', 'Inactive', 'Voided', 'Void', 'Removed'];

export const deathColumn: Column<boolean> = {
	...stateColumn({ label: 'Deceased', headings: DEATH, opposites: ['Alive'], words: DEAD }),
	skipsRow: true,
};

export const goneColumn: Column<boolean> = {
	...stateColumn({
		label: 'Deceased or Archived',
		headings: [
			'Deceased',
			'Archived',
			'Merged',
			...DEATH,
			...REMOVED,
			'Archive',
			'Merge',
			'Deactivated',
			'Deducted',
			'Deduction',
			'Deregistered',
			'Left Practice',
			'Leaving',
			'Removal',
			'Superseded',
		],
		opposites: ['Active', 'Alive'],
		beside: ['nhs', 'number'],
		statuses: ['Status', 'Registration Status', 'Vital Status', 'Account Status'],
		words: `${DEAD}|archived|merged|duplicate|inactive|deactivated|deleted|deducted|de-?registered|cancell?ed|moved away|transferred( out)?|left( the)? practice|(left|removed|expired)$`,
	}),
	skipsRow: true,
};

export const CANCELED = String.raw`cancell?ed|cancell?ation|deleted|archived|inactive|void(ed)?|(declined|rejected|withdrawn)$|(entered.)?in.error`;

export const canceledColumn: Column<boolean> = stateColumn({
	label: 'Canceled',
	headings: ['Canceled', ...REMOVED],
	opposites: ['Active'],
	words: CANCELED,
	beside: ['patient', 'client', 'late', 'type'],
});
