import { Failure } from '../shared/api/failure';
import { startedImports } from '../shared/api/startedImports';
import { DAY_MS } from '../shared/api/windows';
import { API } from '../shared/model/api';
import { importBatchIdOf, isImportFinished } from '../shared/model/importBatch';
import type { ImportBatch, TestResult } from '../shared/model/records/documents';
import { shortHash } from '../shared/triggers/hashes';
import type { SeenGroup } from '../shared/triggers/seenRecords';
import { SeenRecords } from '../shared/triggers/seenRecords';
import { listSince } from '../shared/triggers/sources/listed';
import type {
	Follower,
	Lane,
	LookQueue,
	Source,
	Trigger,
	Turn,
} from '../shared/triggers/sources/source';
import { HOUR_MS, latest, timeOf } from '../shared/triggers/time';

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

interface SavedBatches {
	/** The unfinished ones, in the order of their next look. */
	batches?: Watched[];
	finished?: SeenGroup[];
}

/** A batch that began this long before the trigger may still be running. */
const LONGEST_IMPORT_MS = HOUR_MS;
const GIVE_UP_MS = 7 * DAY_MS;

class BatchFollower implements Follower {
	readonly lanes: Array<Lane<TestResult>>;
	private readonly watched: Watched[];
	private readonly finished: SeenRecords;

	constructor(
		private readonly plan: BatchPlan,
		private readonly trigger: Trigger<FinishedBatch>,
	) {
		const { batches = [], finished = [] }: SavedBatches = trigger.saved ?? {};
		this.watched = batches.filter(([id]) => plan.discovers || plan.chosenIds.includes(id));
		this.finished = new SeenRecords(finished);

		// Even with no list to read, the lane's passes say what may be forgotten.
		const lists = plan.discovers ? listSince(API.testResults.list) : () => [];
		const take: Lane<TestResult>['take'] = ({ records }) => {
			for (const result of records) {
				this.discover(importBatchIdOf(result), timeOf(result.created_at), trigger.now());
			}
		};
		this.lanes = [{ name: 'new', plan: () => ({ priority: 'live', lists }), take }];
	}

	async looks(turn: Turn): Promise<LookQueue[]> {
		const { chosenIds, discovers } = this.plan;
		const uploads = discovers ? await startedImports(turn.api) : [];
		const now = this.trigger.now();
		for (const id of chosenIds) this.notice(id, 0, now);
		for (const { id, startedAt } of uploads) {
			if (this.discover(id, startedAt + now - Date.now(), now)) this.trigger.mustSave();
		}
		let hasFailed = false;
		const queue: LookQueue = () => {
			const lookedAt = new Set(turn.looks().map(({ topic }) => topic));
			const [id] = this.watched.find(([each]) => !lookedAt.has(each)) ?? [];
			if (!id || hasFailed) return undefined;
			const request = { endpoint: API.importBatches.get, ids: { import_batch_id: id } };
			return {
				topic: id,
				priority: 'live',
				send: async (api) => (await api.send(request)).body,
				take: (reply) => (hasFailed = reply instanceof Failure && reply.status !== 404),
			};
		};
		return [queue];
	}

	hear(id: string, reply: ImportBatch | Failure): Failure | undefined {
		const { watched } = this;
		const index = watched.findIndex(([each]) => each === id);
		const [known] = index < 0 ? [] : watched.splice(index, 1);
		if (!known) return undefined;

		const [, noticedAt, wasSeenRunning] = known;
		const now = this.trigger.now();
		const isChosen = this.plan.chosenIds.includes(id);
		if (reply instanceof Failure) {
			// A batch that was only just started may not be visible yet.
			const isGone = reply.status === 404 && !isChosen;
			if (isGone && now - noticedAt > LONGEST_IMPORT_MS) this.dismiss(id, now);
			else watched.push(known);
			if (reply.status !== 404) return reply;
			return isChosen ? reply.with({ message: `The import batch ${id} was not found` }) : undefined;
		}
		if (isImportFinished(reply)) {
			this.dismiss(id, now);
			const finishedAt = wasSeenRunning ? now : latest(timeOf(reply.updated_at), noticedAt);
			this.trigger.show([{ id, batch: reply, finishedAt }]);
		} else if (isChosen || now - noticedAt < GIVE_UP_MS) {
			watched.push([id, noticedAt, true]);
		} else {
			this.dismiss(id, now);
		}
		return undefined;
	}

	save(): SavedBatches {
		this.finished.forget(this.floor, this.floor);
		return { batches: [...this.watched], finished: this.finished.pack() };
	}

	/** A batch that began before this is not watched. */
	private get floor(): number {
		return Math.max(this.trigger.since, this.trigger.settledAt() - GIVE_UP_MS) - LONGEST_IMPORT_MS;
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
}

/** Batches cannot be listed, so each is watched by its id, and shown once when it has finished. */
export function finishedBatches(plan: BatchPlan): Source<FinishedBatch> {
	return {
		list: API.testResults.list.path,
		covers: ({ id }) => plan.discovers || plan.chosenIds.includes(id),
		follow: (trigger) => new BatchFollower(plan, trigger),
	};
}
