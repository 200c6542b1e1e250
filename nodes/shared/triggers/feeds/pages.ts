import { Failure } from '../../api/failure';
import type { ListRequest, Page, Place } from '../../api/pages';
import { LOST_PLACE_STATUSES, readPage } from '../../api/pages';
import { pathTo } from '../../model/endpoint';
import type { Answer, Question } from './feed';
import type { Reader } from './reader';

export function pageKey({ endpoint, ids, query }: ListRequest, place: Place = {}): string {
	// A place goes by its last record, unless a page that showed none has led on from there.
	const cursor = place.previous && place.previous.after === place.after ? place.cursor : null;
	return JSON.stringify([pathTo(endpoint, ids), query, place.after, cursor]);
}

/** A page, or nothing if there is no room to read it in this poll. */
export async function askForPage<R>(
	reader: Reader,
	request: ListRequest<R>,
	place: Place | undefined,
	question: Omit<Question, 'key'>,
	/** The number of the answer that gave the place, if it came in this poll. */
	after?: number,
): Promise<Answer<Page<R>> | undefined> {
	const answer = await reader.ask(
		{ ...question, key: pageKey(request, place) },
		async (api) => await readPage(api, { ...request, keepsOlder: true }, place),
		after,
	);
	if (!answer) return undefined;
	const { reply } = answer;
	if (!(reply instanceof Failure)) return { ...answer, reply };

	// Since an earlier poll, the cursor may have expired or the record left the list.
	const isOldPlace = after === undefined && (place?.after ?? place?.cursor) !== undefined;
	if (!isOldPlace || !LOST_PLACE_STATUSES.includes(reply.status ?? 0)) throw reply;
	return { ...answer, reply: { records: [], next: place?.cursor ? { after: place.after } : {} } };
}
