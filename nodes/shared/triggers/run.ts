import type { Failure } from '../api/failure';
import { DAY_MS } from '../api/windows';
import type { Vault } from '../values/vault';
import type { Checkpoint } from './checkpoint';
import { Edits } from './edits';
import type { Setup, Subscription } from './event';
import type { Connection } from './feeds/connection';
import type { Reader } from './feeds/reader';
import { Subscriber } from './feeds/subscriber';
import { ReadingTurn } from './feeds/turn';
import { lookUpFor } from './items';
import type { Hit, Situation, Verdict } from './rules/rule';
import { SeenRecords } from './seenRecords';
import type { PolledRecord } from './sources/source';
import { HOUR_MS } from './time';

const DEFAULT_MEMORY_MS = 7 * DAY_MS;
const MAX_HISTORY_PER_POLL = 500;
/** So many records of history are gathered to be put in order. Then the reading waits for the polls. */
const MAX_WAITING = 10_000;

interface Start {
	since: number;
	isFresh: boolean;
	isEdited: boolean;
	vault: Vault;
}

interface Judged extends Verdict<PolledRecord> {
	hits: Array<Hit<PolledRecord>>;
}

/** A trigger's checkpoint, unpacked and at work. It can be made again from that checkpoint. */
export class TriggerRun {
	private readonly subscription: Subscription;
	private readonly subscriber: Subscriber;
	private readonly edits: Edits;
	private readonly seen: SeenRecords;
	/** The records that have an event, as they were last read. Nothing is noted of them yet. */
	private readonly waiting = new Map<string, { record: PolledRecord; situation: Situation }>();
	/** As of the last poll that left nothing waiting. */
	private place: Pick<Checkpoint, 'floor' | 'searchedTo' | 'lanes' | 'source'>;
	private isFirstPoll: boolean;
	private hasBaseline: boolean;
	/** The most pressing reason to save among the notes that are not saved yet. */
	private owed?: 'now' | 'later';
	/** A pass can end although one of its looks failed. Faults before the run was made are not known. */
	private faultAt: number;
	private lastUnhurriedSaveAt = -Infinity;

	constructor(
		private readonly checkpoint: Checkpoint,
		private readonly start: Start,
		setup: Setup,
		private readonly reader: Reader,
	) {
		const { floor, searchedTo, lanes, source, historyFrom } = checkpoint;
		const { since, vault, isEdited } = start;
		const hasHistory = historyFrom !== undefined;
		this.subscription = setup.subscription;
		this.edits = new Edits(checkpoint, setup, vault);
		this.seen = new SeenRecords(checkpoint.seen);
		this.place = { floor, searchedTo, lanes, source };
		this.faultAt = Date.now() + checkpoint.clockOffsetMs;
		this.isFirstPoll = start.isFresh && !hasHistory;
		const follower = this.subscription.source.follow({
			...{ since, vault, saved: source },
			now: () => reader.now(),
			settledAt: () => this.subscriber.coverage().settledAt,
			shared: (kind) => reader.shared(kind),
			show: (records) => this.show(records),
			mustSave: () => (this.owed = 'now'),
		});
		const position = { since, vault, lanes, hasHistory, isEdited };
		this.subscriber = new Subscriber(follower, position, reader.cursors);
		this.hasBaseline = this.subscriber.coverage().hasBaseline;
		reader.subscribers.add(this.subscriber);
	}

	follows(reader: Reader): boolean {
		return reader.subscribers.has(this.subscriber);
	}

	leave(): void {
		this.reader.leave(this.subscriber);
	}

	async read(connection: Connection, maxRequests: number): Promise<Failure | undefined> {
		const turn = new ReadingTurn(this.reader, this.subscriber, connection, maxRequests);
		const failure = await turn.read(() => this.waiting.size >= MAX_WAITING);
		const { hasBaseline } = this.subscriber.coverage();
		if (this.owed && hasBaseline && !this.hasBaseline) this.owed = 'now';
		if (failure) this.faultAt = this.reader.now();
		this.hasBaseline = hasBaseline;
		this.isFirstPoll = false;
		return failure;
	}

