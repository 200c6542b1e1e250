import type { IDataObject } from 'n8n-workflow';

import { Failure } from '../shared/api/failure';
import { details, updateFields, writeOptions } from '../shared/fields/common';
import type { Field } from '../shared/fields/field';
import { clearable, forOperations } from '../shared/fields/field';
import { clinicianId, idMode } from '../shared/fields/locators';
import { checkAfter } from '../shared/routing/checks';
import type { Resource } from '../shared/routing/operation';
import { create, remove, update } from '../shared/routing/writes';
import { parseIds } from '../shared/values/ids';
import { checkRecurrence, datesToSkip, recurrence } from './recurrence';

const periodFields: Field[] = [
	clinicianId,
	recurrence,
	datesToSkip,
	{
		displayName: 'Active',
		name: 'isActive',
		type: 'boolean',
		default: true,
		description: 'Whether the period counts in the diary',
	},
	{
		displayName: 'End Time',
		name: 'endTime',
		type: 'dateTime',
		default: '',
		description: 'For a single period, in London time',
	},
	{
		displayName: 'Notes',
		name: 'notes',
		type: 'string',
		typeOptions: { rows: 3 },
		default: '',
		description: 'Shown only to staff',
		wire: { clearable: true },
	},
	{
		displayName: 'Recurring',
		name: 'isRecurring',
		type: 'boolean',
		default: false,
		description:
			'Whether the period repeats. Adding a recurrence turns this on, and turning it off erases the recurrence.',
	},
	clearable({
		displayName: 'Room',
		name: 'roomId',
		type: 'resourceLocator',
		default: { mode: 'id', value: '' },
		modes: [idMode],
	}),
	{
		displayName: 'Service Variant IDs',
		name: 'serviceVariantIds',
		type: 'string',
		default: '',
		description: 'The variants that can be booked in the period, as a list or separated by commas',
		wire: { parse: parseIds },
	},
	{
		displayName: 'Start Time',
		name: 'startTime',
		type: 'dateTime',
		default: '',
		description: 'For a single period, in London time',
	},
	{
		displayName: 'Type',
		name: 'availabilityType',
		type: 'options',
		options: [
			{ name: 'Available', value: 'availability' },
			{ name: 'Unavailable', value: 'unavailability' },
		],
		default: 'availability',
	},
];

function checkPeriod(values: IDataObject): void {
	checkAfter(values, ['start_time', 'Start Time'], ['end_time', 'End Time']);
	checkRecurrence(values);
}

function checkNewPeriod(values: IDataObject): void {
	checkPeriod(values);
	if (values.recurring_strategy || (values.start_time && values.end_time && !values.is_recurring))
		return;
	throw new Failure(
		'The period has no times',
		"Under 'Details', fill in 'Start Time' and 'End Time', or add a 'Recurrence'.",
	);
}

const onePeriod = '/v1/availability_periods/:availability_period_id';

export const availabilityPeriod: Resource = {
	name: 'availabilityPeriod',
	operations: {
		displayName: 'Operation',
		name: 'operation',
		type: 'options',
		noDataExpression: true,
		options: [
			{
				name: 'Create',
				value: 'create',
				action: 'Create an availability period',
				description: 'Add working hours or an absence to a diary',
				routing: create({
					path: '/v1/availability_periods',
					grade: 'inferred',
					check: checkNewPeriod,
				}),
			},
			{
				name: 'Delete',
				value: 'delete',
				action: 'Delete an availability period',
				description: 'Take working hours or an absence out of a diary',
				routing: remove({ path: onePeriod, grade: 'specified' }),
			},
			{
				name: 'Update',
				value: 'update',
				action: 'Update an availability period',
				description: 'Change working hours or an absence',
				routing: update({ path: onePeriod, grade: 'inferred', check: checkPeriod }),
			},
		],
		default: 'create',
	},
	fields: [
		...forOperations(['delete', 'update'], {
			displayName: 'Availability Period',
			name: 'availabilityPeriodId',
			type: 'resourceLocator',
			default: { mode: 'id', value: '' },
			required: true,
			modes: [idMode],
		}),
		...forOperations(
			['create'],
			details(['clinicianId', 'availabilityType', 'startTime', 'endTime'], ...periodFields),
		),
		...forOperations(['update'], updateFields(...periodFields)),
		...forOperations(['create', 'update'], writeOptions()),
	],
};
