import { findBoolean } from '../values/choices';
import { InvalidValue } from '../values/invalidValue';
import { tidy } from '../values/text';
import { holds } from './headingWords';
import type { Column } from './layout';

interface State {
	label: string;
	/** A column under one of these says that the state holds with anything but a No: a date, a reason. */
	keywords: string[];
	/** The same, but they mean nothing within a longer heading, as "Archive" in "Archive box". */
	nouns?: string[];
	/** A column under one of these says so with a No. */
	opposites?: string[];
	/** A column under one of these says so in words. */
	statuses?: string[];
	/** What says so under any heading, as a pattern. */
	words: string;
	/** What says so in a status, and may be about something else under an unknown heading. */
	doubtfulWords?: string;
	/** What says so in a status, and is too common to mean anything elsewhere. */
	statusWords?: string;
	beside?: string[];
}

/** What a column of states holds for a row that is in none of those which matter. */
const ORDINARY =
	/^(not? .+|no\.|unchecked|unticked|active|alive|living|live|current|new|open|ok|regular|registered|permanent|temporary|private|nhs|booked|scheduled|(un)?confirmed|accepted|pending|tentative|arrived|attended|seen|completed?|fulfilled|finished|final|corrected|amended|preliminary)$/i;
/** What databases hold in place of a date that has not come. */
const NO_DATE = /\b(0001|1753|1899|1900|2999|9999)\b|^[\s0/:.-]+$|^(1970-01-01|01\/01\/1970)/;
const BESIDE =
	'by cause date effective flag for id ind indicator into marked as note place reason record status time to yn';
const MAX_STATE_LENGTH = 200;

const DEAD = String.raw`deceased|dec'?d|dead|death|died|passed away|r\.?i\.?p\.?`;

/**
 * Whether a text, or a part of it between commas or dashes, is one of the words. "Deceased 2024" and
 * "VIP, deceased" are, and "Mother deceased" and "Dead tooth" are not.
 */
export function sayingAnyOf(words: string): (text: string) => boolean {
	const saying = new RegExp(
		String.raw`^((patient|pt|client|clinic|practice|provider|late) )?(is |has )?(sadly )?(${words})( (by|due|in|into|on|to|with)\b.*| (\w+ )?\d.*)?\W*$`,
		'i',
	);
	return (text) =>
		text
			.slice(0, MAX_STATE_LENGTH)
			.replace(/[_*]/g, ' ')
			.split(/[,;:()\n]| [-–] /)
			.some((part) => saying.test(part.trim()));
}

const saysDead = sayingAnyOf(DEAD);
/** Tells a death from an archiving or a merge, in a heading and its cell. */
export const DEATH =
	/deceased|dec'?d\b|dead|death|died|passed away|\b(r\.?i\.?p|dod|alive|living)\b/i;

function isUnder(phrases: string[], heading: string[]): boolean {
	return phrases.some((phrase) => holds(heading, phrase.toLowerCase().split(' ')));
}

/** A field that any number of columns can make true, such as "Status" and "Date of death". */
export function stateColumn(state: State): Column<boolean> {
	const { label, keywords, nouns = [], opposites = [], statuses = [], beside = [] } = state;
	const anyOf = (...words: Array<string | undefined>): ((text: string) => boolean) =>
		sayingAnyOf(words.filter(Boolean).join('|'));
	const isSaid = anyOf(state.words, state.doubtfulWords, state.statusWords);
	const exactly = new RegExp(`^(\\w+ )?(${state.words})$`, 'i');
	return {
		label,
		headings: [...keywords, ...nouns, ...opposites, ...statuses],
		beside: [...BESIDE.split(' '), ...beside],
		keywords,
		sign: {
			marks: anyOf(state.words, state.doubtfulWords),
			marksAsides: state.words.includes(DEAD) ? saysDead : undefined,
			fits: (text) => exactly.test(text) || ORDINARY.test(text),
			isAlwaysSought: true,
		},
		titles: new RegExp(
			`^(${state.words}|inactive)( (patient|client|appointment|booking|visit|result|list|report)s?)*$`,
			'i',
		),
		join: (earlier, later) => earlier || later,
		parse(written, { heading }) {
			const text = tidy(written.slice(0, MAX_STATE_LENGTH));
			const answer = findBoolean(text);
			if (isSaid(text)) return true;
			if (isUnder(opposites, heading) && answer !== undefined) return !answer;
			if (isUnder([...keywords, ...nouns], heading) && !/^[^ntyfx\d✓✔]$/i.test(text))
				return !(answer === false || ORDINARY.test(text) || NO_DATE.test(text));
			// Active, current and registered.
			if (/^[acr]$/i.test(text) || (text.length > 1 && answer === undefined)) return false;
			if (answer && !heading.includes('vital')) return false;
			throw new InvalidValue(
				'is a code, which does not say whether the row is to be imported',
				`Write Active, or a word such as ${keywords[0]}.`,
			);
		},
	};
}

const DEATH_WORDS = ['Deceased', 'Death', 'Dead', 'Died', 'DOD', 'RIP'];
const REMOVED = ['Archived', 'Deleted', 'Inactive', 'Voided'];

export const deathColumn = stateColumn({
	label: 'Deceased',
	keywords: DEATH_WORDS,
	opposites: ['Alive', 'Living'],
	statuses: ['Patient Status', 'Client Status'],
	words: DEAD,
});

export const goneColumn: Column<boolean> = {
	...stateColumn({
		label: 'Deceased or Archived',
		keywords: [
			...DEATH_WORDS,
			...REMOVED,
			'Merged',
			'Deactivated',
			'Deducted',
			'Deregistered',
			'Superseded',
		],
		nouns: [
			'Archive',
			'Deduction',
			'Duplicate',
			'Date Left',
			'Left Practice',
			'Leaving',
			'Merge',
			'Registration End',
			'Removal',
			'Removed',
			'Void',
		],
		opposites: ['Active', 'Alive', 'Living'],
		statuses: ['Status', 'Registration Status', 'Vital Status', 'Account Status'],
		beside: ['nhs', 'number'],
		words: `${DEAD}|archived|merged|deleted|deducted|de-?registered|moved away|transferred out|left( the)? practice`,
		doubtfulWords: 'in-?active|deactivated|cancell?ed',
		statusWords:
			'not active|former( patient)?|deduction|duplicate|expired|left|moved( abroad)?|removed|transferred',
	}),
	skipsRow: true,
};

const CANCELED = 'cancell?ed|canc|cxl|uta|deleted|voided|(entered.)?in.error';
const CALLED_OFF = 'cancell?ation|archived|inactive|void|declined|rejected|withdrawn|retracted';

/** For a column that is known to be the status of a visit or a result. */
export const saysCanceled = sayingAnyOf(`${CANCELED}|${CALLED_OFF}`);

export const canceledColumn = stateColumn({
	label: 'Canceled',
	keywords: ['Canceled', ...REMOVED, 'CXL', 'Retracted', 'Withdrawn', 'Entered Error'],
	nouns: ['Cancellation', 'Cancel Date', 'Cancel Reason', 'Rejected', 'Removed', 'Void'],
	opposites: ['Active'],
	beside: ['patient', 'client', 'in', 'late', 'type'],
	words: CANCELED,
	doubtfulWords: 'archived|inactive|rescheduled',
	statusWords: CALLED_OFF,
});
