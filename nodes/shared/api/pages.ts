import type { IDataObject } from 'n8n-workflow';

import type { ApiRequest, Sender } from './client';
import { digest } from './digest';
import { Failure } from './failure';
import { recordsOf, stringOf } from './json';
import { belongsElsewhere } from './ownership';

export const MAX_PAGE_SIZE = 100;

export interface ListRequest extends ApiRequest {
	/** The agenda and the slots come whole, and take no paging parameters. */
	unpaged?: boolean;
}

export interface Page {
	records: IDataObject[];
	/** Absent on the last page. */
	nextCursor?: string;
	serverTime?: number;
}

export function brokenList(cause: string): Failure {
	return new Failure(
		`The API sent a list that ${cause}`,
		'The result would have been incomplete, so none is given. Try again, and tell the provider if it lasts.',
		{ kind: 'malformed' },
	);
}

/** One page, without any record that belongs to another patient or booking than the filter named. */
export async function readPage(
	api: Sender,
	request: ListRequest,
	cursor?: string,
	size: number = MAX_PAGE_SIZE,
): Promise<Page> {
	const query: IDataObject = { ...request.query };
	if (!request.unpaged) query.limit = size;
	if (cursor) Object.assign(query, { cursor, starting_after: undefined });

	const { body, serverTime } = await api.send({ ...request, query });
	if (!Array.isArray(body.data)) throw brokenList('holds no records');
	// `next_cursor` may still be set on the last page, so only `has_more` ends a list.
	const nextCursor = body.has_more === true ? stringOf(body.next_cursor) : undefined;
	if (body.has_more === true && !nextCursor) throw brokenList('has more pages but no way to them');
	if (nextCursor && nextCursor === cursor) throw brokenList('repeats a page');

	const records = recordsOf(body.data).filter((record) => !belongsElsewhere(record, query));
	return { records, nextCursor, serverTime };
}

/** The first `limit` records of several lists read in turn, each record once. */
export async function readLists(
	api: Sender,
	requests: ListRequest[],
	limit: number = Infinity,
): Promise<IDataObject[]> {
	const found = new Map<string, IDataObject>();
	for (const request of requests) {
		const cursors = new Set<string>();
		const twins = new Map<string, number>();
		// Records with no id can be identical within one list; across lists they are repeats.
		const identify = (record: IDataObject): string => {
			const content = digest(record);
			const count = (twins.get(content) ?? 0) + 1;
			twins.set(content, count);
			return `${content}:${count}`;
		};
		let cursor: string | undefined;
		do {
			if (found.size >= limit) break;
			// Ask for just what is missing at first; later pages are full, in case records are dropped.
			const size = found.size === 0 && !cursor ? Math.min(limit, MAX_PAGE_SIZE) : MAX_PAGE_SIZE;
			const page = await readPage(api, request, cursor, size);
			for (const record of page.records) found.set(stringOf(record.id) ?? identify(record), record);
			cursor = page.nextCursor;
			if (cursor && cursors.has(cursor)) throw brokenList('repeats a page');
			if (cursor) cursors.add(cursor);
		} while (cursor);
	}
	return [...found.values()].slice(0, limit);
}
