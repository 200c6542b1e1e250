import type {
	ILoadOptionsFunctions,
	INodeListSearchItems,
	INodeListSearchResult,
} from 'n8n-workflow';

import type { ApiClient } from '../api/client';
import { connect } from '../api/connect';
import { askN8n, Failure, settle } from '../api/failure';
import { nodeError } from '../api/nodeError';
import type { ListRequest, Page, Place } from '../api/pages';
import { readPage } from '../api/pages';
import { isRecord, stringOf } from '../model/json';
import { isId } from '../values/ids';
import { nameKey } from '../values/names';
import type { NameFinder } from './byName';

/** What gives a locator its By Name mode. */
export interface ByName {
	find: NameFinder;
	example: string;
	/** Other locators narrow it, so their names are looked up first. */
	isNarrowed?: true;
}

export interface Search {
	api: ApiClient;
	text: string;
	/** The text of the first of these parameters that has any. */
	typed: (...parameters: string[]) => string | undefined;
	/** The id that the first of these parameters holds, if the user has chosen one. */
	chosen: (...parameters: string[]) => string | undefined;
	/** What the source's `readNames` has found, by id. */
	names: Map<unknown, string | null>;
}

/** A picker offers its `namedRecords`, its `records` and its `lists`, in that order. */
export interface PickerSource<R> {
	/** Records that the text has led to, although it need not be in their labels. */
	namedRecords?(search: Search): Promise<R[]>;
	/** Records that are few enough to read at once. */
	records?(search: Search): Promise<R[]>;
	/** The lists to read in turn, a few pages at a time. */
	lists?(search: Search): Array<ListRequest<R>> | Promise<Array<ListRequest<R>>>;
	entries(record: R, search: Search): INodeListSearchItems[];
	/** The lists are already narrowed to the text. Otherwise it is matched against the labels. */
	searchesOnServer?: boolean;
	/** Reads names for the labels, and only for the records that will be shown. */
	readNames?(records: R[], search: Search): Promise<void>;
	isAlphabetical?: boolean;
	byName?: ByName;
}

/** What fills a locator's list. */
export interface Picker {
	/** The name under which the editor asks the node for it. */
	method: string;
	byName?: ByName;
	search: (
		this: ILoadOptionsFunctions,
		filter?: string,
		paginationToken?: string,
	) => Promise<INodeListSearchResult>;
}

/** Short of 5 s, which leaves n8n time to pass the answer on. */
const ANSWER_WITHIN_MS = 4500;
/** The editor asks for more only when its list can scroll. */
const ENOUGH_ENTRIES = 15;
const MAX_PAGES_PER_SEARCH = 10;

export function entry(
	{ id }: { id: string },
	...labelParts: Array<string | null | undefined | false>
): INodeListSearchItems {
	return { name: labelParts.filter(Boolean).join(' · ') || id, value: id };
}

function matchingEntries<R>(
	source: PickerSource<R>,
	record: R,
	search: Search,
): INodeListSearchItems[] {
	const words = source.searchesOnServer ? [] : search.text.split(' ').map(nameKey);
	return source
		.entries(record, search)
		.filter(({ name }) => words.every((word) => nameKey(name).includes(word)));
}

/** Entries that would look the same get the start of their id. */
function distinct(entries: INodeListSearchItems[]): INodeListSearchItems[] {
	const unique = [...new Map(entries.map((item) => [item.value, item])).values()];
	return unique.map((item) =>
		unique.some((other) => other !== item && other.name === item.name)
			? { ...item, name: `${item.name} · ${String(item.value).slice(0, 8)}` }
			: item,
	);
}

/** The records that match in the next few pages, and the token of what follows them. */
async function readOn<R>(
	source: PickerSource<R>,
	search: Search,
	token = '0:',
): Promise<{ records: R[]; paginationToken?: string }> {
	const lists = (await source.lists?.(search)) ?? [];
	const records: R[] = [];
	let listIndex = parseInt(token);
	let place: Place | undefined = { cursor: stringOf(token.slice(token.indexOf(':') + 1)) };

	for (let pages = 0; pages < MAX_PAGES_PER_SEARCH && records.length < ENOUGH_ENTRIES; pages++) {
		const list = lists[listIndex];
		if (!list) break;
		const page: Page<R> = await readPage(search.api, list, place);
		records.push(...page.records.filter((each) => matchingEntries(source, each, search).length));
		place = page.next;
		if (!place) listIndex++;
	}
	if (listIndex >= lists.length) return { records };
	return { records, paginationToken: `${listIndex}:${place?.cursor ?? ''}` };
}

/** Finding nothing is never an error, since the editor would take its search box away. */
async function find<R>(
	source: PickerSource<R>,
	search: Search,
	token?: string,
): Promise<INodeListSearchResult> {
	const [named = [], few = [], { records, paginationToken }] = await Promise.all([
		token ? [] : source.namedRecords?.(search),
		token ? [] : source.records?.(search),
		readOn(source, search, token),
	]);
	await source.readNames?.([...named, ...few, ...records], search);
	const found = [
		...named.flatMap((record) => source.entries(record, search)),
		...[...few, ...records].flatMap((record) => matchingEntries(source, record, search)),
	];
	if (source.isAlphabetical) found.sort((a, b) => a.name.localeCompare(b.name, 'en'));
	return { results: distinct(found), paginationToken };
}

function textsOf(context: ILoadOptionsFunctions, parameters: string[]): string[] {
	return parameters
		.map((name): unknown => askN8n(() => context.getCurrentNodeParameter(name)))
		.flatMap((value) => stringOf(isRecord(value) ? value.value : value)?.trim() || []);
}

/** Like `chosen`, for a locator that may be By Name. A name that is nobody's chooses nothing. */
export async function chosenOrNamed(
	search: Search,
	findByName: NameFinder,
	...parameters: string[]
): Promise<string | undefined> {
	const [id, name] = [search.chosen(...parameters), search.typed(...parameters)];
	if (id || !name) return id;
	const [found] = await Promise.allSettled([findByName(search.api, name)]);
	return found.status === 'fulfilled' ? found.value.id : undefined;
}

export function picker<R>(method: `search${string}`, source: PickerSource<R>): Picker {
	const search: Picker['search'] = async function (filter = '', paginationToken) {
		const deadline = Date.now() + ANSWER_WITHIN_MS;
		const result = await settle(async () => {
			const api = await connect(this, {
				deadline: () => deadline,
				attemptTimeoutMs: ANSWER_WITHIN_MS,
				maxTries: 2,
				waitsForLimits: true,
				jumpsQueue: true,
			});
			const request: Search = {
				api,
				text: filter.replace(/\s+/g, ' ').trim(),
				typed: (...parameters) => textsOf(this, parameters)[0],
				chosen: (...parameters) => textsOf(this, parameters).find(isId)?.toLowerCase(),
				names: new Map(),
			};
			return await find(source, request, stringOf(paginationToken));
		});
		if (result instanceof Failure) throw nodeError(this.getNode(), result);
		return result;
	};
	return { method, search, byName: source.byName };
}
