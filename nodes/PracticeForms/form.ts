import { listOptions, paging } from '../shared/fields/common';
import { forOperations } from '../shared/fields/field';
import { pickerModes } from '../shared/fields/locators';
import type { Resource } from '../shared/routing/operation';
import { getMany, getOne } from '../shared/routing/reads';

export const form: Resource = {
	name: 'form',
	operations: {
		displayName: 'Operation',
		name: 'operation',
		type: 'options',
		noDataExpression: true,
		options: [
			{
				name: 'Get',
				value: 'get',
				action: 'Get a form',
				description: 'Look up one form with its questions',
				routing: getOne({ path: '/v1/digital_forms/:form_id', grade: 'specified' }),
			},
			{
				name: 'Get Many',
				value: 'getAll',
				action: 'Get many forms',
				description: 'Retrieve many forms that can be sent to patients',
				routing: getMany({ path: '/v1/digital_forms', grade: 'specified' }),
			},
		],
		default: 'getAll',
	},
	fields: [
		...forOperations(['get'], {
			displayName: 'Form',
			name: 'formId',
			type: 'resourceLocator',
			default: { mode: 'list', value: '' },
			required: true,
			modes: pickerModes('searchForms'),
		}),
		...forOperations(['getAll'], ...paging, listOptions),
	],
};
