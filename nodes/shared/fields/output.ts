import type { Field } from './field';
import { field, shownWhen } from './field';
import { labelOfKey } from './labels';

export const output = field({
	displayName: 'Output',
	name: 'output',
	type: 'options',
	noDataExpression: true,
	options: [
		{ name: 'Simplified', value: 'simplified', description: 'The fields that matter most' },
		{ name: 'Raw', value: 'raw', description: 'The record as the API sends it' },
		{ name: 'Selected Fields', value: 'fields', description: 'Only the fields that you choose' },
	],
	default: 'simplified',
	description: 'How much of each record the model gets to see',

	wire: { local: true, blankIsDefault: true },
});

export const selectedFields = field({
	displayName: 'Fields',
	name: 'selectedFields',
	type: 'multiOptions',
	options: [],
	default: [],
	description: "What to output besides the record's ID",
	displayOptions: { show: { output: ['fields'] } },
	wire: { local: true },
});

/** In an AI tool, Output takes the place of Simplify. */
export function withOutputChoice(fields: Field[], keys: string[]): Field[] {
	const options = keys
		.filter((key) => key !== 'id')
		.sort()
		.map((value) => ({ name: labelOfKey(value), value }));
	return fields.flatMap((each): Field[] =>
		each.name === 'simplify'
			? [
					...shownWhen('@tool', [false], each),
					...shownWhen('@tool', [true], output, {
						...selectedFields,
						options,
					}),
				]
			: [each],
	);
}
