import { getMany, getOne } from '../shared/actions/get';
import { resource } from '../shared/actions/resource';
import { listOptions, paging } from '../shared/fields/common';
import { field } from '../shared/fields/field';
import { pickedFrom } from '../shared/fields/locators';
import { staffMembers } from '../shared/lookup/directory';
import { API } from '../shared/model/api';

const staffMemberId = field({
	displayName: 'Staff Member',
	name: 'staffMemberId',
	type: 'resourceLocator',
	default: { mode: 'list', value: '' },
	required: true,
	...pickedFrom(staffMembers),
});

export const staffMember = resource('staffMember', {
	displayName: 'Operation',
	name: 'operation',
	type: 'options',
	noDataExpression: true,
	options: [
		{
			name: 'Get',
			value: 'get',
			action: 'Get a staff member',
			description: 'Read one staff member, by name or ID',
			routing: getOne({ endpoint: API.staffMembers.get, fields: [staffMemberId] }),
		},
		{
			name: 'Get Many',
			value: 'getAll',
			action: 'Get many staff members',
			description: 'List many staff members, to choose whom to assign a task to',
			routing: getMany({ endpoint: API.staffMembers.list, fields: [...paging, listOptions] }),
		},
	],
	default: 'getAll',
});
