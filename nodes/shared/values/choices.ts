import { InvalidValue } from './invalidValue';
import { tidy } from './text';

export interface Choice {
	name: string;
	value: string;
}

const YES = ['true', 't', 'yes', 'y', '1', '1.0', 'on', '✓', '✔'];
const NO = ['false', 'f', 'no', 'n', '0', '0.0', 'off'];

const BRITISH_SPELLINGS: Array<[string, string]> = [
	['cancelled', 'canceled'],
	['enquir', 'inquir'],
	['behaviour', 'behavior'],
	['organis', 'organiz'],
	['authoris', 'authoriz'],
	['cheque', 'check'],
];

const SHORTHANDS = new Map([
	['f', 'female'],
	['woman', 'female'],
	['m', 'male'],
	['man', 'male'],
	['o', 'other'],
	['dna', 'didnotattend'],
	['didntattend', 'didnotattend'],
	['noshow', 'didnotattend'],
	['gp', 'gppractice'],
]);

/** What a missing value turns into as text. */
const NOT_CODES = ['undefined', 'null', 'nan', 'na'];

const MAX_LISTED_CHOICES = 12;

export function findBoolean(text: string): boolean | undefined {
	const word = text.toLowerCase();
	return YES.includes(word) || NO.includes(word) ? YES.includes(word) : undefined;
}

export function parseBoolean(value: unknown): boolean {
	const answer = findBoolean(tidy(value));
	if (answer !== undefined) return answer;
	throw new InvalidValue('is neither yes nor no', 'Write Yes or No.');
}

function gist(text: string): string {
	const letters = text
		.toLowerCase()
		.replaceAll('&', 'and')
		.replace(/[\s_/.,'()-]/g, '');
	return BRITISH_SPELLINGS.reduce((word, [ours, theirs]) => word.replace(ours, theirs), letters);
}

/** The code of the choice that `text` names by its code, its label or a clinic's shorthand. */
export function findChoice(text: string, choices: Choice[]): string | undefined {
	const named = (wanted?: string): Choice | undefined =>
		wanted
			? choices.find(({ name, value }) => gist(value) === wanted || gist(name) === wanted)
			: undefined;
	const exact = choices.find(({ value }) => value === text);
	return (exact ?? named(gist(text)) ?? named(SHORTHANDS.get(gist(text))))?.value;
}

export function parseKnownChoice(value: unknown, choices: Choice[]): string {
	const code = findChoice(tidy(value), choices);
	if (code !== undefined) return code;
	const names = choices.slice(0, MAX_LISTED_CHOICES).map(({ name }) => name);
	const more = choices.length > names.length ? ', or another from the dropdown' : '';
	throw new InvalidValue('is not one of the choices', `Write one of: ${names.join(', ')}${more}.`);
}

/** Also lets through what is written as an API code, since the API may have gained choices. */
export function parseChoice(value: unknown, choices: Choice[]): string {
	const text = tidy(value);
	const isCode = /^[a-z][a-z0-9_]+$/.test(text) && !NOT_CODES.includes(text);
	return isCode ? (findChoice(text, choices) ?? text) : parseKnownChoice(text, choices);
}
