import { nameFamilies } from './petNames';

/** Each further word doubles the number of short forms. */
const MAX_WORDS = 6;

/** Two names are forms of one name where a `full` form of either is a `short` form of the other. */
export interface NameForms {
	/** Its words in any order, one of them perhaps as the family of a pet name. */
	full: string[];
	/** The same for any two or more of its words, one of them perhaps as an initial. */
	short: string[];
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
			formsOf(each, (word) => [word.charAt(0), ...nameFamilies(word)]),
		),
	};
}
