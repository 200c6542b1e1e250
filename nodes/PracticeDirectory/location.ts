import { listOptions, paging } from '../shared/fields/common';
import { forOperations, required } from '../shared/fields/field';
import { locationId } from '../shared/fields/locators';
import type { Resource } from '../shared/routing/operation';
import { getMany, getOne } from '../shared/routing/reads';

export const location: Resource = {
	name: 'location',
	operations: {
		displayName: 'Operation',
		name: 'operation',
		type: 'options',
		noDataExpression: true,
		options: [
			{
				name: 'Get',
				value: 'get',
				action: 'Get a location',
				description: 'Look up one location',
				routing: getOne({
					path: '/v1/locations/:location_id',
					scope: 'locations.read',
					grade: 'specified',
				}),
			},
			{
				name: 'Get Many',
				value: 'getAll',
				action: 'Get many locations',
				description: "List many of the practice's locations",
				routing: getMany({ path: '/v1/locations', scope: 'locations.read', grade: 'specified' }),
			},
		],
		default: 'getAll',
	},
	fields: [
		...forOperations(['get'], required(locationId)),
		...forOperations(['getAll'], ...paging, listOptions),
	],
};
