import type { IDataObject } from 'n8n-workflow';

import { checkNamesSomeone } from '../shared/actions/checks';
import { getMany, getOne } from '../shared/actions/get';
import { operation } from '../shared/actions/operation';
import { resource } from '../shared/actions/resource';
import { write } from '../shared/actions/writes';
import {
	details,
	filters,
	listOptions,
	paging,
	simplify,
	updateFields,
	writeOptions,
} from '../shared/fields/common';
import { personFields, sexChoices } from '../shared/fields/contact';
import { fields, required } from '../shared/fields/field';
import { patientId } from '../shared/fields/locators';
import type { ValuesOf } from '../shared/fields/valueTypes';
import { idQueries } from '../shared/lookup/patients';
import { API } from '../shared/model/api';
import { phoneNumbers } from '../shared/model/people';
import type { Patient } from '../shared/model/records/people';
import { pick } from '../shared/model/shape';
import { parseUncheckedDateOfBirth } from '../shared/values/birthDates';
import { parseIds, parseNhsNumber } from '../shared/values/ids';
import { parseE164 } from '../shared/values/phones';
import { parseEmail } from '../shared/values/text';
import { allowSimilar } from './allowSimilar';
import {
	finishRegistration,
	registeredPatient,
	registrationLocks,
	justRegisteredPatient,
} from './createPatient';
import { duplicateFields, findDuplicates } from './duplicates';
import { exportFields, exportPatient } from './export';
import { checkEnoughDetails, findFields, findPatient } from './findPatient';
import { importPatients } from './import';
import { checkWithinReach, selectFields, selectPatients } from './select';

export function simplifyPatient(record: Patient): IDataObject {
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
		...phoneNumbers(record),
		...pick(
			record,
			'is_opted_out_of_sms',
			'nhs_number',
			'postcode',
			'patient_number',
			'created_at',
			'updated_at',
		),
	};
}

function splitIds({ 'ids[]': ids }: ValuesOf<[typeof patientFilters]>): IDataObject[] {
	// 'Extra Query' may have replaced the list.
	return Array.isArray(ids) ? idQueries(ids) : [{}];
}

const patientFields = fields(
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
);

const patientFilters = filters(
	{
		displayName: 'Date of Birth',
		name: 'dateOfBirth',
		type: 'string',
		default: '',
		placeholder: 'e.g. 03/04/1985',
		wire: { parse: parseUncheckedDateOfBirth, identifies: true },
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

export const patient = resource('patient', {
	displayName: 'Operation',
	name: 'operation',
	type: 'options',
	noDataExpression: true,
	options: [
		{
			name: 'Create',
			value: 'create',
			action: 'Create or find a patient',
			description:
				'Register a new patient. Give at least their name and date of birth. It answers with the patient if they are already registered, and refuses one who may be.',
			routing: write({
				endpoint: API.patients.create,
				fields: [
					details(['firstName', 'lastName', 'dateOfBirth', 'email', 'mobile'], ...patientFields),
					simplify,
					writeOptions(allowSimilar),
				],
				check: checkNamesSomeone,
				simplify: simplifyPatient,
				existing: registeredPatient,
				locks: registrationLocks,
				lastCheck: justRegisteredPatient,
				finish: finishRegistration,
			}),
		},
		{
			name: 'Export',
			value: 'export',
			action: 'Export all that is held on a patient',
			description:
				"Get one patient's records and files as a zip with a summary page, as for a data request. It needs the patient ID, which Find gives.",
			routing: operation({ endpoint: API.patients.get, fields: exportFields, run: exportPatient }),
		},
		{
			name: 'Find',
			value: 'find',
			action: 'Find a patient',
			description:
				'Identify one patient from their name and date of birth, or other details. Use it first, to get the patient ID that other operations need. It answers found, none or ambiguous.',
			routing: operation({
				endpoint: API.patients.list,
				fields: findFields,
				check: checkEnoughDetails,
				run: findPatient,
				simplify: simplifyPatient,
			}),
		},
		{
			name: 'Find Duplicates',
			value: 'findDuplicates',
			action: 'Find duplicate patients',
			description:
				'Read every patient, and group the records that are or may be of one person, with the reasons',
			routing: operation({
				endpoint: API.patients.list,
				fields: duplicateFields,
				run: findDuplicates,
				simplify: simplifyPatient,
			}),
		},
		{
			name: 'Get',
			value: 'get',
			action: 'Get a patient',
			description: "Read one patient's details. It needs the patient ID, which Find gives.",
			routing: getOne({
				endpoint: API.patients.get,
				fields: [required(patientId), simplify],
				simplify: simplifyPatient,
			}),
		},
		{
			name: 'Get Many',
			value: 'getAll',
			action: 'Get many patients',
			description:
				'List many patients, or those who share an exact detail. To identify one person, use Find.',
			routing: getMany({
				endpoint: API.patients.list,
				fields: [...paging, patientFilters, simplify, listOptions],
				split: splitIds,
				simplify: simplifyPatient,
			}),
		},
		{
			name: 'Import',
			value: 'import',
			action: 'Import patients from a sheet',
			description:
				'Add the patients of a spreadsheet or CSV who are not yet registered, and report on every row',
			routing: importPatients,
		},
		{
			name: 'Select',
			value: 'select',
			action: 'Select patients to contact',
			description:
				'List the patients who were last seen before a day, have no visit to come, or have a birthday. It leaves out those who have died or opted out.',
			routing: operation({
				endpoint: API.patients.list,
				fields: selectFields,
				check: checkWithinReach,
				run: selectPatients,
				simplify: simplifyPatient,
			}),
		},
		{
			name: 'Update',
			value: 'update',
			action: 'Update a patient',
			description:
				"Change a patient's details. It needs the patient ID, which Find gives, and only the details that change.",
			routing: write({
				endpoint: API.patients.update,
				fields: [required(patientId), updateFields(...patientFields), simplify, writeOptions()],
				simplify: simplifyPatient,
			}),
		},
	],
	default: 'getAll',
});
