import { problem, type ApiError, type Problem } from '../errors';
import { sanitize } from '../practice/html';
import { stamp } from '../time';

/** Returns the value as it will be stored. That means nothing if the rule has added a problem. */
export type Rule<T> = (value: unknown, param: string, problems: Problem[]) => T;
export type Shape = Record<string, Rule<unknown>>;
export type Parsed<S extends Shape> = { [Field in keyof S]: ReturnType<S[Field]> };

export function parse<T>(rule: Rule<T>, value: unknown, refusal: (all: Problem[]) => ApiError): T {
	const problems: Problem[] = [];
	const parsed = rule(value, '', problems);
	if (problems.length > 0) throw refusal(problems);
	return parsed;
}

function ofType<T>(expected: string, test: (value: unknown) => boolean): Rule<T> {
	return (value, param, problems) => {
		if (!test(value)) problems.push(problem(param, `must be ${expected}`, 'invalid_type'));
		return value as T;
	};
}

/** Runs `next` on what `rule` has accepted. */
export function chain<T, U>(
	rule: Rule<T>,
	next: (value: T, param: string, problems: Problem[]) => U,
): Rule<U> {
	return (value, param, problems) => {
		const before = problems.length;
		const parsed = rule(value, param, problems);
		return problems.length === before ? next(parsed, param, problems) : (value as U);
	};
}

export const refine = <T>(rule: Rule<T>, expected: string, test: (value: T) => boolean): Rule<T> =>
	chain(rule, (value, param, problems) => {
		if (!test(value)) problems.push(problem(param, `must be ${expected}`));
		return value;
	});

export const nullable =
	<T>(rule: Rule<T>): Rule<T | null> =>
	(value, param, problems) =>
		value === null ? null : rule(value, param, problems);

export const string = ofType<string>('a string', (value) => typeof value === 'string');
export const boolean = ofType<boolean>('true or false', (value) => typeof value === 'boolean');
export const number = ofType<number>('a number', (value) => typeof value === 'number');
export const text = refine(string, 'more than blank', (value) => value.trim() !== '');
export const html = chain(string, sanitize);

export const integer = (min: number, max: number): Rule<number> =>
	refine(
		number,
		`a whole number from ${min} to ${max}`,
		(value) => Number.isInteger(value) && value >= min && value <= max,
	);

export const matching = (pattern: RegExp, expected: string): Rule<string> =>
	refine(string, expected, (value) => pattern.test(value));

export const oneOf = (values: readonly string[]): Rule<string> =>
	refine(string, `one of: ${values.join(', ')}`, (value) => values.includes(value));

function isRealDate(value: string): boolean {
	const day = value.slice(0, 10);
	return !Number.isNaN(Date.parse(value)) && stamp(day).startsWith(day);
}

const onCalendar = (rule: Rule<string>): Rule<string> => refine(rule, 'a real date', isRealDate);

export const uuid = matching(/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/, 'a UUID');
export const email = matching(/^[^\s@]+@[^\s@.]+(\.[^\s@.]+)+$/, 'an email address');
export const clockTime = matching(/^([01]\d|2[0-3]):[0-5]\d:[0-5]\d$/, 'HH:MM:SS');
export const date = onCalendar(matching(/^\d{4}-\d\d-\d\d$/, 'YYYY-MM-DD'));
export const timestamp = chain(
	onCalendar(matching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z$/, 'a UTC timestamp ending in Z')),
	stamp,
);
export const wholeSecondTimestamp = chain(
	matching(/^[^.]*$/, 'YYYY-MM-DDTHH:MM:SSZ, with no fraction of a second'),
	timestamp,
);

export function arrayOf<T>(rule: Rule<T>, min = 0, max = 1000): Rule<T[]> {
	const sized = refine(
		ofType<unknown[]>('an array', Array.isArray),
		`a list of ${min} to ${max} items`,
		({ length }) => length >= min && length <= max,
	);
	return chain(sized, (items, param, problems) =>
		items.map((item, position) => rule(item, `${param}[${position}]`, problems)),
	);
}

/** A query parameter that may be given more than once. */
export const repeated =
	<T>(rule: Rule<T>, max: number): Rule<T[]> =>
	(value, param, problems) =>
		arrayOf(rule, 1, max)([value].flat(), param, problems);

const record = ofType<Record<string, unknown>>(
	'an object',
	(value) => typeof value === 'object' && value !== null && !Array.isArray(value),
);

/** An object with these fields and no others. */
export function object<Required extends Shape, Optional extends Shape>(
	required: Required,
	optional: Optional,
): Rule<Parsed<Required> & Partial<Omit<Parsed<Optional>, keyof Required>>> {
	const rules = new Map(Object.entries<Rule<unknown>>({ ...optional, ...required }));
	return chain(record, (given, param, problems) => {
		const nameOf = (field: string): string => (param ? `${param}.${field}` : field);
		const parsed: Record<string, unknown> = {};
		for (const field of Object.keys(required)) {
			if (!(field in given)) problems.push(problem(nameOf(field), 'is required', 'required'));
		}
		for (const [field, value] of Object.entries(given)) {
			const rule = rules.get(field);
			if (rule) parsed[field] = rule(value, nameOf(field), problems);
			else problems.push(problem(nameOf(field), 'is not a known parameter', 'unknown_parameter'));
		}
		return parsed as Parsed<Required> & Parsed<Optional>;
	});
}
