import { additionalFields, textFormat, writeOptions } from '../shared/fields/common';
import type { Field } from '../shared/fields/field';
import { forOperations } from '../shared/fields/field';
import { patientId, pickerModes } from '../shared/fields/locators';
import type { Resource } from '../shared/routing/operation';
import { create } from '../shared/routing/writes';
import { parseDate } from '../shared/values/dates';
import { parseId } from '../shared/values/ids';

const assignees: Field = {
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
					modes: pickerModes('searchStaffMembers'),
					wire: { expand: (id) => ({ assignee_type: 'staff_member', assignee_id: parseId(id) }) },
				},
			],
		},
	],
};

export const task: Resource = {
	name: 'task',
	operations: {
		displayName: 'Operation',
		name: 'operation',
		type: 'options',
		noDataExpression: true,
		options: [
			{
				name: 'Create',
				value: 'create',
				action: 'Create a task',
				description: "Add a task to the staff's queue",
				routing: create({
					path: '/v1/human_tasks',
					scope: 'human_tasks.create',
					grade: 'specified',
				}),
			},
		],
		default: 'create',
	},
	fields: forOperations(
		['create'],
		{
			displayName: 'Content',
			name: 'content',
			type: 'string',
			typeOptions: { rows: 3 },
			required: true,
			default: '',
			description: 'What needs doing',
			wire: { html: true },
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
	),
};
