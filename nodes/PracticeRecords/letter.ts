import { additionalFields, filters, listOptions, paging } from '../shared/fields/common';
import { field, fields, graded, required } from '../shared/fields/field';
import { fileLocation, fileSource, outputBinaryField } from '../shared/fields/files';
import { bookingId, patientId, pickedFrom } from '../shared/fields/locators';
import { patientDocuments } from '../shared/lookup/patientRecords';
import { picker } from '../shared/lookup/picker';
import { API } from '../shared/model/api';
import { createMany } from '../shared/routing/createMany';
import { downloadFile } from '../shared/routing/downloads';
import { finishUpload } from '../shared/routing/imports';
import { getMany, getOne } from '../shared/routing/reads';
import { resource } from '../shared/routing/resource';
import { write } from '../shared/routing/writes';
import {
	documentFields,
	documentTitle,
	sharing,
	uploadManyOptions,
	uploadOptions,
} from './documents';

const letters = picker('searchLetters', patientDocuments(API.letters.list));

const letterId = field({
	displayName: 'Letter',
	name: 'letterId',
	type: 'resourceLocator',
	default: { mode: 'list', value: '' },
	required: true,
	...pickedFrom(letters, { hint: "Search by title, or by a patient's whole name" }),
});

const letterFields = fields(
	required(patientId),
	fileSource,
	...fileLocation,
	{
		displayName:
			"The API does not say whether a new letter is shared with the patient. To decide that yourself, add 'Share With Patient' and 'Notify Patient' below.",
		name: 'sharingNotice',
		type: 'notice',
		default: '',
	},
	additionalFields(
		{ ...documentTitle, placeholder: 'e.g. Clinic letter' },
		...documentFields,
		...sharing,
	),
);

export const letter = resource('letter', {
	displayName: 'Operation',
	name: 'operation',
	type: 'options',
	noDataExpression: true,
	options: [
		{
			name: 'Create',
			value: 'create',
			action: 'Create a letter',
			description:
				"File a document in a patient's record. Needs the patient's ID, and a file or a link to one.",
			routing: write({
				endpoint: API.letters.create,
				fields: [...letterFields, uploadOptions],
				finish: finishUpload,
			}),
		},
		{
			name: 'Create Many',
			value: 'createMany',
			action: 'Create many letters',
			description:
				"File one letter for each input item, up to 100 in a request. Each needs a patient's ID and a file.",
			routing: createMany({
				endpoint: API.letters.createMany,
				fields: [...letterFields, uploadManyOptions],
				recordKey: 'letter',
			}),
		},
		{
			name: 'Download',
			value: 'download',
			action: 'Download a letter',
			description: "Fetch a letter's file, to attach or store it. Needs the letter's ID.",
			routing: downloadFile({ endpoint: API.letters.get, fields: [letterId, outputBinaryField] }),
		},
		{
			name: 'Get',
			value: 'get',
			action: 'Get a letter',
			description: "Read a letter's title and status by its ID, without its file",
			routing: getOne({ endpoint: API.letters.get, fields: [letterId] }),
		},
		{
			name: 'Get Many',
			value: 'getAll',
			action: 'Get many letters',
			description:
				'List many letters, without their files. Filter by patient or booking to find one.',
			routing: getMany({
				endpoint: API.letters.list,
				fields: [...paging, filters(bookingId, graded('inferred', patientId)), listOptions],
			}),
		},
	],
	default: 'getAll',
});
