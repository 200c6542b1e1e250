import { dryRun, extraFields, options } from '../../fields/common';
import type { Field } from '../../fields/field';
import { field, fields } from '../../fields/field';
import type { SettingsOf } from '../../fields/valueTypes';
import type { Column, Layout } from '../../sheets/layout';

const sheetBinaryField = field({
	displayName: 'Input Binary Field',
	name: 'binaryPropertyName',
	type: 'string',
	default: 'data',
	hint: 'The field that holds a CSV, TSV, xlsx, xls or ods. Where the input has no file, its items are the rows.',
	wire: { local: true },
});

const sheetName = field({
	displayName: 'Sheet Name',
	name: 'sheetName',
	type: 'string',
	default: '',
	description: 'The only sheet of a workbook to import. Without it, every visible sheet is read.',
	wire: { local: true },
});

const correctionsField = field({
	displayName: 'Put Rows to Correct in Field',
	name: 'correctionsField',
	type: 'string',
	default: 'corrections',
	description:
		'The binary field of the first item that gets an xlsx of the rows with problems, ready to correct and upload again. There is no file where no row has a problem.',
	wire: { local: true },
});

const importDryRun = field({
	...dryRun,
	description: 'Whether to give the report, with how long the import will take, and store nothing',
});

export const IGNORE = 'ignore';

export interface NamedColumn {
	heading?: string;
	field?: string;
}

/** Lets the user say which field a heading is, where the layout does not know it. */
function namedColumns<Values>({ columns }: Layout<Values>): Field {
	const choices = Object.entries<Column>(columns)
		.map(([value, { label }]) => ({ name: label, value }))
		.sort((one, other) => one.name.localeCompare(other.name, 'en'));
	return {
		displayName: 'Columns',
		name: 'columns',
		type: 'fixedCollection',
		typeOptions: { multipleValues: true },
		placeholder: 'Add column',
		default: {},
		description: 'Needed only for a heading that is not recognised, or that should be ignored',
		options: [
			{
				displayName: 'Column',
				name: 'column',
				values: [
					{
						displayName: 'Heading',
						name: 'heading',
						type: 'string',
						required: true,
						default: '',
						placeholder: 'e.g. Date born',
						description:
							'As the sheet has it. Where two are the same, write the place, such as Column M.',
					},
					{
						displayName: 'Field',
						name: 'field',
						type: 'options',
						noDataExpression: true,
						options: [{ name: 'Ignore This Column', value: 'ignore' }, ...choices],
						default: 'ignore',
					},
				],
			},
		],
	};
}

const sharedOptions = fields(importDryRun, extraFields, sheetName, correctionsField);

export type ImportSettings = SettingsOf<[typeof sheetBinaryField, ...typeof sharedOptions]>;

export function importFields<Values>(
	layout: Layout<Values>,
	own: Field[],
	ownOptions: Field[],
): Field[] {
	return [sheetBinaryField, ...own, namedColumns(layout), options(...sharedOptions, ...ownOptions)];
}
