import { getMany } from '../shared/actions/get';
import { resource } from '../shared/actions/resource';
import { listOptions, paging } from '../shared/fields/common';
import { API } from '../shared/model/api';

export const pipeline = resource('pipeline', {
	displayName: 'Operation',
	name: 'operation',
	type: 'options',
	noDataExpression: true,
	options: [
		{
			name: 'Get Many',
			value: 'getAll',
			action: 'Get many pipelines',
			description: 'List many pipelines with their stages, to see where a lead can be moved',
			routing: getMany({ endpoint: API.leadPipelines.list, fields: [...paging, listOptions] }),
		},
	],
	default: 'getAll',
});
