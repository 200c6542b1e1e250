import { recordOf, stringOf } from './json';
import { linkedId } from './owners';
import type { ImportBatch, ImportItem, Upload } from './records/documents';

/** The import batch that a record or the reply to a create points to, or that the reply is. */
export function importBatchIdOf(record: Upload): string | undefined {
	if (record.object === 'remote_file_import_batch') return record.id || undefined;
	return (
		record.remote_file_import_batch_id ||
		record.remote_file_import_batch?.id ||
		linkedId(record.links?.remote_file_import_batch)
	);
}

/**
 * What became of a batch's files. Its own status values are unknown, and where its items and counts
 * disagree, the items win. One that only has counts is given a single item that sums them up.
 */
export function importItems(batch: ImportBatch): ImportItem[] {
	if (batch.items?.length) return batch.items;
	const [failed, total] = [batch.failed_count ?? 0, batch.total_count ?? Infinity];
	if ((batch.completed_count ?? 0) + failed < total) return [{ status: 'pending' }];
	if (failed > 0) return [{ status: 'failed', error: `${failed} of ${total} failed` }];
	return [{ status: 'succeeded' }];
}

export function isImportFinished(batch: ImportBatch): boolean {
	return importItems(batch).every(({ status }) => status === 'succeeded' || status === 'failed');
}

export function firstFailedItem(batch: ImportBatch): ImportItem | undefined {
	return importItems(batch).find(({ status }) => status === 'failed');
}

/** The API's reason, which may be a text or an error object. */
export function importErrorOf({ error }: ImportItem): string | undefined {
	return stringOf(error) ?? stringOf(recordOf(error).message);
}
