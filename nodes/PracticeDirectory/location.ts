import { getMany, getOne } from '../shared/actions/get';
import { resource } from '../shared/actions/resource';
import { listOptions, paging } from '../shared/fields/common';
import { required } from '../shared/fields/field';
import { locationId } from '../shared/fields/locators';
import { API } from '../shared/model/api';

export const location = resource('location', {
	displayName: 'Operation',
	name: 'operation',
	type: 'options',
	noDataExpression: true,
	options: [
		{
			name: 'Get',
			value: 'get',
			action: 'Get a location',
			description: "Read the address of one of the practice's locations, by its name or ID",
			routing: getOne({ endpoint: API.locations.get, fields: [required(locationId)] }),
		},
		{
			name: 'Get Many',
			value: 'getAll',
			action: 'Get many locations',
			description:
				'List many locations with their addresses, to see where the practice sees patients',
			routing: getMany({ endpoint: API.locations.list, fields: [...paging, listOptions] }),
		},
	],
	default: 'getAll',
});
