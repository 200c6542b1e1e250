import { downloadFile } from '../shared/actions/downloads';
import { getMany, getOne } from '../shared/actions/get';
import { resource } from '../shared/actions/resource';
import { createMany, write } from '../shared/actions/writes';
import {
	additionalFields,
	filters,
	listOptions,
	paging,
	writeOptions,
} from '../shared/fields/common';
import { field, fields, graded, hiddenWhen, required } from '../shared/fields/field';
import { fileLocation, fileSource, outputBinaryField, waiting } from '../shared/fields/files';
import { bookingId, patientId, pickedFrom } from '../shared/fields/locators';
import { finishUpload } from '../shared/jobs/importBatches/outcomes';
import { patientDocuments } from '../shared/lookup/patientRecords';
import { picker } from '../shared/lookup/picker';
import { API } from '../shared/model/api';
import { documentFields, documentTitle, keyInBatch, sharing } from './documents';

const letters = picker('searchLetters', patientDocuments(API.letters.list));

const letterId = field({
	displayName: 'Letter',
	name: 'letterId',
	type: 'resourceLocator',
	default: { mode: 'list', value: '' },
	required: true,
	...pickedFrom(letters, { hint: "Search by title, or by a patient's whole name" }),
});

const omitSharing = field({
	displayName: 'Leave Sharing to the Practice Software',
	name: 'omitSharing',
	type: 'boolean',
	noDataExpression: true,
	default: false,
	description:
		"Whether to send neither 'Share With Patient' nor 'Notify Patient', for an API that refuses them. The practice software may then show the letter to the patient, so try it on a test patient first.",
	wire: { local: true },
});

/** That a letter takes these fields is only inferred, but a refusal is better than a leak. */
const letterSharing = hiddenWhen(
	{ '/options.omitSharing': [true] },
	...sharing.map((each) => ({
		...each,
		wire: {
			...each.wire,
			ifRefused:
				"If the API does not take a letter's sharing, switch on 'Leave Sharing to the Practice Software' under Options, and remove any sharing under Additional Fields. Then file a letter for a test patient, and check whether they can see it.",
		},
	})),
);

const letterFields = fields(
	required(patientId),
	fileSource,
	...fileLocation,
	...letterSharing,
	additionalFields({ ...documentTitle, placeholder: 'e.g. Clinic letter' }, ...documentFields),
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
				fields: [...letterFields, writeOptions(...waiting, omitSharing)],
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
				fields: [...letterFields, writeOptions(...waiting, keyInBatch, omitSharing)],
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
