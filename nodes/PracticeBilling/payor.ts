import type { IDataObject } from 'n8n-workflow';

import { details, listOptions, paging, updateFields, writeOptions } from '../shared/fields/common';
import { addressFields, nameFields } from '../shared/fields/contact';
import type { Field } from '../shared/fields/field';
import { forOperations, required } from '../shared/fields/field';
import { patientId, payorId } from '../shared/fields/locators';
import { checkNotBefore } from '../shared/routing/checks';
import type { Resource } from '../shared/routing/operation';
import { getMany, getOne } from '../shared/routing/reads';
import { create, update } from '../shared/routing/writes';
import { parseDate } from '../shared/values/dates';
import { alternativePayorId } from './alternativePayor';
import { insuranceCompanyId } from './insuranceCompany';

const POLICY_DATE = { parse: parseDate, clearable: true } as const;

const payorFields: Field[] = [
	...nameFields,
	...addressFields,
	alternativePayorId,
	insuranceCompanyId,
	{
		displayName: 'Authorization Code',
		name: 'insuranceAuthorizationCode',
		type: 'string',
		default: '',
		wire: { clearable: true },
	},
	{
		displayName: 'Notes',
		name: 'notes',
		type: 'string',
		typeOptions: { rows: 3 },
		default: '',
		wire: { clearable: true },
	},
	{
		displayName: 'Payor Type',
		name: 'payorType',
		type: 'options',
		options: [
			{ name: 'Insurance Company', value: 'insurance_company' },
			{ name: 'Patient', value: 'patient' },
		],
		default: 'insurance_company',
		description: 'The API may have more types. Give one of those as an expression.',
	},
	{
		displayName: 'Policy End Date',
		name: 'insurancePolicyEndDate',
		type: 'dateTime',
		default: '',
		wire: POLICY_DATE,
	},
	{
		displayName: 'Policy Number',
		name: 'insurancePolicyNumber',
		type: 'string',
		default: '',
		wire: { clearable: true },
	},
	{
		displayName: 'Policy Start Date',
		name: 'insurancePolicyStartDate',
		type: 'dateTime',
		default: '',
		wire: POLICY_DATE,
	},
];

function checkPolicy(values: IDataObject): void {
	checkNotBefore(
		values,
		['insurance_policy_start_date', 'Policy Start Date'],
		['insurance_policy_end_date', 'Policy End Date'],
	);
}

const payors = {
	path: '/v1/patients/:patient_id/payors',
	grade: 'inferred',
	check: checkPolicy,
} as const;
const onePayor = { ...payors, path: `${payors.path}/:payor_id` };

export const payor: Resource = {
	name: 'payor',
	operations: {
		displayName: 'Operation',
		name: 'operation',
		type: 'options',
		noDataExpression: true,
		options: [
			{
				name: 'Create',
				value: 'create',
				action: 'Create a payor',
				description: 'Record who pays for a patient, such as an insurance policy',
				routing: create(payors),
			},
			{
				name: 'Get',
				value: 'get',
				action: 'Get a payor',
				description: "Look up one of a patient's payors",
				routing: getOne(onePayor),
			},
			{
				name: 'Get Many',
				value: 'getAll',
				action: 'Get many payors',
				description: "List many of a patient's payors",
				routing: getMany(payors),
			},
			{
				name: 'Update',
				value: 'update',
				action: 'Update a payor',
				description: "Change one of a patient's payors",
				routing: update(onePayor),
			},
		],
		default: 'getAll',
	},
	fields: [
		required(patientId),
		...forOperations(['get', 'update'], required(payorId)),
		...forOperations(
			['create'],
			details(['payorType', 'insuranceCompanyId', 'insurancePolicyNumber'], ...payorFields),
		),
		...forOperations(['update'], updateFields(...payorFields)),
		...forOperations(['getAll'], ...paging, listOptions),
		...forOperations(['create', 'update'], writeOptions()),
	],
};
