import { checkHasOneOf } from '../shared/actions/checks';
import { getMany, getOne } from '../shared/actions/get';
import { resource } from '../shared/actions/resource';
import { remove, write } from '../shared/actions/writes';
import {
	details,
	dryRun,
	listOptions,
	options,
	paging,
	updateFields,
	writeOptions,
} from '../shared/fields/common';
import { field, required } from '../shared/fields/field';
import { listId } from '../shared/fields/locators';
import { API } from '../shared/model/api';

const listName = field({
	displayName: 'Name',
	name: 'name',
	type: 'string',
	default: '',
	placeholder: 'e.g. Waiting list',
});

export const list = resource('list', {
	displayName: 'Operation',
	name: 'operation',
	type: 'options',
	noDataExpression: true,
	options: [
		{
			name: 'Create',
			value: 'create',
			action: 'Create a list',
			description: 'Start an empty list of patients, such as a waiting list. Needs a name.',
			routing: write({
				endpoint: API.lists.create,
				fields: [details(['name'], listName), writeOptions()],
				check: checkHasOneOf('name'),
			}),
		},
		{
			name: 'Delete',
			value: 'delete',
			action: 'Delete a list',
			description:
				'Delete a whole list for good, by its name or ID. Its patients keep their records.',
			routing: remove({ endpoint: API.lists.delete, fields: [required(listId), options(dryRun)] }),
		},
		{
			name: 'Get',
			value: 'get',
			action: 'Get a list',
			description: 'Read one list by its name or ID, without its members',
			routing: getOne({ endpoint: API.lists.get, fields: [required(listId)] }),
		},
		{
			name: 'Get Many',
			value: 'getAll',
			action: 'Get many lists',
			description: 'Look up many lists of patients, without their members, to see which there are',
			routing: getMany({ endpoint: API.lists.list, fields: [...paging, listOptions] }),
		},
		{
			name: 'Update',
			value: 'update',
			action: 'Update a list',
			description: 'Rename a list. Needs its present name or ID, and the new name.',
			routing: write({
				endpoint: API.lists.update,
				fields: [required(listId), updateFields(listName), writeOptions()],
			}),
		},
	],
	default: 'getAll',
});
