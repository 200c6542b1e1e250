import { createHash } from 'node:crypto';
import { badFilter } from '../errors';
import type { Practice } from '../practice/practice';
import { byField, equalTo, type IndexedRows, type Range } from '../store/indexedRows';
import type { Entry } from '../store/sortedMap';
import type { Row } from '../store/table';
import type { RowTypes, TableName } from '../store/tables';
import type { Reply } from './messages';
import { getRoute, ok, route, type Call, type Route, type View } from './route';
import { integer, matching, object, text, chain, uuid, type Parsed, type Shape } from './rules';

export interface Selection<T> extends Range<T> {
	where?: (row: T) => boolean;
}

interface List<Name extends TableName, Filters extends Shape> {
	table: Name;
	view: View<RowTypes[Name]>;
	filters?: Filters;
	/** Refuses filters that do not go together. It also sees those that a quirk will ignore. */
	check?: (filters: Partial<Parsed<Filters>>, call: Call<unknown>) => void;
	select?: (filters: Partial<Parsed<Filters>>, call: Call<unknown>) => Selection<RowTypes[Name]>;
}

const PAGING = {
	limit: chain(chain(matching(/^\d+$/, 'a whole number'), Number), integer(1, 100)),
	cursor: text,
	starting_after: uuid,
};
type Paging = Partial<Parsed<typeof PAGING>>;

/** The rows with each of the values that are given, found through the first of them. */
export function having<T>(values: { [Field in keyof T]?: string }): Range<T> & {
	where: (row: T) => boolean;
} {
	const wanted = Object.entries(values).filter(([, value]) => value) as [keyof T, string][];
	const [first] = wanted;
	return {
		...(first && equalTo(byField(first[0]), first[1])),
		where: (row) => wanted.every(([field, value]) => String(row[field]) === value),
	};
}

export const envelope = (
	url: string,
	data: object[],
	has_more = false,
	next_cursor: string | null = null,
): Reply => ok({ object: 'list', data, has_more, next_cursor, url });

/** A cursor is a place in an index, marked with the list and filters that it was made for. */
function cursorMark(path: string, filters: object): string {
	const list = JSON.stringify([path, Object.entries(filters).sort()]);
	return createHash('sha256').update(list).digest('hex').slice(0, 12);
}

/** Where cursors expire, each ends in the time when it was made. */
const dated = ({ settings, now }: Practice, cursor: string): string =>
	settings.quirks.cursorLifetimeMs === Infinity ? cursor : `${cursor}.${now()}`;

function undated({ settings, now }: Practice, given: string): string {
	const [cursor = '', madeAt = 0] = given.split('.');
	if (now() - Number(madeAt) > settings.quirks.cursorLifetimeMs)
		throw badFilter('cursor', 'has expired');
	return cursor;
}

function startOf<T extends Row>(
	rows: IndexedRows<T>,
	{ index }: Range<T>,
	{ cursor, starting_after }: Paging,
	mark: string,
): string | undefined {
	if (cursor && starting_after) throw badFilter('cursor', 'cannot go with starting_after');
	if (starting_after) {
		const key = rows.keyOf(starting_after, index);
		if (!key) throw badFilter('starting_after', 'is not in this list');
		return key;
	}
	if (!cursor) return undefined;
	if (!cursor.startsWith(mark)) throw badFilter('cursor', 'is not from this list and its filters');
	return Buffer.from(cursor.slice(mark.length), 'base64url').toString();
}

export function listRoute<Name extends TableName, Filters extends Shape>(
	path: string,
	scope: string,
	list: List<Name, Filters>,
): Route {
	const query = object({}, { ...list.filters, ...PAGING });
	return route(`GET ${path}`, scope, { query }, (call) => {
		const { practice } = call;
		const { quirks } = practice.settings;
		const { limit = 25, cursor, starting_after, ...given } = call.query as Paging;
		list.check?.(given, call);
		const heeded = Object.entries(given).filter(([name]) => !quirks.ignoreFilters.includes(name));
		const filters = Object.fromEntries(heeded) as Partial<Parsed<Filters>>;
		const selection = list.select?.(filters, call) ?? {};

		const rows: IndexedRows<RowTypes[Name]> = practice.data[list.table].listed();
		const mark = cursorMark(call.path, given);
		const start = startOf(
			rows,
			selection,
			{ cursor: cursor && undated(practice, cursor), starting_after },
			mark,
		);
		const page: Entry<RowTypes[Name]>[] = [];
		let hasMore = false;
		for (const entry of rows.scan(selection, start)) {
			if (selection.where && !selection.where(entry[1])) continue;
			hasMore = page.length === Math.min(limit, quirks.maxPageSize);
			if (hasMore) break;
			page.push(entry);
		}

		const lastKey = hasMore || quirks.cursorOnLastPage ? page.at(-1)?.[0] : undefined;
		const next = lastKey
			? dated(practice, mark + Buffer.from(lastKey).toString('base64url'))
			: null;
		if (cursor && quirks.skipsAfterCursor) page.shift();
		const data = page.map(([, row]) => list.view(row, practice));
		return envelope(call.path, data, hasMore, next);
	});
}

/** A list, and the read of one of its records by id. */
export const readRoutes = <Name extends TableName, Filters extends Shape>(
	path: string,
	scope: string,
	list: List<Name, Filters>,
): Route[] => [listRoute(path, scope, list), getRoute(`${path}/:id`, scope, list.table, list.view)];
