import type { IDataObject } from 'n8n-workflow';

import { checkHasScope } from '../api/scopes';
import { BinaryReference } from '../fields/files';
import { pathTo } from '../model/endpoint';
import type { Call, Output } from './call';
import { summaryOf } from './summary';

function withoutFiles(_: string, value: unknown): unknown {
	return value instanceof BinaryReference ? `(the input file in '${value.propertyName}')` : value;
}

/** What a dry run outputs in place of sending `body`. */
export async function unsent(call: Call<object>, body?: IDataObject): Promise<Output> {
	const { operation, ids } = call;
	const { endpoint } = operation;
	await checkHasScope(call.api, endpoint);
	return {
		json: {
			dry_run: true,
			summary: await summaryOf(call, { endpoint, ids, body }),
			method: endpoint.method,
			path: pathTo(endpoint, ids),
			body: body ? (JSON.parse(JSON.stringify(body, withoutFiles)) as IDataObject) : null,
		},
	};
}

/** A dry run writes nothing, so it notes what it would have done, for each execution. A real run gets no notes. */
export function dryRunNotes<Notes>(make: () => Notes): (call: Call<object>) => Notes | undefined {
	const byExecution = new WeakMap<object, Notes>();
	return ({ context, api, settings }) => {
		if (!settings.dryRun) return undefined;
		// The passes of a loop share their execution's context, and nothing else.
		const execution = 'getContext' in context ? context.getContext('flow') : api;
		const notes = byExecution.get(execution) ?? make();
		byExecution.set(execution, notes);
		return notes;
	};
}
