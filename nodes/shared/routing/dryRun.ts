import type { IDataObject } from 'n8n-workflow';

import { BinaryReference } from '../fields/files';
import { pathTo } from '../model/endpoint';
import type { Call, Output } from './operation';

function withoutFiles(_: string, value: unknown): unknown {
	return value instanceof BinaryReference ? `(the input file in '${value.propertyName}')` : value;
}

/** What a dry run outputs in place of sending `body`. */
export async function unsent(
	{ operation: { endpoint }, ids }: Call<object>,
	body?: IDataObject,
): Promise<Output> {
	return await Promise.resolve({
		json: {
			dry_run: true,
			method: endpoint.method,
			path: pathTo(endpoint, ids),
			body: body ? (JSON.parse(JSON.stringify(body, withoutFiles)) as IDataObject) : null,
		},
	});
}
