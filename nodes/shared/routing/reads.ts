import type { IDataObject } from 'n8n-workflow';

import { readLists } from '../api/pages';
import type { Call } from './call';
import { present } from './call';
import type { Endpoint, Operation, OperationRouting } from './operation';
import { route } from './operation';

const DEFAULT_LIMIT = 50;

export interface ListEndpoint extends Endpoint {
	/** Splits a query that is too wide for one request into several. */
	split?: (query: IDataObject) => IDataObject[];
	unpaged?: boolean;
}

export async function fetchRecord({ api, path, values, operation }: Call): Promise<IDataObject> {
	return (await api.send({ path, query: values, scope: operation.scope })).body;
}

export function getOne(endpoint: Endpoint & Partial<Pick<Operation, 'run'>>): OperationRouting {
	return route({
		method: 'GET',
		run: async (call) => [present(call, await fetchRecord(call))],
		...endpoint,
	});
}

export function getMany({ split, unpaged, ...endpoint }: ListEndpoint): OperationRouting {
	return route({
		...endpoint,
		method: 'GET',
		async run(call) {
			const { api, path, values, settings } = call;
			const { scope } = endpoint;
			const lists = (split?.(values) ?? [values]).map((query) => ({ path, query, scope, unpaged }));
			const limit = settings.returnAll ? Infinity : Number(settings.limit ?? DEFAULT_LIMIT);
			return (await readLists(api, lists, limit)).map((record) => present(call, record));
		},
	});
}
