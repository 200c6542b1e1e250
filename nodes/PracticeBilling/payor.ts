import { checkNotBefore } from '../shared/actions/checks';
import { getMany, getOne } from '../shared/actions/get';
import { resource } from '../shared/actions/resource';
import { write } from '../shared/actions/writes';
import type { Collection } from '../shared/fields/common';
import { details, listOptions, paging, updateFields, writeOptions } from '../shared/fields/common';
import { addressFields, nameFields } from '../shared/fields/contact';
import { fields, required } from '../shared/fields/field';
import { patientId, payorId } from '../shared/fields/locators';
import type { ValuesOf } from '../shared/fields/valueTypes';
import { API } from '../shared/model/api';
import { parseDate } from '../shared/values/dates';
import { alternativePayorId } from './alternativePayor';
import { insuranceCompanyId } from './insuranceCompany';

const POLICY_DATE = { parse: parseDate, clearable: true } as const;

const payorFields = fields(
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
);

function checkPolicy(values: ValuesOf<[Collection<typeof payorFields>]>): void {
	checkNotBefore(
		values,
		['insurance_policy_start_date', 'Policy Start Date'],
		['insurance_policy_end_date', 'Policy End Date'],
	);
}

export const payor = resource('payor', {
	displayName: 'Operation',
	name: 'operation',
	type: 'options',
	noDataExpression: true,
	options: [
		{
			name: 'Create',
			value: 'create',
			action: 'Create a payor',
			description:
				"Record who pays for a patient, such as an insurance policy. Needs the patient's ID.",
			routing: write({
				endpoint: API.payors.create,
				fields: [
					required(patientId),
					details(['payorType', 'insuranceCompanyId', 'insurancePolicyNumber'], ...payorFields),
					writeOptions(),
				],
				check: checkPolicy,
			}),
		},
		{
			name: 'Get',
			value: 'get',
			action: 'Get a payor',
			description: 'Read one insurance policy or other payor of a patient. Needs the IDs of both.',
			routing: getOne({
				endpoint: API.payors.get,
				fields: [required(patientId), required(payorId)],
			}),
		},
		{
			name: 'Get Many',
			value: 'getAll',
			action: 'Get many payors',
			description:
				"List many payors of one patient, to see who pays and under which policy. Needs the patient's ID.",
			routing: getMany({
				endpoint: API.payors.list,
				fields: [required(patientId), ...paging, listOptions],
			}),
		},
		{
			name: 'Update',
			value: 'update',
			action: 'Update a payor',
			description:
				"Change a patient's policy number, authorization code or other payor details. Needs the IDs of the patient and the payor.",
			routing: write({
				endpoint: API.payors.update,
				fields: [
					required(patientId),
					required(payorId),
					updateFields(...payorFields),
					writeOptions(),
				],
				check: checkPolicy,
			}),
		},
	],
	default: 'getAll',
});
