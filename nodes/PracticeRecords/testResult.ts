import type { IDataObject } from 'n8n-workflow';

import { importBatchIdOf } from '../shared/api/importBatches';
import { recordsOf } from '../shared/api/json';
import { ownerIds } from '../shared/api/ownership';
import { additionalFields, filters, listOptions, paging, simplify } from '../shared/fields/common';
import type { Field } from '../shared/fields/field';
import { forOperations, required } from '../shared/fields/field';
import { fileLocation, fileSource, outputBinaryField } from '../shared/fields/files';
import { bookingId, patientId, pickerModes } from '../shared/fields/locators';
import { createMany } from '../shared/routing/batches';
import { pick } from '../shared/routing/call';
import { downloadFile } from '../shared/routing/downloads';
import { finishUpload } from '../shared/routing/jobs';
import type { Resource } from '../shared/routing/operation';
import { getMany, getOne } from '../shared/routing/reads';
import { create } from '../shared/routing/writes';
import { parseRangeStart } from '../shared/values/dates';
import { documentFields, documentTitle, sharing, uploadOptions } from './documents';
import { testResultItems } from './resultItems';

export function simplifyTestResult(result: IDataObject): IDataObject {
	const items = recordsOf(result.test_result_items);
	return {
		...pick(result, 'id', 'title', 'status'),
		patient_id: ownerIds(result, 'patient')[0] ?? null,
		booking_id: ownerIds(result, 'booking')[0] ?? null,
		has_abnormal_item: items.some(({ is_abnormal }) => is_abnormal === true),
		test_result_items: items.map((item) =>
			pick(
				item,
				'observation_name',
				'observation_value_precision',
				'observation_value',
				'observation_value_units',
				'observation_text',
				'is_abnormal',
			),
		),
		...pick(result, 'filename', 'created_at'),
		remote_file_import_batch_id: importBatchIdOf(result) ?? null,
	};
}

const optionalFileSource: Field = {
	...fileSource,
	options: [{ name: 'No File', value: 'none' }, ...(fileSource.options ?? [])],
	default: 'none',
};

const resultFilters: Field = filters(
	bookingId,
	patientId,
	{
		displayName: 'Created Since',
		name: 'createdSince',
		type: 'dateTime',
		default: '',
		wire: { parse: parseRangeStart, grade: 'inferred' },
	},
	{
		displayName: 'Status',
		name: 'status',
		type: 'options',
		options: [
			{ name: 'Awaiting Proofreading', value: 'awaiting_proofreading' },
			{ name: 'Awaiting Receipt', value: 'awaiting_receipt' },
			{ name: 'Awaiting Review', value: 'awaiting_review' },
			{ name: 'Awaiting Sending', value: 'awaiting_sending' },
			{ name: 'Awaiting Typing', value: 'awaiting_typing' },
			{ name: 'Complete', value: 'complete' },
			{ name: 'Draft', value: 'draft' },
			{ name: 'Reviewed', value: 'reviewed' },
		],
		default: 'awaiting_review',
		wire: { grade: 'inferred' },
	},
);

const reading = {
	scope: 'test_results.read',
	grade: 'specified',
	simplify: simplifyTestResult,
} as const;
const writing = { ...reading, scope: 'test_results.create' };
const oneResult = { ...reading, path: '/v1/test_results/:test_result_id' };

export const testResult: Resource = {
	name: 'testResult',
	operations: {
		displayName: 'Operation',
		name: 'operation',
		type: 'options',
		noDataExpression: true,
		options: [
			{
				name: 'Create',
				value: 'create',
				action: 'Create a test result',
				description: "File a result in a patient's record",
				routing: create({ ...writing, path: '/v1/test_results', finish: finishUpload }),
			},
			{
				name: 'Create Many',
				value: 'createMany',
				action: 'Create many test results',
				description: 'File one result for each input item, sending up to 100 at a time',
				routing: createMany({
					...writing,
					path: '/v1/test_result_batches',
					recordKey: 'test_result',
				}),
			},
			{
				name: 'Download',
				value: 'download',
				action: 'Download a test result',
				description: "Fetch a result's file",
				routing: downloadFile(oneResult),
			},
			{
				name: 'Get',
				value: 'get',
				action: 'Get a test result',
				description: 'Look up one result',
				routing: getOne(oneResult),
			},
			{
				name: 'Get Many',
				value: 'getAll',
				action: 'Get many test results',
				description: 'Retrieve many results',
				routing: getMany({ ...reading, path: '/v1/test_results' }),
			},
		],
		default: 'getAll',
	},
	fields: [
		...forOperations(
			['create', 'createMany'],
			required(patientId),
			required(documentTitle),
			optionalFileSource,
			...fileLocation,
			...sharing,
			additionalFields(...documentFields, testResultItems),
		),
		...forOperations(['download', 'get'], {
			displayName: 'Test Result',
			name: 'testResultId',
			type: 'resourceLocator',
			default: { mode: 'list', value: '' },
			required: true,
			modes: pickerModes('searchTestResults'),
		}),
		...forOperations(['download'], outputBinaryField),
		...forOperations(['getAll'], ...paging, resultFilters),
		simplify,
		...forOperations(['getAll'], listOptions),
		...uploadOptions,
	],
};
