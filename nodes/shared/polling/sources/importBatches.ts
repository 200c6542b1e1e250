import type { IDataObject } from 'n8n-workflow';

import { Failure, settle } from '../../api/failure';
import {
	importBatchIdOf,
	importBatchPath,
	isImportFinished,
	startedBatches,
} from '../../api/importBatches';
import type { ListRequest } from '../../api/pages';
import { DAY_MS } from '../../api/windows';
import type { Checkpoint } from '../checkpoint';
import type { Lane, Rule, Source } from '../event';
import { shortHash } from '../ledger';
import type { Scan } from '../scan';
import { HOUR_MS, latest, timeOf } from '../time';
import { listLane, listSince } from './lists';

export interface BatchPlan {
	chosenIds: string[];
	/** Also watch the batches of new test results and of this process's uploads. */
	discovers: boolean;
}

type Watched = NonNullable<Checkpoint['batches']>[number];

export const TEST_RESULTS: ListRequest = { path: '/v1/test_results', scope: 'test_results.read' };

/** A batch that began this long before the trigger may still be running. */
const LONGEST_IMPORT_MS = HOUR_MS;
const GIVE_UP_MS = 7 * DAY_MS;

class BatchWatch {
	private readonly watched: Watched[];
	private readonly lookedAt = new Set<string>();

	constructor(
		private readonly scan: Scan,
		private readonly plan: BatchPlan,
	) {
		this.watched = scan.checkpoint.batches ??= [];
	}

	lanes(): Lane[] {
		const { scan, plan } = this;
		for (const id of plan.chosenIds) this.notice(id, 0);
		if (plan.discovers) this.noticeUploads();

		// Even with no list to read, the lane's passes tell the ledger what it may forget.
		const lists = plan.discovers ? listSince(TEST_RESULTS, 'created_since') : () => [];
		const readResults = listLane(scan, { name: 'results', lists }, (results) =>
			results.forEach((result) => this.noticeResult(result)),
		);
		let hasResults = true;
		const discover: Lane = async () => {
			const hasMore = await settle(readResults);
			hasResults = hasMore === true;
			if (hasMore instanceof Failure) throw hasMore;
			return hasMore;
		};
		// A lane that has run dry is not asked again, so this one stays while more may be found.
		return [discover, async () => (await this.lookAtNext()) || hasResults];
	}

	private noticeUploads(): void {
		const { api } = this.scan;
		for (const { id, startedAt } of startedBatches(api.client.account)) {
			const at = startedAt + api.clockOffsetMs;
			// Only this process knows of it.
			if (this.isLive(at) && this.notice(id, at)) this.scan.mustSave = true;
		}
	}

	private noticeResult(result: IDataObject): void {
		const id = importBatchIdOf(result);
		const at = timeOf(result.created_at);
		if (id && this.isLive(at)) this.notice(id, at);
	}

	private isLive(at: number): boolean {
		return at >= this.scan.floor - LONGEST_IMPORT_MS;
	}

	/** Says whether the batch is new. */
	private notice(id: string, at: number): boolean {
		const { ledger, api } = this.scan;
		const hash = shortHash(id);
		if (ledger.get(hash)) {
			ledger.note(hash, api.now());
			return false;
		}
		if (this.watched.some(([known]) => known === id)) return false;
		this.watched.push([id, at, false]);
		return true;
	}

	private async lookAtNext(): Promise<boolean> {
		const { scan, watched } = this;
		const batch = watched.find(([id]) => !this.lookedAt.has(id));
		if (!batch) return false;

		const [id, noticedAt, wasSeenRunning] = batch;
		const reply = await settle(async () => await scan.api.send({ path: importBatchPath(id) }));
		if (reply instanceof Failure && reply.kind === 'throttled') throw reply;
		this.lookedAt.add(id);
		watched.splice(watched.indexOf(batch), 1);

		const now = scan.api.now();
		const isChosen = this.plan.chosenIds.includes(id);
		if (reply instanceof Failure) {
			// A batch that was only just started may not be visible yet.
			const isGone = reply.status === 404 && !isChosen;
			if (isGone && now - noticedAt > LONGEST_IMPORT_MS) scan.ledger.note(shortHash(id), now);
			else watched.push(batch);
			if (reply.status !== 404) throw reply;
			if (isChosen) scan.complain(reply.with({ message: `The import batch ${id} was not found` }));
		} else if (isImportFinished(reply.body)) {
			scan.ledger.note(shortHash(id), now);
			const at = wasSeenRunning ? now : latest(timeOf(reply.body.updated_at), noticedAt);
			if (wasSeenRunning || !scan.isHistory({ at })) scan.see({ ...reply.body, id });
		} else if (isChosen || now - noticedAt < GIVE_UP_MS) {
			watched.push([id, noticedAt, true]);
		} else {
			scan.ledger.note(shortHash(id), now);
		}
		return true;
	}
}

/** Batches cannot be listed, so each is watched by its id until it has finished. */
export function importBatches(plan: BatchPlan): Source {
	return { lanes: (scan) => new BatchWatch(scan, plan).lanes() };
}

/** The source shows a batch only once, when it has finished. */
export const batchFinishes: Rule = {
	judge: (record, scan) =>
		scan.matches(record)
			? { record, at: latest(timeOf(record.updated_at), 0), identity: [record.id] }
			: undefined,
};
