import { getMany } from '../shared/actions/get';
import { resource } from '../shared/actions/resource';
import { filters, listOptions, paging } from '../shared/fields/common';
import { patientId } from '../shared/fields/locators';
import { API } from '../shared/model/api';

export const transmission = resource('transmission', {
	displayName: 'Operation',
	name: 'operation',
	type: 'options',
	noDataExpression: true,
	options: [
		{
			name: 'Get Many',
			value: 'getAll',
			action: 'Get many transmissions',
			description:
				'List many messages that the practice has sent, to see whether a patient was contacted. Filter by patient.',
			routing: getMany({
				endpoint: API.transmissions.list,
				fields: [...paging, filters(patientId), listOptions],
			}),
		},
	],
	default: 'getAll',
});
