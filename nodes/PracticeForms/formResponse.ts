import type { IDataObject } from 'n8n-workflow';

import { recordOf } from '../shared/api/json';
import {
	additionalFields,
	listOptions,
	paging,
	simplify,
	writeOptions,
} from '../shared/fields/common';
import type { Field } from '../shared/fields/field';
import { forOperations, required } from '../shared/fields/field';
import { bookingId, idMode, patientId, pickerModes } from '../shared/fields/locators';
import { pick } from '../shared/routing/call';
import type { Resource } from '../shared/routing/operation';
import { getMany, getOne } from '../shared/routing/reads';
import { create } from '../shared/routing/writes';
import { parseRangeEnd } from '../shared/values/dates';
import { answersByTitle } from './answers';

export function simplifyFormResponse(response: IDataObject): IDataObject {
	const form = recordOf(response.digital_form);
	return {
		...pick(response, 'id', 'status', 'patient_id', 'booking_id'),
		digital_form_id: form.id ?? null,
		digital_form_title: form.title ?? null,
		...pick(response, 'due_at', 'completed_at', 'total_score'),
		answers_by_title: answersByTitle(response),
	};
}

export const digitalFormId: Field = {
	displayName: 'Form',
	name: 'digitalFormId',
	type: 'resourceLocator',
	default: { mode: 'list', value: '' },
	modes: pickerModes('searchForms'),
};

const responses = {
	path: '/v1/digital_form_responses',
	grade: 'inferred',
	simplify: simplifyFormResponse,
} as const;

export const formResponse: Resource = {
	name: 'formResponse',
	operations: {
		displayName: 'Operation',
		name: 'operation',
		type: 'options',
		noDataExpression: true,
		options: [
			{
				name: 'Create',
				value: 'create',
				action: 'Send a form to a patient',
				description: 'Ask a patient to fill in a form',
				routing: create(responses),
			},
			{
				name: 'Get',
				value: 'get',
				action: 'Get a form response',
				description: 'Look up one response with its answers',
				routing: getOne({ ...responses, path: `${responses.path}/:form_response_id` }),
			},
			{
				name: 'Get Many',
				value: 'getAll',
				action: 'Get many form responses',
				description: "List many of one patient's responses",
				routing: getMany(responses),
			},
		],
		default: 'getAll',
	},
	fields: [
		...forOperations(['create'], {
			displayName:
				'This sends the form to the patient straight away. The API has no switch to hold it back.',
			name: 'sendNotice',
			type: 'notice',
			default: '',
		}),
		...forOperations(['create', 'getAll'], required(patientId)),
		...forOperations(
			['create'],
			required(digitalFormId),
			additionalFields(bookingId, {
				displayName: 'Due At',
				name: 'dueAt',
				type: 'dateTime',
				default: '',
				description: 'In London time. A day with no time means the end of that day.',
				wire: { parse: parseRangeEnd },
			}),
		),
		...forOperations(['get'], {
			displayName: 'Form Response',
			name: 'formResponseId',
			type: 'resourceLocator',
			required: true,
			default: { mode: 'id', value: '' },
			modes: [idMode],
		}),
		...forOperations(['getAll'], ...paging),
		simplify,
		...forOperations(['getAll'], listOptions),
		...forOperations(['create'], writeOptions()),
	],
};
