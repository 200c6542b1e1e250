import type { ApiClient } from '../../api/client';
import { Failure, settle } from '../../api/failure';
import { API } from '../../model/api';
import { isImportFinished } from '../../model/importBatch';
import type { ImportBatch } from '../../model/records/documents';
import { extended } from '../../model/shape';
import type { PendingUpload, Outcome, Progress } from '../call';
import { isPendingUpload, present } from '../call';
import { readUntil } from '../readUntil';
import type { Imported } from './records';
import { readImported } from './records';

type Look = ImportBatch | Failure;

interface Watched {
	/** Those of one request share a batch. */
	uploads: [PendingUpload, ...PendingUpload[]];
	lookAt: number;
	finished?: ImportBatch;
}

/** While a run still sends, an import is left this long, so that one look is usually enough. */
const HEAD_START_MS = 10_000;

async function look({ call, batchId }: PendingUpload): Promise<Look> {
	const request = { endpoint: API.importBatches.get, ids: { import_batch_id: batchId } };
	return await settle(async () => (await call.api.send(request)).body);
}

/** A batch that was only just started may not be visible yet. */
function isLastLook(seen: Look): boolean {
	return seen instanceof Failure ? seen.status !== 404 : isImportFinished(seen);
}

function notFollowed(failure: Failure, { batchId }: PendingUpload): Failure {
	if (failure.kind === 'canceled') return failure;
	return failure.with({
		message: `The file was sent, but its import batch ${batchId} could not be read. ${failure.message}`,
		description: `${failure.description} To upload without this check, switch off 'Wait Until Finished' under Options.`,
	});
}

/** Follows the imports that one node run has started, so that they all take their time at once. */
export class ImportBatchWatch {
	private readonly batches = new Map<string, Watched>();
	/** The unfinished ones, in the order of their next look. */
	private readonly queue = new Set<Watched>();
	/** What would meet a client's other batches too, such as a missing scope or an outage. */
	private readonly obstacles = new Map<ApiClient, Failure>();
	/** The time spent on imports that never finished. The others have had that time as well. */
	private lostMs = 0;

	add(uploads: PendingUpload[]): void {
		for (const upload of uploads) {
			if (this.batches.get(upload.batchId)?.uploads.push(upload)) continue;
			const watched: Watched = { uploads: [upload], lookAt: Date.now() + HEAD_START_MS };
			this.batches.set(upload.batchId, watched);
			this.queue.add(watched);
		}
	}

	/** Looks at the imports that are due, while the run would only be waiting for the write limit. */
	async catchUp(): Promise<void> {
		const now = Date.now();
		for (const watched of this.queue) {
			if (watched.lookAt > now) return;
			const seen = await look(watched.uploads[0]);
			this.queue.delete(watched);
			if (!(seen instanceof Failure) && isImportFinished(seen)) {
				watched.finished = seen;
				continue;
			}
			watched.lookAt = Date.now() + HEAD_START_MS;
			this.queue.add(watched);
			// The later ones are unlikely to be further on, and must not hold up the next write.
			return;
		}
	}

	/** Waits for every import, and gives what turns each into its item's outcome. */
	async finish(): Promise<(progress: Progress) => Outcome> {
		const failures = new Map<PendingUpload, Failure>();
		const imported = new Map<PendingUpload, Imported>();
		for (const { uploads, finished } of this.batches.values()) {
			const batch = finished ?? (await this.waitFor(uploads[0]));
			for (const upload of uploads) {
				if (batch instanceof Failure) {
					failures.set(upload, notFollowed(batch, upload));
					continue;
				}
				const id = upload.recordIdIn(batch);
				if (id instanceof Failure) failures.set(upload, id);
				else if (id) imported.set(upload, { call: upload.call, batch, id });
			}
		}
		const records = await readImported([...imported.values()]);

		return (progress) => {
			if (!isPendingUpload(progress)) return progress;
			const { call, batchId, known, marks } = progress;
			const id = imported.get(progress)?.id;
			const record = (id && records.get(id)) || extended<object>(known, { id: id ?? null });
			const { json } = present(call, extended(record, { remote_file_import_batch_id: batchId }));
			return failures.get(progress) ?? { json: { ...json, ...marks } };
		};
	}

	private async waitFor(upload: PendingUpload): Promise<Look> {
		const { call } = upload;
		const obstacle = this.obstacles.get(call.api);
		if (obstacle) return obstacle;

		const start = Date.now();
		const seen = await settle(
			async () => await readUntil(call, async () => await look(upload), isLastLook, this.lostMs),
		);
		if (!isLastLook(seen)) this.lostMs += Date.now() - start;
		else if (seen instanceof Failure) this.obstacles.set(call.api, seen);
		return seen;
	}
}
