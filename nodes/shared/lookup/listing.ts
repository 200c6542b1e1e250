import type { Sender } from '../api/client';
import { readLists } from '../api/pages';
import { perRun } from '../api/perRun';
import type { ListEndpoint } from '../model/endpoint';

const listingsOf = perRun(() => new Map<ListEndpoint, Promise<unknown[]>>());

/** A whole list, read once however many rows need it. If that fails, it fails them all. */
export async function listOnce<R>(api: Sender, endpoint: ListEndpoint<R>): Promise<R[]> {
	const known = listingsOf(api);
	const listing = known.get(endpoint) ?? readLists(api, [{ endpoint }]);
	known.set(endpoint, listing);
	return (await listing) as R[];
}

/** Like `listOnce`, but a failure is one row's alone, and the next row asks again. */
export async function listUntilRead<R>(api: Sender, endpoint: ListEndpoint<R>): Promise<R[]> {
	return await listOnce(api, endpoint).catch((error: unknown) => {
		listingsOf(api).delete(endpoint);
		throw error;
	});
}
