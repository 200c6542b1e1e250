import { listOptions, paging, writeOptions } from '../shared/fields/common';
import { forOperations, required } from '../shared/fields/field';
import { listId, patientId, pickerModes } from '../shared/fields/locators';
import type { Resource } from '../shared/routing/operation';
import { getMany } from '../shared/routing/reads';
import { create, remove } from '../shared/routing/writes';

export const listMember: Resource = {
	name: 'listMember',
	operations: {
		displayName: 'Operation',
		name: 'operation',
		type: 'options',
		noDataExpression: true,
		options: [
			{
				name: 'Add',
				value: 'add',
				action: 'Add a patient to a list',
				description: 'Make a patient a member of a list',
				routing: create({ path: '/v1/lists/:list_id/members', grade: 'inferred' }),
			},
			{
				name: 'Get Many',
				value: 'getAll',
				action: 'Get many list members',
				description: 'Look up many members of a list',
				routing: getMany({ path: '/v1/lists/:list_id/members', grade: 'specified' }),
			},
			{
				name: 'Remove',
				value: 'remove',
				action: 'Remove a member from a list',
				description: 'Take a patient off a list',
				routing: remove({ path: '/v1/lists/:list_id/members/:list_member_id', grade: 'specified' }),
			},
		],
		default: 'getAll',
	},
	fields: [
		required(listId),
		...forOperations(['add'], required(patientId), writeOptions()),
		...forOperations(['getAll'], ...paging, listOptions),
		...forOperations(['remove'], {
			displayName: 'List Member',
			name: 'listMemberId',
			type: 'resourceLocator',
			default: { mode: 'list', value: '' },
			required: true,
			description: "The 'ID' that Get Many gives for the member",
			typeOptions: { loadOptionsDependsOn: ['listId.value'] },
			modes: pickerModes('searchListMembers'),
		}),
	],
};
