import type { IDataObject } from 'n8n-workflow';

import type { Field } from '../shared/fields/field';
import { parseBoolean } from '../shared/values/choices';
import { parseRangeStart } from '../shared/values/dates';
import { parseNumber, parseResultValue } from '../shared/values/numbers';

function observationValue(given: unknown): IDataObject {
	const { value, precision } = parseResultValue(given);
	return { observation_value: value, ...(precision && { observation_value_precision: precision }) };
}

// Numbers and switches are text and dropdowns here: n8n sends every field of a sub-form, and a
// default of 0 or "no" would be stored as a finding.
export const testResultItems: Field = {
	displayName: 'Result Items',
	name: 'testResultItems',
	type: 'fixedCollection',
	typeOptions: { multipleValues: true },
	placeholder: 'Add result item',
	default: {},
	options: [
		{
			displayName: 'Result Item',
			name: 'item',
			// eslint-disable-next-line n8n-nodes-base/node-param-fixed-collection-type-unsorted-items -- in the order of a laboratory report
			values: [
				{
					displayName: 'Name',
					name: 'observationName',
					type: 'string',
					default: '',
					placeholder: 'e.g. Haemoglobin',
				},
				{
					displayName: 'Code',
					name: 'observationCode',
					type: 'string',
					default: '',
				},
				{
					displayName: 'Value',
					name: 'observationValue',
					type: 'string',
					default: '',
					placeholder: 'e.g. 5.4 or <0.5',
					wire: { expand: observationValue },
				},
				{
					displayName: 'Precision',
					name: 'observationValuePrecision',
					type: 'options',
					options: [
						{ name: 'As the Value Says', value: '' },
						{ name: 'Exactly', value: '=' },
						{ name: 'Less Than', value: '<' },
						{ name: 'More Than', value: '>' },
					],
					default: '',
				},
				{
					displayName: 'Units',
					name: 'observationValueUnits',
					type: 'string',
					default: '',
					placeholder: 'e.g. g/L',
				},
				{
					displayName: 'Observation Text',
					name: 'observationText',
					type: 'string',
					default: '',
					description: 'For a result that is not a number',
				},
				{
					displayName: 'Reference Range From',
					name: 'referenceRangeLowerBound',
					type: 'string',
					default: '',
					wire: { parse: parseNumber },
				},
				{
					displayName: 'Reference Range To',
					name: 'referenceRangeUpperBound',
					type: 'string',
					default: '',
					wire: { parse: parseNumber },
				},
				{
					displayName: 'Abnormal',
					name: 'isAbnormal',
					type: 'options',
					options: [
						{ name: 'Not Stated', value: '' },
						{ name: 'No', value: 'no' },
						{ name: 'Yes', value: 'yes' },
					],
					default: '',
					wire: { parse: parseBoolean },
				},
				{
					displayName: 'Observed At',
					name: 'observedAt',
					type: 'dateTime',
					default: '',
					description: 'In London time. A day with no time means the start of that day.',
					wire: { parse: parseRangeStart },
				},
				{
					displayName: 'Status',
					name: 'status',
					type: 'options',
					options: [
						{ name: 'Not Stated', value: '' },
						{ name: 'Corrected', value: 'corrected' },
						{ name: 'Final', value: 'final' },
						{ name: 'Pending', value: 'pending' },
					],
					default: '',
				},
				{
					displayName: 'Notes',
					name: 'notes',
					type: 'string',
					typeOptions: { rows: 2 },
					default: '',
				},
			],
		},
	],
};
