import type { IDataObject } from 'n8n-workflow';

import type { ListEndpoint } from '../model/endpoint';
import { agreesWith } from '../model/filters';
import { recordOf, stringOf } from '../model/json';
import type { ListReply } from '../model/records/envelopes';
import { asSent } from '../model/shape';
import { digest } from '../values/digest';
import type { ApiRequest, Sender } from './client';
import { Failure, settle } from './failure';

export const MAX_PAGE_SIZE = 100;

/** How the API may refuse a cursor that has expired, or a record that has left the list. */
export const LOST_PLACE_STATUSES = [400, 404, 410, 422];
const MAX_RESTARTS = 2;

export interface ListRequest<R = unknown> extends ApiRequest<ListReply<R>> {
	endpoint: ListEndpoint<R>;
	/** The "since" filter is sent only to save reading, so a record from before it is kept. */
	keepsOlder?: true;
}

/** A place inside a list. With neither `cursor` nor `after`, it is the beginning. */
export interface Place {
	cursor?: string;
	/** The id of the last record read, which serves where there is no cursor. */
	after?: string;
	/** The place whose page led here, as far back as this reading goes. */
	previous?: Place;
}

export interface Page<R> {
	records: R[];
	/** Absent on the last page. */
	next?: Place;
}

interface PageAsSent<R> extends Page<R> {
	/** Of every record on the page, those left out of `records` included. */
	ids: string[];
}

export type Walk<R> = AsyncGenerator<{ records: R[]; isFirst: boolean; isLast: boolean }, void>;

function brokenList(cause: string): Failure {
	return new Failure(
		`The API sent a list that ${cause}`,
		'The result would have been incomplete, so none is given. Try again, and tell the provider if it lasts.',
		{ kind: 'malformed' },
	);
}

function idOf(record: unknown): string | undefined {
	return stringOf(recordOf(record).id);
}

function hasUsed(place: Place | undefined, cursor: string): boolean {
	for (let each = place; each; each = each.previous) if (each.cursor === cursor) return true;
	return false;
}

function withoutContradictions<R>(records: R[], request: ListRequest<R>): R[] {
	const { filters = {}, sinceFilter } = request.endpoint;
	const query = { ...request.query };
	if (request.keepsOlder && sinceFilter) query[sinceFilter] = undefined;
	const agrees = agreesWith(filters, query);
	return records.filter((record) => agrees(asSent(recordOf(record))));
}

/**
 * One page, without any record that contradicts a filter, since a server may ignore one.
 * Every walk through a list goes by the `next` that this gives.
 */
export async function readPage<R>(
	api: Sender,
	request: ListRequest<R>,
	place: Place = {},
	size: number = MAX_PAGE_SIZE,
): Promise<PageAsSent<R>> {
	const query: IDataObject = { ...request.query };
	if (place.after) query.starting_after = place.after;
	if (!request.endpoint.unpaged) query.limit = size;
	if (place.cursor) Object.assign(query, { cursor: place.cursor, starting_after: undefined });

	const { data, has_more, next_cursor } = (await api.send({ ...request, query })).body;
	if (!data) throw brokenList('holds no records');
	const records = withoutContradictions(data, request);
	const ids = data.flatMap((record) => idOf(record) ?? []);
	// `next_cursor` may still be set on the last page, so only `has_more` ends a list.
	if (!has_more) return { records, ids };
	if (!next_cursor) throw brokenList('has more pages but no way to them');
	if (hasUsed(place, next_cursor)) throw brokenList('repeats a page');

	// A dropped record marks the place too, or many pages of them would be read again and again.
	const after = ids.at(-1) ?? place.after;
	return { records, ids, next: { cursor: next_cursor, after, previous: place } };
}

/** Nothing where the API no longer knows the place. */
async function readPageAt<R>(
	api: Sender,
	request: ListRequest<R>,
	place: Place,
): Promise<PageAsSent<R> | undefined> {
	const page = await settle(async () => await readPage(api, request, place));
	if (!(page instanceof Failure)) return page;
	if (LOST_PLACE_STATUSES.includes(page.status ?? 0)) return undefined;
	throw page;
}

/**
 * Goes on by id, one record early. That record coming first shows that the place is right: after a
 * booking that has been moved meanwhile, the list would go on from its new time and skip others.
 */
async function resume<R>(
	api: Sender,
	request: ListRequest<R>,
	passed: string[],
): Promise<PageAsSent<R> | undefined> {
	const [after, last] = passed.slice(-2);
	if (!last) return undefined;
	const page = await readPageAt(api, request, { after });
	return page?.ids[0] === last && (page.ids.length > 1 || !page.next) ? page : undefined;
}

/**
 * A list's pages in turn. A cursor may expire while its request waits, and then records come again:
 * the last one, or all of them from a page that `isFirst`.
 */
export async function* walkPages<R>(
	api: Sender,
	request: ListRequest<R>,
	firstSize: number = MAX_PAGE_SIZE,
): Walk<R> {
	for (let restarts = 0; restarts <= MAX_RESTARTS; restarts++) {
		let page: PageAsSent<R> | undefined = await readPage(api, request, {}, firstSize);
		for (let isFirst = true; page; isFirst = false) {
			yield { records: page.records, isFirst, isLast: !page.next };
			if (!page.next) return;
			page = (await readPageAt(api, request, page.next)) ?? (await resume(api, request, page.ids));
		}
	}
	throw brokenList('could not be read to its end, because the API kept losing the place');
}

/** The first `limit` wanted records of several lists read in turn, each record once. */
export async function readLists<R>(
	api: Sender,
	requests: Array<ListRequest<R>>,
	limit: number = Infinity,
	isWanted: (record: R) => boolean = () => true,
): Promise<R[]> {
	const found = new Map<string, R>();
	for (const request of requests) {
		if (found.size >= limit) break;
		const twins = new Map<string, number>();
		// Records with no id can be identical within one list; across lists they are repeats.
		const identify = (record: R): string => {
			const content = digest(record);
			const count = (twins.get(content) ?? 0) + 1;
			twins.set(content, count);
			return `${content}:${count}`;
		};
		// Ask for just what is missing at first; later pages are full, in case records are dropped.
		const firstSize = found.size === 0 ? Math.min(limit, MAX_PAGE_SIZE) : MAX_PAGE_SIZE;
		for await (const { records, isFirst } of walkPages(api, request, firstSize)) {
			if (isFirst) twins.clear();
			for (const record of records.filter(isWanted))
				found.set(idOf(record) ?? identify(record), record);
			if (found.size >= limit) break;
		}
	}
	return [...found.values()].slice(0, limit);
}
