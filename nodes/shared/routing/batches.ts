import type { IDataObject } from 'n8n-workflow';

import { Failure, settle } from '../api/failure';
import { importBatchIdOf } from '../api/importBatches';
import { isRecord, recordsOf, stringOf } from '../api/json';
import type { Call } from './call';
import { present } from './call';
import { importOutcome, watchImport } from './jobs';
import type { Endpoint, OperationRouting, Outcome } from './operation';
import { route } from './operation';
import { bodyWithFiles } from './uploads';
import {
	earlierWrite,
	isBodyRefused,
	isKeyReused,
	noteFailure,
	noteSuccess,
	sendKeyed,
} from './writes';

export interface BatchEndpoint extends Endpoint {
	/** The key under which an item of the reply holds its record. */
	recordKey: string;
}

const MAX_BATCH_ITEMS = 100;
/** The API states no limit for a body. One 7 MB file, in base64, is the largest known to fit. */
const MAX_BATCH_BYTES = 10_000_000;

function bytesOf({ values, fileBytes }: Call): number {
	return Buffer.byteLength(JSON.stringify(values)) + (fileBytes * 4) / 3;
}

/** The first item of the batch that carried this one on an earlier try. */
function earlierLeader({ ledger, row }: Call): number | undefined {
	return ledger.history(row.index).leader;
}

function mayJoin(batch: Call[], call: Call): boolean {
	const [first = call] = batch;
	// A request has one key, so an item with a key of its own can only be once-only alone.
	const hasOwnKey = [first, call].some(({ settings }) => settings.idempotencyKey !== undefined);
	return batch.length < MAX_BATCH_ITEMS && first.api === call.api && !hasOwnKey;
}

function packBatches(calls: Call[]): Call[][] {
	const batches: Call[][] = [];
	let bytes = 0;
	for (const call of calls) {
		const open = batches.at(-1);
		const size = bytesOf(call);
		if (open && bytes + size <= MAX_BATCH_BYTES && mayJoin(open, call)) {
			open.push(call);
			bytes += size;
		} else {
			batches.push([call]);
			bytes = size;
		}
	}
	return batches;
}

/** A retry repeats the batches of earlier tries, since each key stands for exactly those items. */
export function planBatches(calls: Call[]): Call[][] {
	const ledBy = (leader: number | undefined): Call[] =>
		calls.filter((call) => earlierLeader(call) === leader);
	const leaders = new Set(calls.flatMap((call) => earlierLeader(call) ?? []));
	return [...[...leaders].map(ledBy), ...packBatches(ledBy(undefined))];
}

/** Whether a refused batch leaves anything behind is not specified, so no part of it is sent again. */
function refusedBatch(calls: Call[], failure: Failure): Outcome[] {
	if (isKeyReused(failure)) return calls.map(earlierWrite);

	const [first, last] = [calls[0], calls.at(-1)].map((call) => (call?.row.index ?? 0) + 1);
	const outcome = failure.with({
		description: `${failure.description} This applies to the whole batch of items ${first} to ${last}.`,
		outcomeUnknown: failure.outcomeUnknown || isBodyRefused(failure),
	});
	return calls.map((call) => noteFailure(call, outcome));
}

async function outcomesOf(
	calls: Call[],
	reply: IDataObject,
	recordKey: string,
): Promise<Outcome[]> {
	const batchId = importBatchIdOf(reply);
	const replyItems = recordsOf(reply.items);
	let finished: IDataObject | Failure | undefined;

	const outcomeOf = async (call: Call, position: number): Promise<Outcome> => {
		const item = replyItems.find((entry, index) => (entry.position ?? index) === position);
		if (!item) {
			call.ledger.note(call.row.index, { sent: true, verdict: 'failed' });
			return new Failure("The API's reply leaves this item out", '', { outcomeUnknown: true });
		}
		if (item.status === 'failed') return await importOutcome(call, reply, item);
		noteSuccess(call);
		const record = item[recordKey];
		if (isRecord(record) && item.status === 'succeeded') return present(call, record);
		if (!call.settings.waitUntilFinished || !batchId) {
			return { json: { ...item, remote_file_import_batch_id: batchId ?? null } };
		}
		finished ??= await settle(async () => await watchImport(call, batchId));
		if (finished instanceof Failure) return finished;
		// By id: an import batch holds only the items with files, so its positions differ.
		const itemId = stringOf(item.remote_file_import_batch_item_id ?? item.id);
		const imported = recordsOf(finished.items).find(({ id }) => itemId && id === itemId);
		return await importOutcome(call, finished, imported ?? {});
	};

	const outcomes: Outcome[] = [];
	for (const [position, call] of calls.entries()) outcomes.push(await outcomeOf(call, position));
	return outcomes;
}

async function sendBatch(calls: Call[], recordKey: string): Promise<Outcome[]> {
	const first = calls[0] as Call;
	const items = await settle(async () => await Promise.all(calls.map(bodyWithFiles)));
	if (items instanceof Failure) return refusedBatch(calls, items);

	const leader = earlierLeader(first) ?? first.row.index;
	calls.forEach(({ ledger, row }) => ledger.note(row.index, { leader }));
	const response = await sendKeyed(first, { items }, leader);
	if (response instanceof Failure) return refusedBatch(calls, response);
	return await outcomesOf(calls, response.body, recordKey);
}

export function createMany({ recordKey, ...endpoint }: BatchEndpoint): OperationRouting {
	return route({
		...endpoint,
		method: 'POST',
		run: async (call) => await sendBatch([call], recordKey),
		runBatch: async (calls) => await sendBatch(calls, recordKey),
	});
}
