import type { IDataObject } from 'n8n-workflow';

import { getMany, getOne } from '../shared/actions/get';
import { resource } from '../shared/actions/resource';
import { write } from '../shared/actions/writes';
import {
	additionalFields,
	filters,
	listOptions,
	paging,
	simplify,
	writeOptions,
} from '../shared/fields/common';
import { field, fields, required } from '../shared/fields/field';
import { bookingId, patientId, pickedFrom } from '../shared/fields/locators';
import { present } from '../shared/jobs/call';
import { byPatient, patientsEntry, readPatientNames } from '../shared/lookup/patientRecords';
import { picker } from '../shared/lookup/picker';
import { answersByTitle } from '../shared/model/answers';
import { API } from '../shared/model/api';
import type { FormResponse } from '../shared/model/records/forms';
import { pick } from '../shared/model/shape';
import { parseRangeEnd } from '../shared/values/dates';
import { refuseDeceased, skipDeceasedCheck } from './deceased';
import { forms } from './form';
import { noteSentForm } from './sentForms';

export function simplifyFormResponse(response: FormResponse): IDataObject {
	const form = response.digital_form;
	return {
		...pick(response, 'id', 'status', 'patient_id', 'booking_id'),
		digital_form_id: form?.id ?? null,
		digital_form_title: form?.title ?? null,
		...pick(response, 'due_at', 'completed_at', 'total_score'),
		answers_by_title: answersByTitle(response),
		...pick(response, 'created_at', 'updated_at'),
	};
}

export const digitalFormId = field({
	displayName: 'Form',
	name: 'digitalFormId',
	type: 'resourceLocator',
	default: { mode: 'list', value: '' },
	...pickedFrom(forms),
});

const formResponses = picker<FormResponse>('searchFormResponses', {
	...byPatient({
		ofPatient: (patient_id) => [{ endpoint: API.formResponses.list, query: { patient_id } }],
		// The API lists responses only for a patient.
		ofEveryone: () => [],
	}),
	readNames: readPatientNames,
	entries: (response, search) => [
		patientsEntry(response, search, response.digital_form?.title, response.status),
	],
});

const formResponseId = field({
	displayName: 'Form Response',
	name: 'formResponseId',
	type: 'resourceLocator',
	required: true,
	default: { mode: 'list', value: '' },

	...pickedFrom(formResponses, {
		hint: "Search by the patient's whole name, email or date of birth",
		searchFilterRequired: true,
	}),
});

const responseFilters = filters({ ...digitalFormId, wire: { local: true } });

const sendFields = fields(
	{
		displayName:
			'This sends the form to the patient straight away. The API has no switch to hold it back.',
		name: 'sendNotice',
		type: 'notice',
		default: '',
	},
	required(patientId),
	required(digitalFormId),
	additionalFields(bookingId, {
		displayName: 'Due At',
		name: 'dueAt',
		type: 'dateTime',
		default: '',
		description: 'In London time. A day with no time means the end of that day.',
		wire: { parse: parseRangeEnd },
	}),
	simplify,
	writeOptions(skipDeceasedCheck),
);

export const formResponse = resource('formResponse', {
	displayName: 'Operation',
	name: 'operation',
	type: 'options',
	noDataExpression: true,
	options: [
		{
			name: 'Create',
			value: 'create',
			action: 'Send a form to a patient',
			description:
				"Send a patient a form to fill in, at once. Needs the patient's ID, and the form's name or ID.",
			routing: write({
				endpoint: API.formResponses.create,
				fields: sendFields,
				simplify: simplifyFormResponse,
				existing: refuseDeceased,
				finish(call, { body }) {
					noteSentForm(call.api, call.values.patient_id);
					return present(call, body);
				},
			}),
		},
		{
			name: 'Get',
			value: 'get',
			action: 'Get a form response',
			description: "Read a patient's answers and score for one form. Needs the response's ID.",
			routing: getOne({
				endpoint: API.formResponses.get,
				fields: [formResponseId, simplify],
				simplify: simplifyFormResponse,
			}),
		},
		{
			name: 'Get Many',
			value: 'getAll',
			action: 'Get many form responses',
			description:
				"List many forms sent to one patient, to see which are completed and what they say. Needs the patient's ID.",
			routing: getMany({
				endpoint: API.formResponses.list,
				fields: [required(patientId), ...paging, responseFilters, simplify, listOptions],
				matches: ({ digital_form }, _, { digitalFormId }) =>
					!digitalFormId || digital_form?.id === digitalFormId,
				simplify: simplifyFormResponse,
			}),
		},
	],
	default: 'getAll',
});
