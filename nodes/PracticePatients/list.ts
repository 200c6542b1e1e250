import { details, listOptions, paging, updateFields, writeOptions } from '../shared/fields/common';
import type { Field } from '../shared/fields/field';
import { forOperations, required } from '../shared/fields/field';
import { listId } from '../shared/fields/locators';
import { checkHasOneOf } from '../shared/routing/checks';
import type { Resource } from '../shared/routing/operation';
import { getMany, getOne } from '../shared/routing/reads';
import { create, remove, update } from '../shared/routing/writes';

const listName: Field = {
	displayName: 'Name',
	name: 'name',
	type: 'string',
	default: '',
	placeholder: 'e.g. Waiting list',
};

export const list: Resource = {
	name: 'list',
	operations: {
		displayName: 'Operation',
		name: 'operation',
		type: 'options',
		noDataExpression: true,
		options: [
			{
				name: 'Create',
				value: 'create',
				action: 'Create a list',
				description: 'Start a list of patients',
				routing: create({ path: '/v1/lists', grade: 'inferred', check: checkHasOneOf('name') }),
			},
			{
				name: 'Delete',
				value: 'delete',
				action: 'Delete a list',
				description: 'Delete a list of patients',
				routing: remove({ path: '/v1/lists/:list_id', grade: 'specified' }),
			},
			{
				name: 'Get',
				value: 'get',
				action: 'Get a list',
				description: 'Look up one list',
				routing: getOne({ path: '/v1/lists/:list_id', grade: 'specified' }),
			},
			{
				name: 'Get Many',
				value: 'getAll',
				action: 'Get many lists',
				description: "Look up many of the practice's lists",
				routing: getMany({ path: '/v1/lists', grade: 'specified' }),
			},
			{
				name: 'Update',
				value: 'update',
				action: 'Update a list',
				description: 'Rename a list',
				routing: update({ path: '/v1/lists/:list_id', grade: 'inferred' }),
			},
		],
		default: 'getAll',
	},
	fields: [
		...forOperations(['delete', 'get', 'update'], required(listId)),
		...forOperations(['create'], details(['name'], listName)),
		...forOperations(['update'], updateFields(listName)),
		...forOperations(['getAll'], ...paging, listOptions),
		...forOperations(['create', 'update'], writeOptions()),
	],
};
