import type {
	IDataObject,
	ILoadOptionsFunctions,
	INodeListSearchItems,
	INodeListSearchResult,
} from 'n8n-workflow';
import { NodeOperationError } from 'n8n-workflow';

import type { ApiClient } from '../../api/client';
import { connect } from '../../api/connect';
import { Failure, settle } from '../../api/failure';
import { isRecord, stringOf } from '../../api/json';
import type { ListRequest } from '../../api/pages';
import { readPage } from '../../api/pages';
import { isId } from '../../values/ids';
import { nameOf } from '../contact';

export interface Search {
	api: ApiClient;
	text: string;
	/** The id that the first of these parameters holds, if the user has chosen one. */
	chosen(...parameters: string[]): string | undefined;
	/** The names of the source's `related` records, by id. */
	names: Map<unknown, string | null | undefined>;
}

export interface PickerSource {
	/** The lists to read in turn. */
	lists(search: Search): ListRequest[] | Promise<ListRequest[]>;
	/** A record's entries; by default one, under the record's name. */
	entries?(record: IDataObject, search: Search): INodeListSearchItems[];
	/** The lists are already narrowed to the text. Otherwise it is matched against the labels. */
	searchesOnServer?: boolean;
	/** Lists of what the records refer to. Labels do without one that cannot be read. */
	related?: ListRequest[];
	isAlphabetical?: boolean;
}

export type Picker = (
	this: ILoadOptionsFunctions,
	filter?: string,
	paginationToken?: string,
) => Promise<INodeListSearchResult>;

/** Short of 5 s, which leaves n8n time to pass the answer on. */
const ANSWER_WITHIN_MS = 4500;
/** The editor asks for more only when its list can scroll. */
const ENOUGH_ENTRIES = 15;
const MAX_PAGES_PER_SEARCH = 10;

export function entry(record: IDataObject, ...labelParts: unknown[]): INodeListSearchItems {
	const id = stringOf(record.id) ?? '';
	const label = labelParts.flatMap((part) => stringOf(part) ?? []).join(' · ');
	return { name: label || id, value: id };
}

function plain(text: string): string {
	return text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
}

function entriesOf(
	source: PickerSource,
	records: IDataObject[],
	search: Search,
): INodeListSearchItems[] {
	const words = source.searchesOnServer ? [] : plain(search.text).split(' ');
	return records
		.flatMap((record) => source.entries?.(record, search) ?? entry(record, nameOf(record)))
		.filter(({ name }) => words.every((word) => plain(name).includes(word)));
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

async function readNames({ related = [] }: PickerSource, { api, names }: Search): Promise<void> {
	await Promise.allSettled(
		related.map(async (list) => {
			for (const record of (await readPage(api, list)).records)
				names.set(record.id, nameOf(record));
		}),
	);
}

async function find(
	source: PickerSource,
	search: Search,
	token = '0:',
): Promise<INodeListSearchResult> {
	const lists = await source.lists(search);
	const naming = readNames(source, search);
	const found: INodeListSearchItems[] = [];
	let listIndex = parseInt(token);
	let cursor = stringOf(token.slice(token.indexOf(':') + 1));

	for (let pages = 0; pages < MAX_PAGES_PER_SEARCH && found.length < ENOUGH_ENTRIES; pages++) {
		const list = lists[listIndex];
		if (!list) break;
		const page = await readPage(search.api, list, cursor);
		await naming;
		found.push(...entriesOf(source, page.records, search));
		cursor = page.nextCursor;
		if (!cursor) listIndex++;
	}
	if (source.isAlphabetical) found.sort((a, b) => a.name.localeCompare(b.name, 'en'));
	if (listIndex >= lists.length) return { results: distinct(found) };
	if (found.length > 0)
		return { results: distinct(found), paginationToken: `${listIndex}:${cursor ?? ''}` };
	throw new Failure(
		'Nothing matches in the first part of this long list, and the API cannot search it',
		'Scroll through the list without a search text, or switch to By ID.',
	);
}

function chosenId(context: ILoadOptionsFunctions, parameters: string[]): string | undefined {
	return parameters
		.map((name): unknown => context.getCurrentNodeParameter(name))
		.map((value) => stringOf(isRecord(value) ? value.value : value)?.trim() ?? '')
		.find(isId)
		?.toLowerCase();
}

export function picker(source: PickerSource): Picker {
	return async function (filter = '', paginationToken) {
		const deadline = Date.now() + ANSWER_WITHIN_MS;
		const result = await settle(async () => {
			const api = await connect(this, {
				deadline: () => deadline,
				attemptTimeoutMs: ANSWER_WITHIN_MS,
				maxTries: 2,
				waitsForLimits: true,
				jumpsQueue: true,
			});
			const text = filter.replace(/\s+/g, ' ').trim();
			const chosen: Search['chosen'] = (...parameters) => chosenId(this, parameters);
			const search: Search = { api, text, chosen, names: new Map() };
			return await find(source, search, stringOf(paginationToken));
		});
		if (!(result instanceof Failure)) return result;
		throw new NodeOperationError(this.getNode(), result.message, {
			description: result.description,
		});
	};
}
