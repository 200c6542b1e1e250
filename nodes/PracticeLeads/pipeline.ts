import { listOptions, paging } from '../shared/fields/common';
import type { Resource } from '../shared/routing/operation';
import { getMany } from '../shared/routing/reads';

export const pipeline: Resource = {
	name: 'pipeline',
	operations: {
		displayName: 'Operation',
		name: 'operation',
		type: 'options',
		noDataExpression: true,
		options: [
			{
				name: 'Get Many',
				value: 'getAll',
				action: 'Get many pipelines',
				description: 'Retrieve many pipelines with their stages',
				routing: getMany({ path: '/v1/lead_pipelines', grade: 'specified' }),
			},
		],
		default: 'getAll',
	},
	fields: [...paging, listOptions],
};
