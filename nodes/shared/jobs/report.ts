import type { ApiResponse } from '../api/client';
import { Failure } from '../api/failure';
import type { Endpoint } from '../model/endpoint';
import type { Call, Outcome, Progress } from './call';
import { isPendingUpload } from './call';
import { earlierTryFailed, isKeyReused } from './once/itemWrite';

// What an item outputs where this try did not simply write it.

/** The answer that an earlier try had, as if the API had given it again. */
export function keptResponse<R>(
	{ write }: Call<object>,
	endpoint: Endpoint<R>,
): ApiResponse<R> | Failure | undefined {
	if (write.state === 'rejected' && write.hasChanged) return earlierTryFailed();
	const body = write.reply && endpoint.reply(write.reply.body);
	return write.reply && body ? { status: write.reply.status, body, isReplay: true } : undefined;
}

/** Marks the output of a write that this try did not make. */
export function marked(
	{ write }: Call<object>,
	{ isReplay }: ApiResponse,
	progress: Progress,
): Progress {
	if (!isReplay || progress instanceof Failure) return progress;
	const marks = { was_replayed: true, ...(write.hasChanged && { already_written: true }) };
	if (isPendingUpload(progress)) return { ...progress, marks: { ...progress.marks, ...marks } };
	return { ...progress, json: { ...progress.json, ...marks } };
}

export function alreadyWritten(): Outcome {
	return { json: { already_written: true } };
}

/** What a failed request means for one of the items in it. */
export function outcomeOfFailure({ write }: Call<object>, failure: Failure): Outcome {
	return isKeyReused(failure) ? (write.meetReusedKey() ?? alreadyWritten()) : write.fail(failure);
}
