import type { IDataObject } from 'n8n-workflow';

import type { ApiResponse } from '../../api/client';
import { Failure, settle } from '../../api/failure';
import type { SavedWrite } from './saved';

// After a lost answer, a retry with other values hears only that the key came with another body.
// That may have been another row's, or one that was refused. Sending the earlier body again shows it.

export const KEY_REUSED = 'idempotency_key_reused';

/** Bodies are kept in the execution, which has no room for their files. */
const MAX_BODY_LENGTH = 50_000;
const MAX_BODIES = 5;

/** Sends the write's own body, or else that of an earlier try. */
export type Request<Body> = (earlierBody?: IDataObject) => Promise<ApiResponse<Body>>;

export interface OwnBody {
	/** Set once it has been made. */
	body?: IDataObject;
	isBatch?: boolean;
}

export function isKeyReused({ code }: Failure): boolean {
	return code === KEY_REUSED;
}

function keep(saved: SavedWrite, { body, isBatch }: OwnBody): void {
	// A later batch may hold other items. One with a user's key is always alone.
	if (isBatch && !saved.usersKey) return;
	const kept = (saved.unanswered ??= []);
	if (!body || kept.length >= MAX_BODIES || JSON.stringify(body).length > MAX_BODY_LENGTH) return;
	kept.push({ body, values: saved.values });
}

export async function sendUntilRecognized<Body>(
	saved: SavedWrite,
	request: Request<Body>,
	own: OwnBody,
): Promise<ApiResponse<Body> | Failure> {
	const response = await settle(async () => await request());
	if (!(response instanceof Failure)) return response;
	if (!isKeyReused(response)) {
		if (response.outcomeUnknown) keep(saved, own);
		return response;
	}
	// An automatic key that has met no refusal can only have stored this write.
	if (!saved.usersKey && saved.verdict !== 'failed') return response;
	for (const { body, values } of saved.unanswered ?? []) {
		const earlier = await settle(async () => await request(body));
		if (!(earlier instanceof Failure)) saved.values = values;
		if (!(earlier instanceof Failure) || !isKeyReused(earlier)) return earlier;
	}
	return response;
}
