import type { IDataObject } from 'n8n-workflow';

import {
	details,
	filters,
	listOptions,
	paging,
	simplify,
	updateFields,
	writeOptions,
} from '../shared/fields/common';
import { contactNumber, personFields, sexChoices } from '../shared/fields/contact';
import type { Field } from '../shared/fields/field';
import { forOperations, required } from '../shared/fields/field';
import { patientId } from '../shared/fields/locators';
import { pick, present } from '../shared/routing/call';
import { checkNamesSomeone } from '../shared/routing/checks';
import type { Resource } from '../shared/routing/operation';
import { getMany, getOne } from '../shared/routing/reads';
import { create, update } from '../shared/routing/writes';
import { parseDate } from '../shared/values/dates';
import { parseIds, parseNhsNumber } from '../shared/values/ids';
import { parseE164 } from '../shared/values/phones';
import { parseEmail } from '../shared/values/text';

const MAX_IDS_PER_REQUEST = 25;

export function simplifyPatient(record: IDataObject): IDataObject {
	return {
		...pick(
			record,
			'id',
			'display_name',
			'first_name',
			'last_name',
			'date_of_birth',
			'sex',
			'email',
		),
		phone_number: contactNumber(record),
		...pick(record, 'is_opted_out_of_sms', 'nhs_number', 'postcode'),
	};
}

function splitIds(query: IDataObject): IDataObject[] {
	const ids = query['ids[]'];
	if (!Array.isArray(ids)) return [query];
	return Array.from({ length: Math.ceil(ids.length / MAX_IDS_PER_REQUEST) }, (_, index) => ({
		...query,
		'ids[]': ids.slice(index * MAX_IDS_PER_REQUEST, (index + 1) * MAX_IDS_PER_REQUEST),
	}));
}

const patientFields: Field[] = [
	...personFields,
	{
		displayName: 'NHS Number',
		name: 'nhsNumber',
		type: 'string',
		default: '',
		placeholder: 'e.g. 999 000 0018',
		wire: { parse: parseNhsNumber, clearable: true },
	},
	{
		displayName: 'Sex',
		name: 'sex',
		type: 'options',
		options: sexChoices,
		default: 'female',
		wire: { clearable: true },
	},
];

const patientFilters: Field = filters(
	{
		displayName: 'Date of Birth',
		name: 'dateOfBirth',
		type: 'string',
		default: '',
		placeholder: 'e.g. 03/04/1985',
		wire: { parse: parseDate, identifies: true },
	},
	{
		displayName: 'Email',
		name: 'email',
		type: 'string',
		default: '',
		placeholder: 'e.g. name@example.com',
		wire: { parse: parseEmail, identifies: true },
	},
	{
		displayName: 'First Name',
		name: 'firstName',
		type: 'string',
		default: '',
		description: 'The whole name, in any case',
		wire: { identifies: true },
	},
	{
		displayName: 'Last Name',
		name: 'lastName',
		type: 'string',
		default: '',
		description: 'The whole name, in any case',
		wire: { identifies: true },
	},
	{
		displayName: 'Patient IDs',
		name: 'ids',
		type: 'string',
		default: '',
		description: 'A list, or IDs separated by commas',
		wire: { key: 'ids[]', parse: parseIds, identifies: true },
	},
	{
		displayName: 'Phone Number',
		name: 'phoneNumber',
		type: 'string',
		default: '',
		placeholder: 'e.g. 07700 900123',
		wire: { parse: parseE164, identifies: true },
	},
);

export const patient: Resource = {
	name: 'patient',
	operations: {
		displayName: 'Operation',
		name: 'operation',
		type: 'options',
		noDataExpression: true,
		options: [
			{
				name: 'Create',
				value: 'create',
				action: 'Create or find a patient',
				description: 'Add a patient, or find the one that the practice already has',
				routing: create({
					path: '/v1/patients',
					grade: 'inferred',
					check: checkNamesSomeone,
					simplify: simplifyPatient,
					finish: (call, { body, status }) => ({
						json: { ...present(call, body).json, was_created: status === 201 },
					}),
				}),
			},
			{
				name: 'Get',
				value: 'get',
				action: 'Get a patient',
				description: 'Look up one patient',
				routing: getOne({
					path: '/v1/patients/:patient_id',
					scope: 'patients.read',
					grade: 'specified',
					simplify: simplifyPatient,
				}),
			},
			{
				name: 'Get Many',
				value: 'getAll',
				action: 'Get many patients',
				description: 'Retrieve many patients, or find them by exact details',
				routing: getMany({
					path: '/v1/patients',
					scope: 'patients.read',
					grade: 'reported',
					split: splitIds,
					simplify: simplifyPatient,
				}),
			},
			{
				name: 'Update',
				value: 'update',
				action: 'Update a patient',
				description: "Change a patient's details",
				routing: update({
					path: '/v1/patients/:patient_id',
					grade: 'inferred',
					simplify: simplifyPatient,
				}),
			},
		],
		default: 'getAll',
	},
	fields: [
		...forOperations(['get', 'update'], required(patientId)),
		...forOperations(
			['create'],
			details(['firstName', 'lastName', 'dateOfBirth', 'email', 'mobile'], ...patientFields),
		),
		...forOperations(['update'], updateFields(...patientFields)),
		...forOperations(['getAll'], ...paging, patientFilters),
		simplify,
		...forOperations(['getAll'], listOptions),
		...forOperations(['create', 'update'], writeOptions()),
	],
};
