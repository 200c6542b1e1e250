import { listOptions, paging } from '../shared/fields/common';
import { forOperations, required } from '../shared/fields/field';
import { clinicianId } from '../shared/fields/locators';
import type { Resource } from '../shared/routing/operation';
import { getMany, getOne } from '../shared/routing/reads';

export const clinician: Resource = {
	name: 'clinician',
	operations: {
		displayName: 'Operation',
		name: 'operation',
		type: 'options',
		noDataExpression: true,
		options: [
			{
				name: 'Get',
				value: 'get',
				action: 'Get a clinician',
				description: 'Look up one clinician',
				routing: getOne({
					path: '/v1/clinicians/:clinician_id',
					scope: 'clinicians.read',
					grade: 'specified',
				}),
			},
			{
				name: 'Get Many',
				value: 'getAll',
				action: 'Get many clinicians',
				description: "List many of the practice's clinicians",
				routing: getMany({ path: '/v1/clinicians', scope: 'clinicians.read', grade: 'specified' }),
			},
		],
		default: 'getAll',
	},
	fields: [
		...forOperations(['get'], required(clinicianId)),
		...forOperations(['getAll'], ...paging, listOptions),
	],
};
