import type { ApiClient, ApiRequest, ApiResponse } from '../api/client';
import { Failure, settle } from '../api/failure';
import { noteStartedImport } from '../api/startedImports';
import { API } from '../model/api';
import {
	importBatchIdOf,
	importErrorOf,
	importItems,
	isImportFinished,
} from '../model/importBatch';
import type { ApiRecord } from '../model/records/common';
import type { ImportBatch, ImportItem, Upload } from '../model/records/documents';
import { upload } from '../model/records/documents';
import { asSent } from '../model/shape';
import type { Call, Outcome } from './operation';
import { present } from './operation';
import { readUntil } from './readUntil';

// What actions do with the import batch in which the API processes their files.

/** The records that an import can create. The API's names for these types are not specified. */
const IMPORTED_TYPES: Array<[clue: RegExp, request: (id: string) => ApiRequest<ApiRecord>]> = [
	[/test_?result/i, (id) => ({ endpoint: API.testResults.get, ids: { test_result_id: id } })],
	[/letter/i, (id) => ({ endpoint: API.letters.get, ids: { letter_id: id } })],
];

/** Tells this process's triggers of the batch that a create has started, if it has. */
export function noteImport({ account }: ApiClient, reply: unknown): void {
	const record = upload(reply);
	const id = record && importBatchIdOf(record);
	if (id) noteStartedImport(account, id);
}

export async function waitForImport(call: Call<object>, id: string): Promise<ImportBatch> {
	const request = { endpoint: API.importBatches.get, ids: { import_batch_id: id } };
	return await readUntil(call, request, isImportFinished);
}

export function unfinishedImport(batch: ImportBatch): Failure {
	if (isImportFinished(batch)) {
		return new Failure(
			'The import has ended without saying what became of this file',
			`Look for it in the practice software, or use Import Batch > Get with the ID ${batch.id}.`,
		);
	}
	return new Failure(
		'The file was still being imported when the time limit was reached',
		`Raise the time limit, or use Import Batch > Wait with the ID ${batch.id}.`,
	);
}

export function failedImport(item: ImportItem): Failure {
	return new Failure(
		`The API could not import the file: ${importErrorOf(item) ?? 'no reason was given'}`,
		'Check the file and send it again.',
	);
}

/** The record that an item of an import batch became, or why it became none. */
export async function importOutcome(
	call: Call<object>,
	batch: ImportBatch,
	item: ImportItem,
): Promise<Outcome> {
	if (item.status === 'failed') {
		call.write.reject();
		return failedImport(item);
	}
	if (item.status !== 'succeeded') return unfinishedImport(batch);

	// The item's link is not followed: it could lead the token to another host.
	const clues = [item.created_resource_type, batch.resource_type, call.operation.endpoint.path];
	const [, requestFor] = IMPORTED_TYPES.find(([clue]) => clue.test(clues.join())) ?? [];
	if (!requestFor || !item.created_resource_id) return { json: asSent(item) };
	const request = requestFor(item.created_resource_id);
	return await settle(async () => present(call, (await call.api.send(request)).body));
}

/** Ends a create that may carry one file. */
export async function finishUpload(
	call: Call<object>,
	{ body }: ApiResponse<Upload>,
): Promise<Outcome> {
	const batchId = importBatchIdOf(body);
	if (!call.settings.waitUntilFinished || !batchId) return present(call, body);
	const batch = await waitForImport(call, batchId);
	const [item = {}] = importItems(batch);
	const recordId = (body.id !== batchId && body.id) || undefined;
	const created_resource_id = item.created_resource_id ?? recordId;
	const outcome = await importOutcome(call, batch, { ...item, created_resource_id });
	if (item.status !== 'failed' || !recordId || !(outcome instanceof Failure)) return outcome;
	return outcome.with({
		description: `${outcome.description} The record ${recordId} may remain without its file.`,
	});
}
