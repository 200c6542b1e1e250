import type { IBinaryKeyData, IDataObject } from 'n8n-workflow';

import type { ApiClient } from '../api/client';
import type { Failure } from '../api/failure';
import type {
	dryRun,
	extraFields,
	extraQuery,
	idempotencyKey,
	paging,
	simplify,
} from '../fields/common';
import type { Field } from '../fields/field';
import type { outputBinaryField, waiting } from '../fields/files';
import type { output, selectedFields } from '../fields/output';
import type { SettingsOf, ValuesOf } from '../fields/valueTypes';
import type { Endpoint, PathIds } from '../model/endpoint';
import type { ApiRecord } from '../model/records/common';
import type { ImportBatch } from '../model/records/documents';
import { asSent, pick } from '../model/shape';
import type { InputItem, RunContext } from './inputItem';
import type { ItemWrite } from './once/itemWrite';
import type { WriteLedger } from './once/ledger';

export interface Output {
	json: IDataObject;
	binary?: IBinaryKeyData;
}

export type Outcome = Output | Failure;

/** A write that the API has taken, and whose files it is still importing. */
export interface PendingUpload {
	call: Call<object>;
	batchId: string;
	/** From the batch as it was last seen: the id of the record that took the files, or why none did. */
	recordIdIn(batch: ImportBatch): string | undefined | Failure;
	/** What is known of that record, for a client that may not read it. */
	known: ApiRecord;
	/** Further keys to output beside the record. */
	marks?: IDataObject;
}

/** How far an operation itself takes an item. Its run then waits for all imports together. */
export type Progress = Outcome | PendingUpload;

export function isPendingUpload(progress: Progress): progress is PendingUpload {
	return 'recordIdIn' in progress;
}

/** The settings that shared code acts on, in whichever operation has their fields. */
type SharedSettings = Partial<
	SettingsOf<
		[
			...typeof paging,
			...typeof waiting,
			typeof simplify,
			typeof output,
			typeof selectedFields,
			typeof dryRun,
			typeof extraFields,
			typeof extraQuery,
			typeof idempotencyKey,
			typeof outputBinaryField,
		]
	>
>;

/** What a call needs to know of its operation. */
export interface CalledOperation {
	endpoint: Endpoint<ApiRecord>;
	fields: Field[];
	simplify?(record: ApiRecord): IDataObject;
}

/** One operation for one input item, with its values checked and ready to send. */
export interface Call<Values = IDataObject, Settings = unknown> {
	context: RunContext;
	operation: CalledOperation;
	item: InputItem;
	api: ApiClient;
	ledger: WriteLedger;
	write: ItemWrite;
	/** Which of its item's writes it is, where the item has several. */
	part?: string;

	ids: PathIds;
	/** What goes into the path, and into the body or the query. */
	values: Values;
	settings: Settings & SharedSettings;
	/** The size of the input files that the body refers to. */
	fileBytes: number;
}

export type CallOf<F extends Field[]> = Call<ValuesOf<F>, SettingsOf<F>>;

/** The values that are not in the path. An extra field of such a name is sent all the same. */
export function payloadOf({ values, ids, settings }: Call<object>): IDataObject {
	const extras = { ...settings.extraFields, ...settings.extraQuery };
	return Object.fromEntries(
		Object.entries(values).filter(([key]) => !(key in ids) || key in extras),
	);
}

/** A record as the user chose to see it. */
export function present({ operation, settings }: Call<object>, record: ApiRecord): Output {
	const { output = settings.simplify ? 'simplified' : 'raw', selectedFields = [] } = settings;
	if (output === 'raw' || !operation.simplify) return { json: asSent(record) };
	const simplified = operation.simplify(record);
	if (output === 'simplified') return { json: simplified };
	return { json: pick({ ...asSent(record), ...simplified }, 'id', ...selectedFields) };
}
