import type { Sender } from '../api/client';
import { readLists } from '../api/pages';
import type { ListEndpoint } from '../model/endpoint';

/** A client lasts for one node run, poll or search, and so do its listings. */
const listings = new WeakMap<Sender, Map<ListEndpoint, Promise<unknown[]>>>();

/** A whole list, read once however many rows need it. If that fails, it fails them all. */
export async function listOnce<R>(api: Sender, endpoint: ListEndpoint<R>): Promise<R[]> {
	const known = listings.get(api) ?? new Map<ListEndpoint, Promise<unknown[]>>();
	const listing = known.get(endpoint) ?? readLists(api, [{ endpoint }]);
	listings.set(api, known.set(endpoint, listing));
	return (await listing) as R[];
}

/** Like `listOnce`, but a failure is one row's alone, and the next row asks again. */
export async function listUntilRead<R>(api: Sender, endpoint: ListEndpoint<R>): Promise<R[]> {
	return await listOnce(api, endpoint).catch((error: unknown) => {
		listings.get(api)?.delete(endpoint);
		throw error;
	});
}
