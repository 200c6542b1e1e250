import type { Failure } from '../api/failure';
import { DAY_MS } from '../api/windows';
import type { Checkpoint } from './checkpoint';
import type { Setup } from './event';
import type { Connection } from './feeds/connection';
import type { Answer } from './feeds/feed';
import { feedFor } from './feeds/feed';
import { Reader } from './feeds/reader';
import type { Follower, PolledRecord } from './feeds/source';
import { stateVault } from './feeds/stateVault';
import type { Found } from './items';
import type { Situation } from './rules/rule';
import { SeenRecords } from './seenRecords';
import { HOUR_MS } from './time';

const DEFAULT_MEMORY_MS = 7 * DAY_MS;

/** What a run knows of itself for good. */
export interface Origin {
	/** Names the trigger among a feed's followers. */
	trigger: string;
	since: number;
}

/** A trigger's checkpoint, unpacked and at work. It can be made again from that checkpoint. */
export class TriggerRun {
	/** Events that have been found and not emitted yet, because a look-up is still missing. */
	found: Found[] = [];
	private readonly follower: Follower<PolledRecord>;
	private readonly seen: SeenRecords;
	private floor: number;
	private firstLane = 0;
	private hasRead = false;
	/** The most pressing reason to save among the notes that are not saved yet. */
	private owed?: 'now' | 'later';
	private lastUnhurriedSaveAt = -Infinity;

	constructor(
		private readonly checkpoint: Checkpoint,
		private readonly origin: Origin,
		{ subscription }: Setup,
		{ account }: Connection,
	) {
		const vault = stateVault(account);
		this.follower = subscription.source.follow({ saved: checkpoint.source, ...origin, vault });
		this.seen = new SeenRecords(checkpoint.seen);
		this.floor = checkpoint.floor;
	}

	/** Takes a turn at the feed, and puts each record that it shows to the rule. */
	async read(
		setup: Setup,
		connection: Connection,
		isFirstPoll: boolean,
	): Promise<Failure | undefined> {
		const { source } = setup.subscription;
		const { hasBaseline } = this.follower.coverage();
		const feed = feedFor(connection.account, source.feed);
		const latest = new Map<string, { record: PolledRecord; answer: Answer }>();
		const show = (records: PolledRecord[], answer: Answer): void => {
			for (const record of records) {
				const isLater = answer.order > (latest.get(record.id)?.answer.order ?? 0);
				if (record.id && isLater) latest.set(record.id, { record, answer });
			}
		};

		connection.budget.reserveNextPoll(connection.access, feed.name);
		const failure = await feed.takeTurn(this.origin.trigger, !this.hasRead, async (newAnswers) => {
			const reader = new Reader(connection, feed, newAnswers, setup.maxRequests);
			this.firstLane = await reader.run(await this.follower.lanes(reader, show), this.firstLane);
			return reader.failure;
		});
		this.hasRead = true;

		const { since } = this.origin;
		const floor = Math.max(since, this.floor);
		const run = this.checkpoint.startedAt;
		const known = { since, floor, run, isFirstPoll, hasBaseline, recall: this.seen.recall };
		for (const { record, answer } of latest.values()) {
			const isWanted = setup.subscription.matches?.(record) ?? true;
			this.judge(setup, record, { ...known, now: answer.at, isWanted });
		}
		this.found.sort((a, b) => a.hit.at - b.hit.at);
		this.settle(source.memoryMs ?? DEFAULT_MEMORY_MS, hasBaseline);
		return failure;
	}

	/** Whether n8n must be made to save, although there is nothing to emit. */
	needsSave(now: number, savedAt: number): boolean {
		const { hasBaseline, underWaySince = now } = this.follower.coverage();
		const isOverdue = hasBaseline && Math.abs(now - this.lastUnhurriedSaveAt) > HOUR_MS;
		if (this.owed === 'later' && isOverdue) {
			this.lastUnhurriedSaveAt = now;
			return true;
		}
		// Without a save now and then, restarts could keep a very long sweep from reaching its end.
		const isLongUnsaved = now - underWaySince > HOUR_MS && Date.now() - savedAt > HOUR_MS;
		return this.owed === 'now' || isLongUnsaved;
	}

	noteSaved(): void {
		this.owed = undefined;
	}

	pack({ account }: Connection): Pick<Checkpoint, 'floor' | 'seen' | 'source'> {
		const source = this.follower.save(stateVault(account));
		return { floor: this.floor, seen: this.seen.pack(), source };
	}

	private judge({ subscription }: Setup, record: PolledRecord, situation: Situation): void {
		const { hits = [], notes = [], save } = subscription.rule.judge(record, situation);
		for (const note of notes) this.seen.note(note);
		for (const hit of hits) this.found.push({ hit });
		if (save && this.owed !== 'now') this.owed = save;
	}

	private settle(memoryMs: number, hadBaseline: boolean): void {
		const { settledAt, hasBaseline, mustSave } = this.follower.coverage();
		if (mustSave || (this.owed && hasBaseline && !hadBaseline)) this.owed = 'now';
		this.floor = this.seen.forget(Math.max(this.floor, settledAt - memoryMs), settledAt);
	}
}
