import type { IDataObject } from 'n8n-workflow';

import { downloadFile } from '../shared/actions/downloads';
import { getMany, getOne } from '../shared/actions/get';
import { resource } from '../shared/actions/resource';
import { createMany, write } from '../shared/actions/writes';
import {
	additionalFields,
	filters,
	listOptions,
	paging,
	simplify,
	writeOptions,
} from '../shared/fields/common';
import { field, fields, required } from '../shared/fields/field';
import { fileLocation, fileSource, outputBinaryField, waiting } from '../shared/fields/files';
import { bookingId, patientId, pickedFrom } from '../shared/fields/locators';
import { finishUpload } from '../shared/jobs/importBatches/outcomes';
import { patientDocuments } from '../shared/lookup/patientRecords';
import { picker } from '../shared/lookup/picker';
import { hasAbnormalItem, isOutsideRange } from '../shared/model/abnormal';
import { API } from '../shared/model/api';
import { importBatchIdOf } from '../shared/model/importBatch';
import { ownerIds } from '../shared/model/owners';
import type { ResultItem, TestResult } from '../shared/model/records/documents';
import { pick } from '../shared/model/shape';
import { parseRangeStart } from '../shared/values/dates';
import { documentFields, documentTitle, keyInBatch, sharing } from './documents';
import { importResults } from './import';
import { testResultItems } from './resultItems';
import { resultLock } from './resultLock';

function simplifyItem(item: ResultItem): IDataObject {
	return {
		...pick(item, 'observation_name', 'observation_code', 'observation_value_precision'),
		...pick(item, 'observation_value', 'observation_value_units', 'observation_text'),
		...pick(item, 'reference_range_lower_bound', 'reference_range_upper_bound', 'is_abnormal'),
		is_outside_range: isOutsideRange(item),
		...pick(item, 'status', 'notes', 'observed_at'),
	};
}

export function simplifyTestResult(result: TestResult): IDataObject {
	return {
		...pick(result, 'id', 'title', 'status'),
		patient_id: ownerIds(result, 'patient')[0] ?? null,
		booking_id: ownerIds(result, 'booking')[0] ?? null,
		has_abnormal_item: hasAbnormalItem(result),
		test_result_items: (result.test_result_items ?? []).map(simplifyItem),
		...pick(result, 'automatically_create_resource_permission_for_patient'),
		...pick(result, 'notify_patient_of_resource_permission'),
		...pick(result, 'filename', 'created_at', 'updated_at'),
		remote_file_import_batch_id: importBatchIdOf(result) ?? null,
	};
}

const optionalFileSource = field({
	...fileSource,
	options: [{ name: 'No File', value: 'none' }, ...fileSource.options],
	default: 'none',
});

const resultFilters = filters(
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

const testResults = picker('searchTestResults', patientDocuments(API.testResults.list));

const testResultId = field({
	displayName: 'Test Result',
	name: 'testResultId',
	type: 'resourceLocator',
	default: { mode: 'list', value: '' },
	required: true,
	...pickedFrom(testResults, { hint: "Search by title, or by a patient's whole name" }),
});

const resultFields = fields(
	required(patientId),
	required(documentTitle),
	optionalFileSource,
	...fileLocation,
	...sharing,
	additionalFields(...documentFields, testResultItems),
	simplify,
);

export const testResult = resource('testResult', {
	displayName: 'Operation',
	name: 'operation',
	type: 'options',
	noDataExpression: true,
	options: [
		{
			name: 'Create',
			value: 'create',
			action: 'Create a test result',
			description:
				"File a result in a patient's record, as values, a file or both. Needs the patient's ID and a title.",
			routing: write({
				endpoint: API.testResults.create,
				fields: [...resultFields, writeOptions(...waiting)],
				locks: ({ values }) => [resultLock(values.patient_id)],
				finish: finishUpload,
				simplify: simplifyTestResult,
			}),
		},
		{
			name: 'Create Many',
			value: 'createMany',
			action: 'Create many test results',
			description:
				"File one result for each input item, up to 100 in a request. Each needs a patient's ID and a title.",
			routing: createMany({
				endpoint: API.testResults.createMany,
				fields: [...resultFields, writeOptions(...waiting, keyInBatch)],
				recordKey: 'test_result',
				locks: ({ values }) => [resultLock(values.patient_id)],
				simplify: simplifyTestResult,
			}),
		},
		{
			name: 'Download',
			value: 'download',
			action: 'Download a test result',
			description: "Fetch a result's file, to attach or store it. Needs the result's ID.",
			routing: downloadFile({
				endpoint: API.testResults.get,
				fields: [testResultId, outputBinaryField, simplify],
				simplify: simplifyTestResult,
			}),
		},
		{
			name: 'Get',
			value: 'get',
			action: 'Get a test result',
			description:
				'Read one result by its ID, with its values and ranges and whether any is abnormal',
			routing: getOne({
				endpoint: API.testResults.get,
				fields: [testResultId, simplify],
				simplify: simplifyTestResult,
			}),
		},
		{
			name: 'Get Many',
			value: 'getAll',
			action: 'Get many test results',
			description:
				'List many results with their values. Filter by patient, booking, status or date.',
			routing: getMany({
				endpoint: API.testResults.list,
				fields: [...paging, resultFilters, simplify, listOptions],
				simplify: simplifyTestResult,
			}),
		},
		{
			name: 'Import',
			value: 'import',
			action: 'Import test results from a sheet',
			description:
				"File the results in a laboratory's spreadsheet or CSV that are not yet filed, and report on every row",
			routing: importResults,
		},
	],
	default: 'getAll',
});
