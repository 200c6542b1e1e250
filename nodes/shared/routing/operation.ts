import type {
	IBinaryKeyData,
	IDataObject,
	INodeExecutionData,
	INodePropertyRouting,
} from 'n8n-workflow';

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
import { withOutputChoice } from '../fields/output';
import type { SettingsOf, ValuesOf } from '../fields/reading';
import type { Endpoint, PathIds } from '../model/endpoint';
import type { ApiRecord } from '../model/records/common';
import type { ImportBatch } from '../model/records/documents';
import { asSent, pick } from '../model/shape';
import type { InputItem, RunContext } from './inputItem';
import type { ItemWrite } from './once/itemWrite';

export interface Output {
	json: IDataObject;
	binary?: IBinaryKeyData;
}

export type Outcome = Output | Failure;

/** A write that the API has taken, and whose files it is still importing. */
export interface Importing {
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
export type Progress = Outcome | Importing;

export function isImporting(progress: Progress): progress is Importing {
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

/** One operation for one input item, with its values checked and ready to send. */
export interface Call<Values = IDataObject, Settings = unknown> {
	context: RunContext;
	operation: Operation;
	item: InputItem;
	api: ApiClient;
	write: ItemWrite;

	ids: PathIds;
	/** What goes into the path, and into the body or the query. */
	values: Values;
	settings: Settings & SharedSettings;
	/** The size of the input files that the body refers to. */
	fileBytes: number;
}

export type CallOf<F extends Field[]> = Call<ValuesOf<F>, SettingsOf<F>>;

/** What every kind of operation declares. `R` is the record that it outputs. */
export interface Declaration<F extends Field[], R> {
	/** In the editor's order. One whose API name is in the endpoint's path goes there. */
	fields: F;
	/** Rules that span fields. It throws before anything is sent, and changes nothing. */
	check?: (
		values: ValuesOf<NoInfer<F>>,
		settings: SettingsOf<NoInfer<F>>,

		/** An earlier try may have written the item, so the passing of time must not refuse it. */
		mayBeStored: boolean,
	) => void;
	simplify?: (record: R) => IDataObject;
}

/** An operation as shared code sees it, whatever its fields and its record. */
export interface Operation {
	endpoint: Endpoint<ApiRecord>;
	fields: Field[];
	check?(values: IDataObject, settings: IDataObject, mayBeStored: boolean): void;
	simplify?(record: ApiRecord): IDataObject;
	run(call: Call): Promise<Progress[]>;
	/** Sends many items in one request, and gives one outcome for each. */
	runTogether?(calls: Call[]): Promise<Progress[]>;
	/** Takes all the items as one input, and makes its own output. */
	runAll?(calls: Call[]): Promise<INodeExecutionData[]>;
}

/** Kept out of the node's description, which n8n copies and sends to the editor. */
const operations = new WeakMap<INodePropertyRouting, Operation>();

/** An operation that runs in its own way. The other builders are made from this one. */
export function operation<const F extends Field[], R>(
	declared: Declaration<F, R> & {
		endpoint: Endpoint;
		run: (call: CallOf<NoInfer<F>>) => Promise<Progress[]>;
		runTogether?: Operation['runTogether'];
		runAll?: Operation['runAll'];
	},
): INodePropertyRouting {
	const { method, path } = declared.endpoint;
	// `paginate` hands every request, paged or not, to the node's pagination function, which owns it.
	const routing = { request: { method, url: path }, send: { paginate: true } };
	// A simplified record has all its keys, however empty the record.
	const keys = Object.keys(declared.simplify?.({ id: '', patient: null } as R) ?? {});
	const fields = withOutputChoice(declared.fields, keys);
	// The reader of `fields` is what makes a call's values fit their declared types.
	operations.set(routing, { ...declared, fields } as unknown as Operation);
	return routing;
}

export function operationOf(routing: INodePropertyRouting): Operation | undefined {
	return operations.get(routing);
}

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
