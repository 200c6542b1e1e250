import {
	details,
	filters,
	listOptions,
	paging,
	textFormat,
	updateFields,
	writeOptions,
} from '../shared/fields/common';
import type { Field } from '../shared/fields/field';
import { forOperations, graded, required } from '../shared/fields/field';
import { bookingId, clinicianId, patientId, pickerModes } from '../shared/fields/locators';
import { checkHasOneOf } from '../shared/routing/checks';
import type { Resource } from '../shared/routing/operation';
import { getMany, getOne } from '../shared/routing/reads';
import { create, update } from '../shared/routing/writes';

const noteFields: Field[] = [
	bookingId,
	clinicianId,
	{
		displayName: 'Content',
		name: 'content',
		type: 'string',
		typeOptions: { rows: 4 },
		default: '',
		wire: { html: true },
	},
	{
		displayName: 'Title',
		name: 'title',
		type: 'string',
		default: '',
		placeholder: 'e.g. Phone call',
	},
];

export const note: Resource = {
	name: 'note',
	operations: {
		displayName: 'Operation',
		name: 'operation',
		type: 'options',
		noDataExpression: true,
		options: [
			{
				name: 'Create',
				value: 'create',
				action: 'Create a note',
				description: "Add a note to a patient's record",
				routing: create({
					path: '/v1/notes',
					grade: 'inferred',
					check: checkHasOneOf('title', 'content'),
				}),
			},
			{
				name: 'Get',
				value: 'get',
				action: 'Get a note',
				description: 'Look up one note',
				routing: getOne({ path: '/v1/notes/:note_id', grade: 'specified' }),
			},
			{
				name: 'Get Many',
				value: 'getAll',
				action: 'Get many notes',
				description: 'Retrieve many notes',
				routing: getMany({ path: '/v1/notes', grade: 'reported' }),
			},
			{
				name: 'Update',
				value: 'update',
				action: 'Update a note',
				description: 'Change a note that was created through the API',
				routing: update({ path: '/v1/notes/:note_id', grade: 'inferred' }),
			},
		],
		default: 'getAll',
	},
	fields: [
		...forOperations(['create'], required(patientId), details(['title', 'content'], ...noteFields)),
		...forOperations(['get', 'update'], {
			displayName: 'Note',
			name: 'noteId',
			type: 'resourceLocator',
			default: { mode: 'list', value: '' },
			required: true,
			modes: pickerModes('searchNotes'),
		}),
		...forOperations(['update'], updateFields(...noteFields)),
		...forOperations(
			['getAll'],
			...paging,
			filters(bookingId, graded('inferred', patientId)),
			listOptions,
		),
		...forOperations(['create', 'update'], writeOptions(textFormat)),
	],
};
