import { filters, listOptions, paging } from '../shared/fields/common';
import { forOperations, required } from '../shared/fields/field';
import { serviceId } from '../shared/fields/locators';
import type { Resource } from '../shared/routing/operation';
import { getMany, getOne } from '../shared/routing/reads';

export const service: Resource = {
	name: 'service',
	operations: {
		displayName: 'Operation',
		name: 'operation',
		type: 'options',
		noDataExpression: true,
		options: [
			{
				name: 'Get',
				value: 'get',
				action: 'Get a service',
				description: 'Look up one service with its variants',
				routing: getOne({
					path: '/v1/services/:service_id',
					scope: 'services.read',
					grade: 'specified',
				}),
			},
			{
				name: 'Get Many',
				value: 'getAll',
				action: 'Get many services',
				description: 'Retrieve many services with their variants',
				routing: getMany({ path: '/v1/services', scope: 'services.read', grade: 'reported' }),
			},
		],
		default: 'getAll',
	},
	fields: [
		...forOperations(['get'], required(serviceId)),
		...forOperations(
			['getAll'],
			...paging,
			filters({
				displayName: 'Bookable Online',
				name: 'isBookableOnline',
				type: 'boolean',
				default: true,
				description: 'Whether to list the services that patients can book online, or the others',
			}),
			listOptions,
		),
	],
};
