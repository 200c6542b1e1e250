import type { IBinaryKeyData, IDataObject, INodePropertyRouting } from 'n8n-workflow';

import type { Method } from '../api/client';
import type { Failure } from '../api/failure';
import type { Field, Grade } from '../fields/field';
import type { Call } from './call';

export interface Output {
	json: IDataObject;
	binary?: IBinaryKeyData;
}

export type Outcome = Output | Failure;

export interface Endpoint {
	/** A `:name` in it is filled from the field with that API name. */
	path: string;
	/** Where the API's documentation names it. */
	scope?: string;
	grade: Grade;
	/** Rules that span fields. It throws before anything is sent. */
	check?: (values: IDataObject, settings: IDataObject) => void;
	simplify?: (record: IDataObject) => IDataObject;
}

export interface Operation extends Endpoint {
	method: Method;
	run(call: Call): Promise<Outcome[]>;
	/** Sends many items in one request, and gives one outcome for each. */
	runBatch?(calls: Call[]): Promise<Outcome[]>;
}

export interface OperationRouting extends INodePropertyRouting {
	operation: Operation;
}

/** A resource does not know which node holds it. */
export interface Resource {
	name: string;
	/** The Operation dropdown. Each of its options has an `OperationRouting`. */
	operations: Field;
	fields: Field[];
}

export function route(operation: Operation): OperationRouting {
	return {
		request: { method: operation.method, url: operation.path },
		// This hands every request, paged or not, to the node's pagination function, which owns it.
		send: { paginate: true },
		operation,
	};
}

export function operationsOf({ operations }: Resource): Map<string, Operation> {
	return new Map(
		(operations.options ?? []).flatMap((option) =>
			'value' in option && option.routing
				? [[String(option.value), (option.routing as OperationRouting).operation]]
				: [],
		),
	);
}
