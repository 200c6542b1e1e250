import { getMany } from '../shared/actions/get';
import { resource } from '../shared/actions/resource';
import { write } from '../shared/actions/writes';
import {
	additionalFields,
	filters,
	listOptions,
	paging,
	textFormat,
	writeOptions,
} from '../shared/fields/common';
import { field, fields } from '../shared/fields/field';
import { patientId, pickedFrom } from '../shared/fields/locators';
import { staffMembers } from '../shared/lookup/directory';
import { API } from '../shared/model/api';
import { parseDate } from '../shared/values/dates';
import { parseId } from '../shared/values/ids';

const assignees = field({
	displayName: 'Assignees',
	name: 'assignees',
	type: 'fixedCollection',
	typeOptions: { multipleValues: true },
	placeholder: 'Add assignee',
	default: {},
	options: [
		{
			displayName: 'Assignee',
			name: 'assignee',
			values: [
				{
					displayName: 'Staff Member',
					name: 'assigneeId',
					type: 'resourceLocator',
					default: { mode: 'list', value: '' },
					...pickedFrom(staffMembers),
					wire: {
						expand: (id) => ({ assignee_type: 'staff_member', assignee_id: parseId(id) }),
						neverBlank: true,
					},
				},
			],
		},
	],
});

const taskFields = fields(
	{
		displayName: 'Content',
		name: 'content',
		type: 'string',
		typeOptions: { rows: 3 },
		required: true,
		default: '',
		description: 'What needs doing',
		wire: { html: 'perhaps' },
	},
	{
		displayName: 'Due Date',
		name: 'dueDate',
		type: 'dateTime',
		required: true,
		default: '',
		description: 'The day on which the task is due. Any time of day is ignored.',
		wire: { parse: parseDate },
	},
	additionalFields(
		assignees,
		patientId,
		{
			displayName: 'Remind Assignees',
			name: 'isRemindable',
			type: 'boolean',
			default: false,
			description: 'Whether staff may be reminded when the task is due',
		},
		{
			displayName: 'Urgent',
			name: 'isUrgent',
			type: 'boolean',
			default: false,
			description: 'Whether the task is marked as urgent',
		},
	),
	writeOptions(textFormat),
);

const taskFilters = filters(
	patientId,
	{
		displayName: 'Assignee',
		name: 'staffMemberId',
		type: 'resourceLocator',
		default: { mode: 'list', value: '' },
		...pickedFrom(staffMembers),
	},
	{
		displayName: 'Completed',
		name: 'isCompleted',
		type: 'boolean',
		default: false,
		description: 'Whether to list only the completed tasks, or only the open ones',
	},
);

export const task = resource('task', {
	displayName: 'Operation',
	name: 'operation',
	type: 'options',
	noDataExpression: true,
	options: [
		{
			name: 'Create',
			value: 'create',
			action: 'Create a task',
			description:
				'Ask staff to do something, or hand over what you cannot do yourself. Needs a text and a due date.',
			routing: write({ endpoint: API.tasks.create, fields: taskFields }),
		},
		{
			name: 'Get Many',
			value: 'getAll',
			action: 'Get many tasks',
			description:
				'List many tasks, such as the open ones of a patient or a staff member. Not every practice has this in its API.',
			routing: getMany({
				endpoint: API.tasks.list,
				fields: [...paging, taskFilters, listOptions],
			}),
		},
	],
	default: 'create',
});
