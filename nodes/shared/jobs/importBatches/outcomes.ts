import type { IDataObject } from 'n8n-workflow';

import type { ApiClient, ApiResponse } from '../../api/client';
import { Failure } from '../../api/failure';
import { noteStartedImport } from '../../api/startedImports';
import {
	importBatchIdOf,
	importErrorOf,
	importItems,
	isImportFinished,
} from '../../model/importBatch';
import { stringOf } from '../../model/json';
import type { ImportBatch, ImportItem, Upload } from '../../model/records/documents';
import { upload } from '../../model/records/documents';
import type { Call, Progress } from '../call';
import { present } from '../call';
import { attachmentsOf } from '../uploads';

// What an import batch, in which the API processes files, means for the item that sent one.

/** Tells the triggers of the batch that a create has started, if it has. */
export function noteImportBatch(api: ApiClient, reply: unknown): void {
	const record = upload(reply);
	const id = record && importBatchIdOf(record);
	if (id) noteStartedImport(api, id);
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
		`Raise 'Wait Time Limit (Seconds)', or use Import Batch > Wait with the ID ${batch.id}.`,
	);
}

function reasonOf(item: ImportItem, file = 'the file'): string {
	return `The API could not import ${file}: ${importErrorOf(item) ?? 'no reason was given'}`;
}

/** Such as "the file in attachment 2 (scan.pdf)". The rest of a URL may hold a secret. */
function attachmentName({ values }: Call<object>, position: number): string {
	const { filename, file_url } = attachmentsOf(values as IDataObject)[position] ?? {};
	const name = stringOf(filename) ?? stringOf(file_url)?.split(/[?#]/)[0]?.split('/').at(-1);
	return `the file in attachment ${position + 1}${name ? ` (${name})` : ''}`;
}

/** Names each attachment of a record that failed, if any did. */
export function failedAttachments(call: Call<object>, batch: ImportBatch): Failure | undefined {
	const failed = importItems(batch).filter(({ status }) => status === 'failed');
	const reasons = failed.map((item) =>
		reasonOf(
			item,
			typeof item.position === 'number' ? attachmentName(call, item.position) : undefined,
		),
	);
	return failed.length > 0 ? new Failure(reasons.join('. '), '') : undefined;
}

/** The API took the item's request, but the item does not count as written. */
export function rejectFile({ write }: Call<object>, item: ImportItem): Failure {
	write.reject();
	return new Failure(reasonOf(item), 'Check the file, and send only this one again.');
}

/** The id of the record that an item of an import batch became, if it says, or why it became none. */
export function importedId(
	call: Call<object>,
	batch: ImportBatch,
	item: ImportItem,
): string | undefined | Failure {
	if (item.status === 'failed') return rejectFile(call, item);
	// The item's link is not followed: it could lead the token to another host.
	return item.status === 'succeeded'
		? item.created_resource_id || undefined
		: unfinishedImport(batch);
}

/** Ends a create that may carry one file. */
export function finishUpload(call: Call<object>, { body }: ApiResponse<Upload>): Progress {
	const batchId = importBatchIdOf(body);
	if (call.settings.waitUntilFinished === false || !batchId) return present(call, body);
	const recordId = (body.id !== batchId && body.id) || undefined;
	return {
		call,
		batchId,
		known: recordId ? body : {},
		recordIdIn(batch) {
			const [item = {}] = importItems(batch);
			const id = importedId(call, batch, item) ?? recordId;
			if (item.status !== 'failed' || !recordId || !(id instanceof Failure)) return id;
			return id.with({
				description: `${id.description} The record ${recordId} may remain without its file.`,
			});
		},
	};
}
