import type { ApiResponse } from '../api/client';
import { Failure, settle } from '../api/failure';
import type { Endpoint } from '../model/endpoint';
import { importBatchIdOf } from '../model/importBatch';
import type { CreatedMany } from '../model/records/documents';
import { asSent, pick } from '../model/shape';
import type { Call, Outcome, Progress } from './call';
import { payloadOf, present } from './call';
import { unsent } from './dryRun';
import { importedId, rejectFile } from './importBatches/outcomes';
import { isKeyReused } from './once/itemWrite';
import { alreadyWritten, keptResponse, marked, outcomeOfFailure } from './report';
import { send } from './send';
import { bodyWithFiles } from './uploads';

/** The key under which an item of the reply holds its record. */
export type RecordKey = 'letter' | 'test_result';

/** How input items become writes that share a request. */
export interface Batching<C, Key extends RecordKey = RecordKey> {
	endpoint: Endpoint<CreatedMany>;
	recordKey: Key;
	locks?: (call: C) => string[];
}

export const MAX_REQUEST_ITEMS = 100;
/** The API states no limit for a body. One 7 MB file, in base64, is the largest known to fit. */
const MAX_REQUEST_BYTES = 10_000_000;

function bytesOf({ values, fileBytes }: Call): number {
	return Buffer.byteLength(JSON.stringify(values)) + (fileBytes * 4) / 3;
}

function mayJoin(together: Call[], call: Call): boolean {
	const [first = call] = together;
	// A request has one key, so an item with a key of its own can only be once-only alone.
	const hasOwnKey = [first, call].some(({ settings }) => settings.idempotencyKey !== undefined);
	return together.length < MAX_REQUEST_ITEMS && first.api === call.api && !hasOwnKey;
}

function packRequests(calls: Call[]): Call[][] {
	const requests: Call[][] = [];
	let bytes = 0;
	for (const call of calls) {
		const open = requests.at(-1);
		const size = bytesOf(call);
		if (open && bytes + size <= MAX_REQUEST_BYTES && mayJoin(open, call)) {
			open.push(call);
			bytes += size;
		} else {
			requests.push([call]);
			bytes = size;
		}
	}
	return requests;
}

/** A retry repeats the requests of earlier tries, since each key stands for exactly those items. */
export function planRequests(calls: Call[]): Call[][] {
	const sentIn = (request: string | undefined): Call[] =>
		calls.filter(({ write }) => write.request === request);
	const earlier = new Set(calls.flatMap(({ write }) => write.request ?? []));
	return [...[...earlier].map(sentIn), ...packRequests(sentIn(undefined))];
}

/** The API knows the request's key with other items, and only it knows which of these it has. */
function regrouped(): Failure {
	return new Failure(
		'An earlier try sent a different batch with the same first item',
		'Check in the practice software which of them are there, and send the others in a new run.',
		{ outcomeUnknown: true },
	);
}

/** Whether a refused request leaves anything behind is not specified, so no part is sent again. */
function refusedRequest(calls: Array<Call<object>>, failure: Failure): Outcome[] {
	const [first, last] = [calls[0], calls.at(-1)].map((call) => (call?.item.index ?? 0) + 1);
	const ofAll = failure.with({
		description: `${failure.description} This applies to the whole batch of items ${first} to ${last}.`,
	});
	return calls.map((call) => outcomeOfFailure(call, ofAll));
}

/** Gives each call its own part of the reply to keep, or else gives their outcomes. */
async function sendTogether<C extends Call<object>>(
	calls: C[],
	{ endpoint, locks }: Batching<C>,
): Promise<ApiResponse | Outcome[]> {
	const [first] = calls;
	if (!first) return [];
	const bodies = calls.map(async (call) => await bodyWithFiles(payloadOf(call), call.item));
	const items = await settle(async () => await Promise.all(bodies));
	if (items instanceof Failure) return refusedRequest(calls, items);

	const mayBeRegrouped =
		first.write.request === undefined ? calls.length > 1 : !first.write.keepsItsRequest;
	calls.forEach(({ write }) => write.follow(first.write));
	const { api, write } = first;
	const batch = { endpoint, write, body: { items }, isBatch: true };
	const response = await settle(
		async () => await send(api, { ...batch, locks: calls.flatMap((call) => locks?.(call) ?? []) }),
	);
	if (response instanceof Failure) {
		const isRegrouped = isKeyReused(response) && mayBeRegrouped;
		// Left unconfirmed, they would pass for written when the next try meets the same answer.
		if (isRegrouped) calls.forEach(({ write }) => write.reject());
		return refusedRequest(calls, isRegrouped ? regrouped() : response);
	}

	const { status, body } = response;
	const batchId = importBatchIdOf(body);
	for (const [position, { write }] of calls.entries()) {
		const own = body.items?.filter((item, index) => (item.position ?? index) === position) ?? [];
		write.confirm({
			status,
			body: { remote_file_import_batch_id: batchId, items: own.map(asSent) },
		});
	}
	return response;
}

function progressOf(call: Call<object>, reply: CreatedMany, recordKey: RecordKey): Progress {
	const [item] = reply.items ?? [];
	if (!item) {
		call.write.reject();
		return new Failure("The API's reply leaves this item out", '', { outcomeUnknown: true });
	}
	if (item.status === 'failed') return rejectFile(call, item);
	const record = item[recordKey];
	if (record && item.status === 'succeeded') return present(call, record);

	const batchId = importBatchIdOf(reply);
	if (call.settings.waitUntilFinished === false || !batchId) {
		return { json: { ...asSent(item), remote_file_import_batch_id: batchId ?? null } };
	}
	// By id: an import batch holds only the items with files, so its positions differ.
	const itemId = item.remote_file_import_batch_item_id ?? item.id;
	const sent = Object.entries(payloadOf(call)).filter(([key]) => !key.startsWith('file_'));
	return {
		call,
		batchId,
		known: Object.fromEntries(sent),
		marks: pick(item, 'position', 'remote_file_import_batch_item_id'),
		recordIdIn: (batch) =>
			importedId(call, batch, batch.items?.find(({ id }) => itemId && id === itemId) ?? {}),
	};
}

/** One POST for the calls of one of `planRequests`, and an outcome for each. */
export async function writeBatch<C extends Call<object>>(
	calls: C[],
	batching: Batching<C>,
): Promise<Progress[]> {
	const due = calls.filter(({ write, settings }) => !write.isAnswered && !settings.dryRun);
	const sent = await sendTogether(due, batching);

	const outcomeFor = async (call: C): Promise<Progress> => {
		if (call.settings.dryRun) return await unsent(call, payloadOf(call));
		const failed = Array.isArray(sent) && sent[due.indexOf(call)];
		const kept = keptResponse(call, batching.endpoint);
		if (failed) return failed;
		if (!kept || kept instanceof Failure) return kept ?? alreadyWritten();
		const response = Array.isArray(sent) || !due.includes(call) ? kept : sent;
		return marked(call, response, progressOf(call, kept.body, batching.recordKey));
	};
	const outcomes: Progress[] = [];
	for (const call of calls) outcomes.push(await outcomeFor(call));
	return outcomes;
}
