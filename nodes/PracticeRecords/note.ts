import { checkHasOneOf } from '../shared/actions/checks';
import { getMany, getOne } from '../shared/actions/get';
import { resource } from '../shared/actions/resource';
import { write } from '../shared/actions/writes';
import {
	details,
	filters,
	listOptions,
	paging,
	textFormat,
	updateFields,
	writeOptions,
} from '../shared/fields/common';
import { field, fields, graded, required } from '../shared/fields/field';
import { bookingId, clinicianId, patientId, pickedFrom } from '../shared/fields/locators';
import { patientDocuments } from '../shared/lookup/patientRecords';
import { picker } from '../shared/lookup/picker';
import { API } from '../shared/model/api';

const noteFields = fields(
	bookingId,
	clinicianId,
	{
		displayName: 'Content',
		name: 'content',
		type: 'string',
		typeOptions: { rows: 4 },
		default: '',
		wire: { html: 'perhaps' },
	},
	{
		displayName: 'Title',
		name: 'title',
		type: 'string',
		default: '',
		placeholder: 'e.g. Phone call',
	},
);

const notes = picker('searchNotes', patientDocuments(API.notes.list));

const noteId = field({
	displayName: 'Note',
	name: 'noteId',
	type: 'resourceLocator',
	default: { mode: 'list', value: '' },
	required: true,
	...pickedFrom(notes, { hint: "Search by title, or by a patient's whole name" }),
});

export const note = resource('note', {
	displayName: 'Operation',
	name: 'operation',
	type: 'options',
	noDataExpression: true,
	options: [
		{
			name: 'Create',
			value: 'create',
			action: 'Create a note',
			description:
				"Add a note to a patient's record, such as what was said on a call. Needs the patient's ID, and a title or text.",
			routing: write({
				endpoint: API.notes.create,
				fields: [
					required(patientId),
					details(['title', 'content'], ...noteFields),
					writeOptions(textFormat),
				],
				check: checkHasOneOf('title', 'content'),
			}),
		},
		{
			name: 'Get',
			value: 'get',
			action: 'Get a note',
			description: 'Read the text of one note by its ID',
			routing: getOne({ endpoint: API.notes.get, fields: [noteId] }),
		},
		{
			name: 'Get Many',
			value: 'getAll',
			action: 'Get many notes',
			description: 'List many notes with their text. Filter by patient or booking.',
			routing: getMany({
				endpoint: API.notes.list,
				fields: [...paging, filters(bookingId, graded('inferred', patientId)), listOptions],
			}),
		},
		{
			name: 'Update',
			value: 'update',
			action: 'Update a note',
			description: "Change a note that was created through the API. Needs the note's ID.",
			routing: write({
				endpoint: API.notes.update,
				fields: [noteId, updateFields(...noteFields), writeOptions(textFormat)],
			}),
		},
	],
	default: 'getAll',
});
