import type { Sender } from '../../api/client';
import { Failure, settle } from '../../api/failure';
import type { ListRequest, Page, Place } from '../../api/pages';
import { LOST_PLACE_STATUSES, readPage } from '../../api/pages';
import { pathTo } from '../../model/endpoint';

/** The same for all who would send the same request. */
export function listKey({ endpoint, ids, query }: ListRequest): string {
	return JSON.stringify([pathTo(endpoint, ids), query]);
}

/**
 * Since an earlier poll, a place's cursor may have expired or its record left the list. That gives
 * an empty page, which leads on by the record's id or else to the beginning.
 */
export async function readOn<R>(
	api: Sender,
	request: ListRequest<R>,
	place: Place | undefined,
	isFromEarlierPoll: boolean,
): Promise<Page<R>> {
	const page = await settle(
		async () => await readPage(api, { ...request, keepsOlder: true }, place),
	);
	if (!(page instanceof Failure)) return page;
	const isOldPlace = isFromEarlierPoll && (place?.after ?? place?.cursor) !== undefined;
	if (!isOldPlace || !LOST_PLACE_STATUSES.includes(page.status ?? 0)) throw page;
	return { records: [], next: place?.cursor ? { after: place.after } : {} };
}
