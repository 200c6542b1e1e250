import { additionalFields, filters, listOptions, paging } from '../shared/fields/common';
import { forOperations, graded, required } from '../shared/fields/field';
import { fileLocation, fileSource, outputBinaryField } from '../shared/fields/files';
import { bookingId, patientId, pickerModes } from '../shared/fields/locators';
import { createMany } from '../shared/routing/batches';
import { downloadFile } from '../shared/routing/downloads';
import { finishUpload } from '../shared/routing/jobs';
import type { Resource } from '../shared/routing/operation';
import { getMany, getOne } from '../shared/routing/reads';
import { create } from '../shared/routing/writes';
import { documentFields, documentTitle, sharing, uploadOptions } from './documents';

const oneLetter = { path: '/v1/letters/:letter_id', grade: 'specified' } as const;

export const letter: Resource = {
	name: 'letter',
	operations: {
		displayName: 'Operation',
		name: 'operation',
		type: 'options',
		noDataExpression: true,
		options: [
			{
				name: 'Create',
				value: 'create',
				action: 'Create a letter',
				description: "File a letter in a patient's record",
				routing: create({ path: '/v1/letters', grade: 'inferred', finish: finishUpload }),
			},
			{
				name: 'Create Many',
				value: 'createMany',
				action: 'Create many letters',
				description: 'File one letter for each input item, sending up to 100 at a time',
				routing: createMany({ path: '/v1/letter_batches', grade: 'inferred', recordKey: 'letter' }),
			},
			{
				name: 'Download',
				value: 'download',
				action: 'Download a letter',
				description: "Fetch a letter's file",
				routing: downloadFile(oneLetter),
			},
			{
				name: 'Get',
				value: 'get',
				action: 'Get a letter',
				description: 'Look up one letter',
				routing: getOne(oneLetter),
			},
			{
				name: 'Get Many',
				value: 'getAll',
				action: 'Get many letters',
				description: 'Retrieve many letters',
				routing: getMany({ path: '/v1/letters', grade: 'reported' }),
			},
		],
		default: 'getAll',
	},
	fields: [
		...forOperations(
			['create', 'createMany'],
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
		),
		...forOperations(['download', 'get'], {
			displayName: 'Letter',
			name: 'letterId',
			type: 'resourceLocator',
			default: { mode: 'list', value: '' },
			required: true,
			modes: pickerModes('searchLetters'),
		}),
		...forOperations(['download'], outputBinaryField),
		...forOperations(
			['getAll'],
			...paging,
			filters(bookingId, graded('inferred', patientId)),
			listOptions,
		),
		...uploadOptions,
	],
};