	/** Takes the events that can be emitted now, oldest first. Only they are noted as seen. */
	async drain(
		{ subscription }: Setup,
		connection: Connection,
	): Promise<{ hits: Array<Hit<PolledRecord>>; failure?: Failure }> {
		const due = this.due();
		const { hits, failure } = await lookUpFor(
			due.map((each) => each.hits),
			subscription.lookUp,
			connection,
		);
		for (const verdict of due.slice(0, hits.length)) this.note(verdict);
		for (const { record } of hits.flat()) this.waiting.delete(record.id);
		const certain = hits.flat().filter(({ isInDoubt }) => !isInDoubt);
		return { hits: certain.sort((a, b) => a.at - b.at), failure };
	}

	/** The place stays behind the events that wait, so after a crash they are found again. */
	pack(): Pick<Checkpoint, 'floor' | 'seen' | 'searchedTo' | 'lanes' | 'source'> {
		if (this.waiting.size === 0) {
			const { settledAt } = this.subscriber.coverage();
			const { memoryMs = DEFAULT_MEMORY_MS } = this.subscription.source;
			const floor = this.seen.forget(Math.max(this.place.floor, settledAt - memoryMs), settledAt);
			const searchedTo = settledAt >= this.faultAt ? settledAt : this.place.searchedTo;
			this.place = { floor, searchedTo, ...this.subscriber.save() };
		}
		return { ...this.place, seen: this.seen.pack() };
	}

	/** Whether n8n must be made to save, although there is nothing to emit. */
	needsSave(savedAt: number): boolean {
		const now = this.reader.now();
		const { hasBaseline, underWaySince } = this.subscriber.coverage();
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

	private show(records: PolledRecord[]): void {
		const { since } = this.start;
		const known = {
			...{ since, floor: Math.max(since, this.place.floor), run: this.checkpoint.startedAt },
			...{ isFirstPoll: this.isFirstPoll, hasBaseline: this.hasBaseline },
			settledAt: this.subscriber.coverage().settledAt,
			now: this.reader.now(),
			recall: this.seen.recall,
		};
		for (const record of records.filter(({ id }) => id)) {
			const situation = { ...known, isWanted: this.subscription.matches?.(record) ?? true };
			if (this.judge(record, situation)) this.waiting.set(record.id, { record, situation });
		}
	}

	/** Gives a verdict that has events. Any other is noted at once. */
	private judge(record: PolledRecord, situation: Situation): Judged | undefined {
		const verdict = this.subscription.rule.judge(record, situation);
		const hits = (verdict.hits ?? []).filter((hit) => this.edits.allow(hit, situation));
		if (hits.length > 0) return { ...verdict, hits };
		this.waiting.delete(record.id);
		this.note(verdict);
		this.note({ notes: verdict.hits?.flatMap(({ deferral }) => deferral ?? []) });
		return undefined;
	}

	private note({ notes = [], save }: Verdict<PolledRecord>): void {
		for (const note of notes) this.seen.note(note);
		if (save && this.owed !== 'now') this.owed = save;
	}

	/** Judges the waiting records as of now, since a visit may have begun meanwhile. */
	private due(): Judged[] {
		const { historyFrom, startedAt, clockOffsetMs } = this.checkpoint;
		const hasHistory = historyFrom !== undefined;
		if (hasHistory && !this.hasBaseline && this.waiting.size < MAX_WAITING) return [];

		const now = this.reader.now();
		const { maxAgeMs = Infinity } = this.subscription;
		for (const [id, { situation }] of this.waiting) {
			if (now - situation.now > maxAgeMs) this.waiting.delete(id);
		}
		const timeOf = ({ hits }: Judged): number => Math.min(...hits.map(({ at }) => at));
		const verdicts = [...this.waiting.values()]
			.flatMap(({ record, situation }) => this.judge(record, { ...situation, now }) ?? [])
			.sort((a, b) => timeOf(a) - timeOf(b));
		if (!hasHistory || !verdicts.some((each) => timeOf(each) < startedAt + clockOffsetMs)) {
			return verdicts;
		}
		let count = 0;
		return verdicts.filter(
			({ hits }, index) => (count += hits.length) <= MAX_HISTORY_PER_POLL || index === 0,
		);
	}
}
