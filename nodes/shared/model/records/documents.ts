import type { TypeOf } from '../shape';
import { anyOf, anything, arrayOf, flag, number, object, optional, resource, text } from '../shape';
import { links, NAMES, OWNERS } from './common';

/** Every way in which a record may lead to its file. */
const FILE = {
	...NAMES,
	status: text,
	...optional({ filename: text }),
	...anyOf({ download_url: text, attachment_url: text }),
};

/** Every way in which a reply may name the import batch of its files. */
const UPLOAD = optional({
	remote_file_import_batch_id: text,
	remote_file_import_batch: resource({}),
	links,
});

export const file = resource(FILE);

export const upload = resource(UPLOAD);

/** The reply to a new report is not specified: it is the file itself, or names it. */
export const report = resource({ expirable_file: resource({}), expirable_file_id: text, links });

export const note = resource({ ...NAMES, ...OWNERS });

export const letter = resource({ ...FILE, ...OWNERS, ...UPLOAD });

const RESULT_ITEM = {
	observation_name: text,
	observation_code: text,
	observation_value: number,
	observation_value_precision: text,
	observation_value_units: text,
	observation_text: text,
	observed_at: text,
	reference_range_lower_bound: number,
	reference_range_upper_bound: number,
	is_abnormal: flag,
	status: text,
	notes: text,
};

const resultItem = object(RESULT_ITEM);

export const RESULT_ITEM_KEYS = Object.keys(RESULT_ITEM) as Array<keyof typeof RESULT_ITEM>;

export const testResult = resource({
	...FILE,
	...OWNERS,
	...UPLOAD,
	test_result_items: arrayOf(resultItem),
	automatically_create_resource_permission_for_patient: flag,
	notify_patient_of_resource_permission: flag,
});

const IMPORT_ITEM = {
	id: text,
	position: number,
	status: text,
	error: anything,
	created_resource_id: text,
	created_resource_type: text,
};

const importItem = object(IMPORT_ITEM);

export const importBatch = resource({
	resource_type: text,
	total_count: number,
	completed_count: number,
	failed_count: number,
	items: arrayOf(importItem),
});

/** The reply to many letters or many test results. */
export const createdMany = resource({
	...UPLOAD,
	resource_type: text,
	items: arrayOf(
		object({
			...IMPORT_ITEM,
			remote_file_import_batch_item_id: text,
			letter,
			test_result: testResult,
		}),
	),
});

export type FileRecord = TypeOf<typeof file>;
export type Upload = TypeOf<typeof upload>;
export type Report = TypeOf<typeof report>;
export type Letter = TypeOf<typeof letter>;
export type ResultItem = TypeOf<typeof resultItem>;
export type TestResult = TypeOf<typeof testResult>;
export type ImportItem = TypeOf<typeof importItem>;
export type ImportBatch = TypeOf<typeof importBatch>;
export type CreatedMany = TypeOf<typeof createdMany>;
