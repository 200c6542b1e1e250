import type { IDataObject } from 'n8n-workflow';

import type { ApiResponse } from '../api/client';
import { Failure, settle } from '../api/failure';
import { importBatchIdOf, importBatchPath, isImportFinished } from '../api/importBatches';
import { isRecord, recordsOf, stringOf } from '../api/json';
import { pause } from '../api/waiting';
import { maxWaitSeconds } from '../fields/files';
import type { Call } from './call';
import { present } from './call';
import type { Outcome } from './operation';

const FIRST_LOOK_MS = 500;
const SLOWEST_LOOK_MS = 10_000;

/** The records that an import can create. The API's names for these types are not specified. */
const IMPORTED_TYPES = [
	{ pattern: /test_?result/i, path: '/v1/test_results', scope: 'test_results.read' },
	{ pattern: /letter/i, path: '/v1/letters' },
];

/** Reads a record until it is finished or the user's time limit is up, and gives the last look. */
export async function watch(
	{ api, settings }: Call,
	path: string,
	isFinished: (record: IDataObject) => boolean,
): Promise<IDataObject> {
	const deadline = Date.now() + Number(settings.maxWaitSeconds ?? maxWaitSeconds.default) * 1000;
	for (let delay = FIRST_LOOK_MS; ; delay = Math.min(delay * 2, SLOWEST_LOOK_MS)) {
		const { body } = await api.send({ path });
		if (isFinished(body) || Date.now() >= deadline) return body;
		await pause(Math.min(delay, deadline - Date.now()), api.patience.signal);
	}
}

export async function watchImport(call: Call, batchId: string): Promise<IDataObject> {
	return await watch(call, importBatchPath(batchId), isImportFinished);
}

/** A batch's items. One that only has counts is given a single item that sums them up. */
export function importItems(batch: IDataObject): IDataObject[] {
	const items = recordsOf(batch.items);
	if (items.length > 0) return items;
	if (!isImportFinished(batch)) return [{ status: 'pending' }];
	const [failed, total] = [Number(batch.failed_count), Number(batch.total_count)];
	if (failed > 0) return [{ status: 'failed', error: `${failed} of ${total} failed` }];
	return [{ status: 'succeeded' }];
}

export function unfinishedImport(batch: IDataObject): Failure {
	if (isImportFinished(batch)) {
		return new Failure(
			'The import has ended without saying what became of this file',
			`Look for it in the practice software, or use Import Batch > Get with the ID ${stringOf(batch.id)}.`,
		);
	}
	return new Failure(
		'The file was still being imported when the time limit was reached',
		`Raise the time limit, or use Import Batch > Wait with the ID ${stringOf(batch.id)}.`,
	);
}

export function failedImport({ error }: IDataObject): Failure {
	const cause = stringOf(isRecord(error) ? error.message : error) ?? 'no reason was given';
	return new Failure(
		`The API could not import the file: ${cause}`,
		'Check the file and send it again.',
	);
}

/** The record that an item of an import batch became, or why it became none. */
export async function importOutcome(
	call: Call,
	batch: IDataObject,
	item: IDataObject,
): Promise<Outcome> {
	if (item.status === 'failed') {
		call.written = false;
		call.ledger.note(call.row.index, { sent: true, verdict: 'failed' });
		return failedImport(item);
	}
	if (item.status !== 'succeeded') return unfinishedImport(batch);

	// The item's link is not followed: it could lead the token to another host.
	const clues = [item.created_resource_type, batch.resource_type, call.path].map(stringOf).join();
	const type = IMPORTED_TYPES.find(({ pattern }) => pattern.test(clues));
	const id = stringOf(item.created_resource_id);
	if (!type || !id) return { json: item };
	const request = { path: `${type.path}/${encodeURIComponent(id)}`, scope: type.scope };
	return await settle(async () => present(call, (await call.api.send(request)).body));
}

/** Ends a create that may carry one file. */
export async function finishUpload(call: Call, { body }: ApiResponse): Promise<Outcome> {
	const batchId = importBatchIdOf(body);
	if (!call.settings.waitUntilFinished || !batchId) return present(call, body);
	const batch = await watchImport(call, batchId);
	const [item = {}] = importItems(batch);
	const recordId = body.id === batchId ? undefined : stringOf(body.id);
	const created_resource_id = item.created_resource_id ?? recordId;
	const outcome = await importOutcome(call, batch, { ...item, created_resource_id });
	if (item.status !== 'failed' || !recordId || !(outcome instanceof Failure)) return outcome;
	return outcome.with({
		description: `${outcome.description} The record ${recordId} may remain without its file.`,
	});
}
