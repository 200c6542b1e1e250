import { nameFamilies } from './petNames';

/** Each further word doubles the number of short forms. */
const MAX_WORDS = 6;
const MAX_SHORTENED_LENGTH = 8;

/** Two names are forms of one name where a `full` form of either is a `short` form of the other. */
export interface NameForms {
	/** Its words in any order, one of them perhaps as the family of a pet name. */
	full: string[];
	/** The same for any two or more of its words, one of them perhaps cut short, down to an initial. */
	short: string[];
}

function beginningsOf(word: string): string[] {
	const length = Math.min(word.length - 1, MAX_SHORTENED_LENGTH);
	return Array.from({ length }, (_, index) => word.slice(0, index + 1));
}

function formsOf(words: string[], standIns: (word: string) => string[]): string[] {
	const varied = words.flatMap((word, at) => standIns(word).map((each) => words.with(at, each)));
	return [words, ...varied].map((each) => each.toSorted().join(' '));
}

export function nameForms(allWords: string[]): NameForms {
	const words = allWords.slice(0, MAX_WORDS);
	const selections = words
		.reduce<string[][]>((some, word) => some.flatMap((each) => [each, [...each, word]]), [[]])
		.filter(({ length }) => length > 1);
	return {
		full: formsOf(words, nameFamilies),
		short: selections.flatMap((each) =>
			formsOf(each, (word) => [...beginningsOf(word), ...nameFamilies(word)]),
		),
	};
}
