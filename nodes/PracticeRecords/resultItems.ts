import { field, fields } from '../shared/fields/field';
import { parseChoice } from '../shared/values/choices';
import { parseRangeStart } from '../shared/values/dates';
import { findResultStatus, parseAbnormal } from '../shared/values/labResults';
import { parseNumber } from '../shared/values/numbers';
import { isBlank, parseLine } from '../shared/values/text';
import { boundsOf, observationOf, upperBoundOf } from './observations';

const statuses = [
	{ name: 'Not Stated', value: '' },
	{ name: 'Corrected', value: 'corrected' },
	{ name: 'Final', value: 'final' },
	{ name: 'Pending', value: 'pending' },
];

// In the order of a laboratory report.
// Numbers and switches are text and dropdowns here: n8n sends every field of a sub-form, and a
// default of 0 or "no" would be stored as a finding.
const itemFields = fields(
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
		placeholder: 'e.g. 5.4, <0.5 or Negative',
		description: 'As the laboratory writes it, with any flag or units',
		wire: {
			expand: (value, { observationValueUnits: units }) =>
				observationOf(value, isBlank(units) ? undefined : parseLine(units)),
		},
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
		displayName: 'Reference Range',
		name: 'referenceRange',
		type: 'string',
		default: '',
		placeholder: 'e.g. 3.5-5.3 or <30',
		description: 'Both bounds in one, in place of the two fields below',
		wire: { expand: boundsOf },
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
		wire: {
			expand: (value, { referenceRangeLowerBound }) =>
				upperBoundOf(value, referenceRangeLowerBound),
		},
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
		wire: { parse: parseAbnormal },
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
		options: statuses,
		default: '',
		wire: { parse: (value) => findResultStatus(value) ?? parseChoice(value, statuses) },
	},
	{
		displayName: 'Notes',
		name: 'notes',
		type: 'string',
		typeOptions: { rows: 2 },
		default: '',
	},
);

export const testResultItems = field({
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
			values: itemFields,
		},
	],
});
