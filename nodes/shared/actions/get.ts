import type { IDataObject, INodePropertyRouting } from 'n8n-workflow';

import { Failure } from '../api/failure';
import { readLists } from '../api/pages';
import type { Field } from '../fields/field';
import type { SettingsOf, ValuesOf } from '../fields/valueTypes';
import type { Call, CallOf, Output } from '../jobs/call';
import { payloadOf, present } from '../jobs/call';
import type { Endpoint, ListEndpoint } from '../model/endpoint';
import type { ApiRecord } from '../model/records/common';
import type { Declaration } from './operation';
import { operation } from './operation';

const DEFAULT_LIMIT = 50;
/** n8n's routing engine passes one input item's records as arguments, and overflows just above this. */
export const MAX_RECORDS = 120_000;

function tooManyRecords(): Failure {
	return new Failure(
		`The list has more than ${MAX_RECORDS.toLocaleString('en')} records, which is more than n8n can take for one input item`,
		'Narrow it with filters or a shorter range of dates, and give the node one input item for each part.',
	);
}

interface ReadDeclaration<F extends Field[], R> extends Declaration<F, R> {
	/** Adds what takes further requests. It sees all the records at once, so that it can ask for many. */
	complete?: (call: CallOf<NoInfer<F>>, records: R[]) => R[] | Promise<R[]>;
}

async function presentAll<F extends Field[], R extends ApiRecord>(
	call: CallOf<F>,
	{ complete }: ReadDeclaration<F, R>,
	records: R[],
): Promise<Output[]> {
	return ((await complete?.(call, records)) ?? records).map((record) => present(call, record));
}

export async function fetchRecord<R>(call: Call<object>, endpoint: Endpoint<R>): Promise<R> {
	return (await call.api.send({ endpoint, ids: call.ids, query: payloadOf(call) })).body;
}

export function getOne<const F extends Field[], R extends ApiRecord>(
	declared: ReadDeclaration<F, R> & { endpoint: Endpoint<R> },
): INodePropertyRouting {
	return operation<F, R>({
		...declared,
		run: async (call) =>
			await presentAll(call, declared, [await fetchRecord(call, declared.endpoint)]),
	});
}

export function getMany<const F extends Field[], R extends object>({
	split,
	matches,
	...declared
}: ReadDeclaration<F, R> & {
	endpoint: ListEndpoint<R>;
	/** For a query that is too wide for one request: what to change in it for each of several. */
	split?: (query: ValuesOf<NoInfer<F>>, settings: SettingsOf<NoInfer<F>>) => IDataObject[];
	/** The filters that the API lacks or may ignore. Only records that pass count towards the limit. */
	matches?: (record: R, query: ValuesOf<NoInfer<F>>, settings: SettingsOf<NoInfer<F>>) => boolean;
}): INodePropertyRouting {
	const { endpoint } = declared;
	return operation<F, R>({
		...declared,
		async run(call) {
			const { api, ids, values, settings } = call;
			const lists = (split?.(values, settings) ?? [{}]).map((changes) => ({
				endpoint,
				ids,
				query: { ...payloadOf(call), ...changes },
			}));
			const limit = settings.returnAll ? Infinity : (settings.limit ?? DEFAULT_LIMIT);
			const isWanted = (record: R): boolean => matches?.(record, values, settings) ?? true;
			const records = await readLists(api, lists, Math.min(limit, MAX_RECORDS + 1), isWanted);
			if (records.length > MAX_RECORDS) throw tooManyRecords();
			return await presentAll(call, declared, records);
		},
	});
}
