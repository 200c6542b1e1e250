import { filters, listOptions, paging } from '../shared/fields/common';
import { patientId } from '../shared/fields/locators';
import type { Resource } from '../shared/routing/operation';
import { getMany } from '../shared/routing/reads';

export const transmission: Resource = {
	name: 'transmission',
	operations: {
		displayName: 'Operation',
		name: 'operation',
		type: 'options',
		noDataExpression: true,
		options: [
			{
				name: 'Get Many',
				value: 'getAll',
				action: 'Get many transmissions',
				description: 'Retrieve many messages that the practice has sent',
				routing: getMany({ path: '/v1/transmissions', grade: 'inferred' }),
			},
		],
		default: 'getAll',
	},
	fields: [...paging, filters(patientId), listOptions],
};
