import type { IDataObject } from 'n8n-workflow';

import type { Account } from './account';
import { linkedId, recordOf, recordsOf, stringOf } from './json';

export interface StartedBatch {
	id: string;
	/** By this process's clock. */
	startedAt: number;
}

const MAX_REMEMBERED_BATCHES = 2000;

export function importBatchPath(id: string): string {
	return `/v1/remote_file_import_batches/${encodeURIComponent(id)}`;
}

/** The import batch that a record or the reply to a create points to, or that the reply is. */
export function importBatchIdOf(record: IDataObject): string | undefined {
	if (record.object === 'remote_file_import_batch') return stringOf(record.id);
	return (
		stringOf(record.remote_file_import_batch_id) ??
		stringOf(recordOf(record.remote_file_import_batch).id) ??
		linkedId(record, 'remote_file_import_batch')
	);
}

/** A batch's own status values are unknown. Where its items and counts disagree, the items win. */
export function isImportFinished(batch: IDataObject): boolean {
	const items = recordsOf(batch.items);
	if (items.length > 0) {
		return items.every(({ status }) => status === 'succeeded' || status === 'failed');
	}
	const ended = Number(batch.completed_count) + Number(batch.failed_count);
	return ended >= Number(batch.total_count ?? Infinity);
}

// Batches cannot be listed, and n8n gives an action no channel to a trigger but the process itself.
const started = new Map<string, StartedBatch[]>();

export function startedBatches({ clientKey }: Account): readonly StartedBatch[] {
	return started.get(clientKey) ?? [];
}

export function noteStartedBatch(account: Account, id: string): void {
	const known = startedBatches(account);
	if (known.some((batch) => batch.id === id)) return;
	const latest = [...known, { id, startedAt: Date.now() }].slice(-MAX_REMEMBERED_BATCHES);
	started.set(account.clientKey, latest);
}
