import { randomUUID } from 'node:crypto';
import type { ImportBatch, ImportItem } from '../store/rows';
import type { Overrides } from '../store/table';
import { inventedPdf } from './files';
import type { Practice } from './practice';

export interface Upload {
	filename: string;
	bytes: Buffer;
	/** Why importing it will fail, if it will. */
	error: string | null;
}

export interface FileFields {
	file_url?: string | null;
	file_base64?: string | null;
	filename?: string | null;
}

export const UNREADABLE_FILE = 'The file could not be read';

function errorFor(source: string): string | null {
	if (/infected/i.test(source)) return 'The file failed the malware scan';
	return /corrupt/i.test(source) ? UNREADABLE_FILE : null;
}

/** The file that a request carries. A URL is never fetched: its content is invented. */
export function uploadOf({ file_url, file_base64, filename }: FileFields): Upload | undefined {
	if (!file_url && !file_base64) return undefined;
	const name = filename || new URL(file_url ?? '').pathname.split('/').at(-1) || 'download';
	return {
		filename: name,
		bytes: file_base64 ? Buffer.from(file_base64, 'base64') : inventedPdf(name),
		error: errorFor(`${name} ${file_url ?? ''}`),
	};
}

/** A batch's items, with the counts and status that follow from them. */
export function tally(
	items: ImportItem[],
): Omit<ImportBatch, 'id' | 'resource_type' | `${string}_at`> {
	const count = (status: string): number => items.filter((item) => item.status === status).length;
	const [completed_count, failed_count] = [count('succeeded'), count('failed')];
	let status = count('pending') === items.length ? 'pending' : 'processing';
	if (completed_count + failed_count === items.length) {
		status = failed_count > 0 ? 'completed_with_errors' : 'completed';
	}
	return { status, total_count: items.length, completed_count, failed_count, items };
}

export const importItem = (position: number, fields: Partial<ImportItem> = {}): ImportItem => ({
	id: randomUUID(),
	position,
	status: 'pending',
	error: fields.status === 'failed' ? UNREADABLE_FILE : null,
	created_resource_id: null,
	...fields,
});

export interface FileImport {
	upload: Upload;
	/** Makes or finds the record that takes the file, and returns its id. */
	attach: (batchId: string) => string;
}

/** Imports the files one after another, finishing the last after `importMs`. */
export function startImport(
	practice: Practice,
	resource_type: string,
	files: FileImport[],
	overrides: Overrides<ImportBatch> = {},
): ImportBatch {
	const { data, settings } = practice;
	const pending = files.map((_, position) => importItem(position));
	const batch = data.importBatches.insert({ resource_type, ...tally(pending) }, overrides);

	const outcomeOf = ({ upload, attach }: FileImport): Partial<ImportItem> => {
		const { filename, bytes, error } = upload;
		if (error) return { status: 'failed', error };
		const id = attach(batch.id);
		practice.storedFiles.set(id, { filename, bytes, cleanAt: practice.now() + settings.scanMs });
		return { status: 'succeeded', created_resource_id: id };
	};
	const change = (position: number, changes: Partial<ImportItem>): void => {
		const items = batch.items.map((item) =>
			item.position === position ? { ...item, ...changes } : item,
		);
		data.importBatches.update(batch.id, tally(items));
	};
	const after = (fileCount: number): number => (settings.importMs * fileCount) / files.length;

	files.forEach((file, position) => {
		practice.later(after(position + 0.5), () => change(position, { status: 'processing' }));
		practice.later(after(position + 1), () => change(position, outcomeOf(file)));
	});
	return batch;
}
