import type { IDataObject } from 'n8n-workflow';

import type { ApiClient } from '../api/client';
import type { WriteLedger } from '../api/idempotency';
import type { Operation, Output } from './operation';
import type { Row, RunContext } from './row';

/** One operation for one input item, with its values checked and ready to send. */
export interface Call {
	context: RunContext;
	operation: Operation;
	row: Row;
	api: ApiClient;
	ledger: WriteLedger;
	path: string;
	/** The body or the query. */
	values: IDataObject;
	settings: IDataObject;
	/** The size of the input files that the body refers to. */
	fileBytes: number;
	/** Whether the API has confirmed this item's write. */
	written: boolean;
}

/** A record as the user chose to see it. */
export function present({ operation, settings }: Call, record: IDataObject): Output {
	return { json: settings.simplify && operation.simplify ? operation.simplify(record) : record };
}

/** The named fields of a record. Like the API, it gives null for one that has no value. */
export function pick(record: IDataObject, ...keys: string[]): IDataObject {
	return Object.fromEntries(keys.map((key) => [key, record[key] ?? null]));
}
