import { Failure } from '../shared/api/failure';
import { startedImports } from '../shared/api/startedImports';
import { DAY_MS } from '../shared/api/windows';
import { API } from '../shared/model/api';
import { importBatchIdOf, isImportFinished } from '../shared/model/importBatch';
import type { ImportBatch, TestResult } from '../shared/model/records/documents';
import { listSince } from '../shared/triggers/feeds/listed';
import type { Lane, Reader } from '../shared/triggers/feeds/reader';
import type { Coverage, Follower, Show, Source, Start } from '../shared/triggers/feeds/source';
import type { LanePlan, SavedLanes, Walk } from '../shared/triggers/feeds/walk';
import { coverageOf, resumeWalk } from '../shared/triggers/feeds/walk';
import { shortHash } from '../shared/triggers/hashes';
import type { SeenGroup } from '../shared/triggers/seenRecords';
import { SeenRecords } from '../shared/triggers/seenRecords';
import { HOUR_MS, latest, timeOf } from '../shared/triggers/time';
import type { Vault } from '../shared/values/vault';

export interface BatchPlan {
	chosenIds: string[];
	/** Also watch the batches of new test results and of this n8n's uploads. */
	discovers: boolean;
}

/** A batch that has finished, with the best guess at when. */
export interface FinishedBatch {
	id: string;
	batch: ImportBatch;
	finishedAt: number;
}

type Watched = [id: string, noticedAt: number, wasSeenRunning: boolean];

interface SavedBatches extends SavedLanes {
	/** The unfinished ones, in the order of their next look. */
	batches?: Watched[];
	finished?: SeenGroup[];
}

/** A batch that began this long before the trigger may still be running. */
const LONGEST_IMPORT_MS = HOUR_MS;
const GIVE_UP_MS = 7 * DAY_MS;

class BatchFollower implements Follower<FinishedBatch> {
	private readonly results: Walk;
	private readonly watched: Watched[];
	private readonly finished: SeenRecords;
	private mustSave = false;

	constructor(
		private readonly plan: BatchPlan,
		private readonly start: Start,
	) {
		const { batches = [], finished = [] } = (start.saved ?? {}) as SavedBatches;
		this.results = resumeWalk(start, 'new');
		this.watched = [...batches];
		this.finished = new SeenRecords(finished);
	}

	async lanes(reader: Reader, show: Show<FinishedBatch>): Promise<Lane[]> {
		const { chosenIds, discovers } = this.plan;
		const now = reader.now();
		for (const id of chosenIds) this.notice(id, 0, now);
		const uploads = discovers ? await startedImports(reader.access) : [];
		this.mustSave = uploads
			.map(({ id, startedAt }) => this.discover(id, startedAt + now - Date.now(), now))
			.includes(true);
		this.finished.forget(this.floor, this.floor);

		// Even with no list to read, the lane's passes say what may be forgotten.
		const lists = discovers ? listSince(API.testResults.list) : () => [];
		const plan: LanePlan<TestResult> = { name: 'new', urgency: 'live', lists };
		const lookedAt = new Set<string>();
		return [
			this.results.lane(
				reader,
				() => plan,
				({ answer }) => {
					for (const result of answer.reply.records) {
						this.discover(importBatchIdOf(result), timeOf(result.created_at), now);
					}
				},
			),
			async () => await this.lookAtNext(reader, show, lookedAt),
		];
	}

	coverage(): Coverage {
		return { ...coverageOf(this.results), mustSave: this.mustSave };
	}

	save(vault: Vault): SavedBatches {
		const lanes = { new: this.results.save(vault) };
		return { lanes, batches: [...this.watched], finished: this.finished.pack() };
	}

	private get floor(): number {
		return Math.max(this.start.since, this.results.settledAt - GIVE_UP_MS) - LONGEST_IMPORT_MS;
	}

	private discover(id: string | undefined, at: number, now: number): boolean {
		return id !== undefined && at >= this.floor && this.notice(id, at, now);
	}

	/** Says whether the batch is new. */
	private notice(id: string, at: number, now: number): boolean {
		if (this.finished.recall(shortHash(id))) this.dismiss(id, now);
		else if (this.watched.every(([known]) => known !== id)) {
			this.watched.push([id, at, false]);
			return true;
		}
		return false;
	}

	private dismiss(id: string, time: number): void {
		this.finished.note({ hash: shortHash(id), time });
	}

	private async lookAtNext(
		reader: Reader,
		show: Show<FinishedBatch>,
		lookedAt: Set<string>,
	): Promise<boolean> {
		const { watched } = this;
		const next = watched.find(([id]) => !lookedAt.has(id));
		if (!next) return false;

		const [id, noticedAt, wasSeenRunning] = next;
		const request = { endpoint: API.importBatches.get, ids: { import_batch_id: id } };
		const answer = await reader.ask(
			{ key: id, urgency: 'live' },
			async (api) => (await api.send(request)).body,
		);
		if (!answer) return false;
		lookedAt.add(id);
		watched.splice(watched.indexOf(next), 1);

		const { reply, at: now } = answer;
		const isChosen = this.plan.chosenIds.includes(id);
		if (reply instanceof Failure) {
			// A batch that was only just started may not be visible yet.
			const isGone = reply.status === 404 && !isChosen;
			if (isGone && now - noticedAt > LONGEST_IMPORT_MS) this.dismiss(id, now);
			else watched.push(next);
			if (reply.status !== 404) throw reply;
			if (isChosen)
				reader.complain(reply.with({ message: `The import batch ${id} was not found` }));
		} else if (isImportFinished(reply)) {
			this.dismiss(id, now);
			const finishedAt = wasSeenRunning ? now : latest(timeOf(reply.updated_at), noticedAt);
			show([{ id, batch: reply, finishedAt }], answer);
		} else if (isChosen || now - noticedAt < GIVE_UP_MS) {
			watched.push([id, noticedAt, true]);
		} else {
			this.dismiss(id, now);
		}
		return true;
	}
}

/** Batches cannot be listed, so each is watched by its id, and shown once when it has finished. */
export function finishedBatches(plan: BatchPlan): Source<FinishedBatch> {
	return { feed: API.testResults.list.path, follow: (start) => new BatchFollower(plan, start) };
}
