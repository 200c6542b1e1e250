import type { IDataObject } from 'n8n-workflow';

import { Failure, settle } from '../api/failure';
import { importBatchIdOf } from '../api/importBatches';
import { isRecord, recordsOf } from '../api/json';
import type { Call } from './call';
import { present } from './call';
import { failedImport, importOutcome, watchImport } from './jobs';
import type { Endpoint, OperationRouting, Outcome } from './operation';
import { route } from './operation';
import { bodyWithFiles } from './uploads';
import { alreadyWritten, isBodyRefused, isKeyReused, sendKeyed } from './writes';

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

function mayJoin(first: Call, call: Call): boolean {
	const leaderOf = ({ ledger, row }: Call): number | undefined => ledger.history(row.index).leader;
	// A request has one key, so an item with a key of its own can only be once-only alone.
	const hasOwnKey = [first, call].some(({ settings }) => settings.idempotencyKey !== undefined);
	// A retry repeats the batches of the first try, since their keys stand for exactly those items.
	return first.api === call.api && !hasOwnKey && leaderOf(first) === leaderOf(call);
}

export function planBatches(calls: Call[]): Call[][] {
	const batches: Call[][] = [];
	let bytes = 0;
	for (const call of calls) {
		const open = batches.at(-1);
		const size = bytesOf(call);
		const fits = open && open.length < MAX_BATCH_ITEMS && bytes + size <= MAX_BATCH_BYTES;
		if (fits && mayJoin(open[0] as Call, call)) {
			open.push(call);
			bytes += size;
		} else {
			batches.push([call]);
			bytes = size;
		}
	}
	return batches;
}

/** Whether a refused batch leaves anything behind is not specified, so no part of it is sent again. */
function refusedBatch(calls: Call[], failure: Failure): Outcome[] {
	const wasRefusedBefore = calls.some(({ ledger, row }) => ledger.history(row.index).unconfirmed);
	if (isKeyReused(failure) && !wasRefusedBefore) return calls.map(alreadyWritten);

	const isAboutContent = isBodyRefused(failure);
	if (isAboutContent)
		calls.forEach(({ ledger, row }) => ledger.note(row.index, { unconfirmed: true }));
	const [first, last] = [calls[0], calls.at(-1)].map((call) => (call?.row.index ?? 0) + 1);
	const outcome = failure.with({
		message: isKeyReused(failure)
			? 'The API refused this batch on an earlier try'
			: failure.message,
		description: `${failure.description} This applies to the whole batch of items ${first} to ${last}.`,
		outcomeUnknown: failure.outcomeUnknown || isAboutContent,
	});
	return calls.map(() => outcome);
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
			return new Failure("The API's reply leaves this item out", '', { outcomeUnknown: true });
		}
		if (item.status === 'failed') return failedImport(item);
		call.written = true;
		const record = item[recordKey];
		if (isRecord(record) && item.status === 'succeeded') return present(call, record);
		if (!call.settings.waitUntilFinished || !batchId) {
			return { json: { ...item, remote_file_import_batch_id: batchId ?? null } };
		}
		finished ??= await settle(async () => await watchImport(call, batchId));
		if (finished instanceof Failure) return finished;
		// By id: an import batch holds only the items with files, so its positions differ.
		const imported = recordsOf(finished.items).find(
			({ id }) => id === item.remote_file_import_batch_item_id,
		);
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

	const leader = first.ledger.history(first.row.index).leader ?? first.row.index;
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
