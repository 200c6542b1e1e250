import type { Sender } from '../../shared/api/client';
import type { ListRequest } from '../../shared/api/pages';
import { walkPages } from '../../shared/api/pages';

/** What `keep` takes from each record, once. Years of whole records would fill n8n's memory. */
export async function readFacts<R extends { id: string }, Fact>(
	api: Sender,
	requests: Array<ListRequest<R>>,
	keep: (record: R) => Fact | undefined,
): Promise<Fact[]> {
	const facts = new Map<string | symbol, Fact | undefined>();
	for (const request of requests) {
		for await (const { records } of walkPages(api, request)) {
			for (const record of records) facts.set(record.id || Symbol(), keep(record));
		}
	}
	return [...facts.values()].filter((fact) => fact !== undefined);
}

export function sumOf<T>(entries: T[], amountOf: (entry: T) => number): number {
	return entries.reduce((sum, entry) => sum + amountOf(entry), 0);
}
