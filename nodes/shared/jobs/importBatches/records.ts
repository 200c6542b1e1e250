import type { ApiClient } from '../../api/client';
import { Failure, settle } from '../../api/failure';
import { walkPages } from '../../api/pages';
import { API } from '../../model/api';
import type { Endpoint, ListEndpoint } from '../../model/endpoint';
import { idNames } from '../../model/endpoint';
import type { ImportBatch } from '../../model/records/documents';
import { timestamp } from '../../values/dates';
import type { Call } from '../call';

type Stored = { id: string };

/** A record that an import has made or completed. */
export interface Imported {
	call: Call<object>;
	batch: ImportBatch;
	id: string;
	/** What the batch's item calls it. */
	type?: string | null;
}

interface Collection {
	get: Endpoint<Stored>;
	list: ListEndpoint<Stored>;
}

/** The API's names for these types are not specified. */
const COLLECTIONS: Array<[clue: RegExp, collection: Collection]> = [
	[/test_?result/i, API.testResults],
	[/letter/i, API.letters],
	[/\/leads$/, API.leads],
];

/** Looking through a list in vain may add this share to the cost of reading each record alone. */
const WASTED_SHARE = 0.1;
/** A record may be a little older than the batch of its file. */
const CLOCK_MARGIN_MS = 60_000;

function collectionOf({ call, batch, type }: Imported): Collection | undefined {
	const clues = [type, batch.resource_type, call.operation.endpoint.path].join();
	return COLLECTIONS.find(([clue]) => clue.test(clues))?.[1];
}

/** Takes what it can from the list's pages, for as long as that saves requests. */
async function readListed(
	api: ApiClient,
	endpoint: Collection['list'],
	wanted: Imported[],
	found: Map<string, Stored>,
): Promise<void> {
	let pagesLeft = Math.floor(wanted.length * WASTED_SHARE);
	if (pagesLeft === 0) return;
	const missing = new Set(wanted.map(({ id }) => id));
	const starts = wanted.map(({ batch }) => Date.parse(batch.created_at ?? ''));
	const since = starts.reduce((a, b) => Math.min(a, b)) - CLOCK_MARGIN_MS;
	const query = endpoint.sinceFilter && since ? { [endpoint.sinceFilter]: timestamp(since) } : {};

	for await (const { records } of walkPages(api, { endpoint, query })) {
		const own = records.filter(({ id }) => missing.delete(id));
		for (const record of own) found.set(record.id, record);
		pagesLeft += own.length - 1;
		if (missing.size === 0 || pagesLeft === 0) return;
	}
}

async function readEach(
	api: ApiClient,
	endpoint: Collection['get'],
	wanted: Imported[],
	found: Map<string, Stored>,
): Promise<void> {
	for (const { id } of wanted.filter((each) => !found.has(each.id))) {
		const ids = Object.fromEntries(idNames(endpoint).map((name) => [name, id]));
		const response = await settle(async () => await api.send({ endpoint, ids }));
		if (!(response instanceof Failure)) found.set(id, response.body);
		// Any other failure would meet the next record too.
		else if (response.status !== 404) return;
	}
}

/** The records by id, without those that cannot be read: their import has succeeded all the same. */
export async function readImported(imported: Imported[]): Promise<Map<string, Stored>> {
	const found = new Map<string, Stored>();
	for (const api of new Set(imported.map(({ call }) => call.api))) {
		for (const [, collection] of COLLECTIONS) {
			const wanted = imported.filter(
				(each) => each.call.api === api && collectionOf(each) === collection,
			);
			await settle(async () => await readListed(api, collection.list, wanted, found));
			await readEach(api, collection.get, wanted, found);
		}
	}
	return found;
}
