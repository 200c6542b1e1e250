import { parseKnownChoice } from '../values/choices';
import { InvalidValue } from '../values/invalidValue';
import { wholeNumberBetween } from '../values/numbers';
import { isBlank, parseJsonObject, parseList } from '../values/text';
import type { Field } from './field';
import { alphabetical, apiKey, childrenOf, field, fields } from './field';

/** A collection that holds these fields. */
export type Collection<F extends Field[]> = Omit<Field, 'type' | 'name' | 'options'> & {
	name: 'options' | 'filters' | 'additionalFields' | 'updateFields';
	type: 'collection';
	options: Array<F[number]>;
};

export const paging = fields(
	{
		displayName: 'Return All',
		name: 'returnAll',
		type: 'boolean',
		default: false,
		description: 'Whether to return all results or only up to a given limit',
		wire: { local: true },
	},
	{
		displayName: 'Limit',
		name: 'limit',
		type: 'number',
		typeOptions: { minValue: 1 },
		default: 50,
		description: 'Max number of results to return',
		displayOptions: { show: { returnAll: [false] } },
		wire: { local: true, parse: wholeNumberBetween(1) },
	},
);

export const simplify = field({
	displayName: 'Simplify',
	name: 'simplify',
	type: 'boolean',
	default: true,
	description: 'Whether to return a simplified version of the response instead of the raw data',
	wire: { local: true, blankIsDefault: true },
});

export const textFormat = field({
	displayName: 'Text Format',
	name: 'textFormat',
	type: 'options',
	noDataExpression: true,
	options: [
		{ name: 'Plain Text', value: 'plain', description: 'Shows exactly as typed' },
		{ name: 'HTML', value: 'html', description: 'Only for markup that you wrote yourself' },
	],
	default: 'plain',
	description: 'How to read the fields that the practice software shows as formatted text',
	wire: { local: true },
});

/** An expression that finds nothing must not take a field of the same name out of the body. */
function parseExtraFields(value: unknown): Record<string, unknown> {
	const entries = Object.entries(parseJsonObject(value));
	return Object.fromEntries(entries.filter(([, entry]) => entry !== undefined));
}

export const extraFields = field({
	displayName: 'Extra Fields (JSON)',
	name: 'extraFields',
	type: 'json',
	default: '{}',
	description:
		'API fields that this form lacks. They are sent unchecked, and replace fields of the same name.',
	wire: { local: true, parse: parseExtraFields },
});

function parseExtraQuery(value: unknown): Record<string, unknown> {
	const query = parseJsonObject(value);
	if (!Object.values(query).some(isBlank)) return query;
	throw new InvalidValue(
		'has a filter with no value, and without it the result would cover everyone',
		'Give it a value, or remove it.',
	);
}

export const extraQuery = field({
	displayName: 'Extra Query (JSON)',
	name: 'extraQuery',
	type: 'json',
	default: '{}',
	description: 'API filters that this form lacks. They are sent unchecked with every page.',
	wire: { local: true, parse: parseExtraQuery },
});

export const idempotencyKey = field({
	displayName: 'Idempotency Key',
	name: 'idempotencyKey',
	type: 'string',
	default: '',
	placeholder: 'e.g. {{ $json.event_id }}',
	description:
		'Makes this write happen only once, even across runs. The node remembers its last 10,000 keys. Each row needs its own value: a different row with the same value fails. Retries are safe without it.',
	wire: { local: true, neverBlank: true },
});

export const dryRun = field({
	displayName: 'Dry Run',
	name: 'dryRun',
	type: 'boolean',
	default: false,
	description:
		'Whether to check and look up everything, and output a summary of what would be done without doing it',
	wire: { local: true, neverBlank: true },
});

export function options<const F extends Field[]>(...fields: F): Collection<F> {
	return {
		displayName: 'Options',
		name: 'options',
		type: 'collection',
		placeholder: 'Add option',
		default: {},
		options: alphabetical(...fields),
	};
}

export const listOptions = options(extraQuery);

/** A field given here replaces the standard one of its name. */
export function writeOptions<const F extends Field[]>(
	...fields: F
): Collection<Array<typeof dryRun | typeof extraFields | typeof idempotencyKey | F[number]>> {
	const standard = [dryRun, extraFields, idempotencyKey].filter(
		({ name }) => !fields.some((field) => field.name === name),
	);
	return {
		...options(),
		options: alphabetical<(typeof standard)[number] | F[number]>(...standard, ...fields),
	};
}

export function filters<const F extends Field[]>(...fields: F): Collection<F> {
	return {
		displayName: 'Filters',
		name: 'filters',
		type: 'collection',
		placeholder: 'Add filter',
		default: {},
		options: alphabetical(...fields),
	};
}

export function additionalFields<const F extends Field[]>(...fields: F): Collection<F> {
	return {
		displayName: 'Additional Fields',
		name: 'additionalFields',
		type: 'collection',
		placeholder: 'Add field',
		default: {},
		options: alphabetical(...fields),
	};
}

/**
 * Additional Fields for a record whose fields are all optional. The `usual` ones are there from the
 * start, and come first, so that the form does not open blank.
 */
export function details<const F extends Field[]>(
	usual: Array<F[number]['name']>,
	...fields: F
): Collection<F> {
	const shown = usual.flatMap((name) => fields.filter((field) => field.name === name));
	const others = alphabetical(...fields.filter((field) => !shown.includes(field)));
	return {
		...additionalFields(),
		displayName: 'Details',
		placeholder: 'Add detail',
		default: Object.fromEntries(shown.map((field) => [field.name, field.default])),
		options: [...shown, ...others],
	};
}

function fieldsToClear(fields: Field[]): Field {
	const choices = fields.map((field) => ({ name: field.displayName, value: apiKey(field) }));
	return {
		displayName: 'Fields to Clear',
		name: 'fieldsToClear',
		type: 'multiOptions',
		options: choices,
		default: [],
		description:
			'What to erase from the record. An empty value in any other field changes nothing.',
		wire: {
			expand: (value) =>
				Object.fromEntries(
					parseList(value, (name) => parseKnownChoice(name, choices)).map((key) => [key, null]),
				),
		},
	};
}

export function updateFields<const F extends Field[]>(...fields: F): Collection<F> {
	const erasable = alphabetical(
		...fields
			.flatMap((field) => [field, ...childrenOf(field)])
			.filter(({ wire }) => wire?.clearable),
	);
	return {
		displayName: 'Update Fields',
		name: 'updateFields',
		type: 'collection',
		placeholder: 'Add field',
		default: {},
		options: alphabetical(...fields, ...(erasable.length > 0 ? [fieldsToClear(erasable)] : [])),
	};
}
