import { getMany, getOne } from '../shared/actions/get';
import { resource } from '../shared/actions/resource';
import { filters, listOptions, paging } from '../shared/fields/common';
import { required } from '../shared/fields/field';
import { serviceId } from '../shared/fields/locators';
import { API } from '../shared/model/api';

const serviceFilters = filters({
	displayName: 'Bookable Online',
	name: 'isBookableOnline',
	type: 'boolean',
	default: true,
	description: 'Whether to list the services that patients can book online, or the others',
});

export const service = resource('service', {
	displayName: 'Operation',
	name: 'operation',
	type: 'options',
	noDataExpression: true,
	options: [
		{
			name: 'Get',
			value: 'get',
			action: 'Get a service',
			description: "Read one service's length, prices and variants, by its name or ID",
			routing: getOne({ endpoint: API.services.get, fields: [required(serviceId)] }),
		},
		{
			name: 'Get Many',
			value: 'getAll',
			action: 'Get many services',
			description:
				'List many services with their lengths, prices and variants, to see what can be booked',
			routing: getMany({
				endpoint: API.services.list,
				fields: [...paging, serviceFilters, listOptions],
			}),
		},
	],
	default: 'getAll',
});
