import { listOptions, paging } from '../shared/fields/common';
import { forOperations } from '../shared/fields/field';
import { pickerModes } from '../shared/fields/locators';
import type { Resource } from '../shared/routing/operation';
import { getMany, getOne } from '../shared/routing/reads';

export const staffMember: Resource = {
	name: 'staffMember',
	operations: {
		displayName: 'Operation',
		name: 'operation',
		type: 'options',
		noDataExpression: true,
		options: [
			{
				name: 'Get',
				value: 'get',
				action: 'Get a staff member',
				description: 'Look up one staff member',
				routing: getOne({ path: '/v1/staff_members/:staff_member_id', grade: 'specified' }),
			},
			{
				name: 'Get Many',
				value: 'getAll',
				action: 'Get many staff members',
				description: 'Retrieve many staff members, to whom tasks can be assigned',
				routing: getMany({ path: '/v1/staff_members', grade: 'specified' }),
			},
		],
		default: 'getAll',
	},
	fields: [
		...forOperations(['get'], {
			displayName: 'Staff Member',
			name: 'staffMemberId',
			type: 'resourceLocator',
			default: { mode: 'list', value: '' },
			required: true,
			modes: pickerModes('searchStaffMembers'),
		}),
		...forOperations(['getAll'], ...paging, listOptions),
	],
};
