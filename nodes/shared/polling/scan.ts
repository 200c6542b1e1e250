import type { IDataObject } from 'n8n-workflow';

import { Failure, settle } from '../api/failure';
import { stringOf } from '../api/json';
import { readLists } from '../api/pages';
import { DAY_MS } from '../api/windows';
import type { Budget } from './budget';
import type { Checkpoint, LaneProgress } from './checkpoint';
import type { Hit, Lane, Occurrence, Watch } from './event';
import { Ledger } from './ledger';
import { CLOCK_GRAIN_MS } from './time';

const DEFAULT_MEMORY_MS = 7 * DAY_MS;

/** The trigger's very first poll, any later one, or "Fetch test event". */
export type Occasion = 'start' | 'poll' | 'test';

/** One poll's reading. After any request the checkpoint and the hits agree, so it can stop there. */
export class Scan {
	readonly ledger: Ledger;
	readonly hits: Hit[] = [];
	lookedUp: IDataObject[] = [];
	/** The checkpoint has gained something that could not be read again after a crash. */
	mustSave = false;
	/** The budget ran out before the work did. */
	wantsMore = false;
	failure?: Failure;

	constructor(
		readonly api: Budget,
		readonly checkpoint: Checkpoint,
		private readonly watch: Watch,
		readonly since: number,
		readonly occasion: Occasion,
	) {
		this.ledger = new Ledger(checkpoint.ledger);
	}

	/** Whatever happened before this is history. */
	get floor(): number {
		return Math.max(this.since, this.checkpoint.floor);
	}

	/** Every lane has read all of its lists at least once. */
	get hasBaseline(): boolean {
		return Object.values(this.checkpoint.lanes).every(({ lastPassAt }) => lastPassAt);
	}

	isHistory({ at, lasts }: Occurrence): boolean {
		if (this.occasion === 'test') return false;
		// The first poll may find history from within the very second that `since` names.
		if (this.occasion === 'start' && (lasts || at < this.since + CLOCK_GRAIN_MS)) return true;
		return at < this.floor;
	}

	progressOf(lane: string): LaneProgress {
		return (this.checkpoint.lanes[lane] ??= { settledAt: this.since });
	}

	matches(record: IDataObject): boolean {
		return this.watch.matches?.(record) ?? true;
	}

	see(record: IDataObject): void {
		const hit = stringOf(record.id) && this.watch.rule.judge(record, this);
		if (hit) this.hits.push(hit);
	}

	/** Of several failures, a refusal is the one to show, since it will not pass by itself. */
	complain(failure: Failure): void {
		if (this.api.isFault(failure) && this.failure?.kind !== 'refused') this.failure = failure;
	}

	async run(isEnough: () => boolean = () => false): Promise<void> {
		const { source, lookup, rule } = this.watch;
		const lanes = source.lanes(this);
		const hadBaseline = this.hasBaseline;
		const lookedUp = await settle(async () => await readLists(this.api, lookup ? [lookup] : []));
		if (lookedUp instanceof Failure) return this.complain(lookedUp);
		this.lookedUp = lookedUp;

		await this.takeTurns(lanes, isEnough);
		if (rule.compares && !hadBaseline && this.hasBaseline) this.mustSave = true;

		const { checkpoint, ledger } = this;
		const settledAt = Math.min(...Object.values(checkpoint.lanes).map((lane) => lane.settledAt));
		const floor = Math.max(checkpoint.floor, settledAt - (source.memoryMs ?? DEFAULT_MEMORY_MS));
		checkpoint.floor = ledger.forget(floor, settledAt);
		checkpoint.ledger = ledger.pack();
	}

	/** A lane that fails sits out the rest of the poll, and holds up no other. */
	private async takeTurns(lanes: Lane[], isEnough: () => boolean): Promise<void> {
		const { firstLane } = this.checkpoint;
		const waiting = [...lanes.slice(firstLane), ...lanes.slice(0, firstLane)];
		const unserved = new Set(waiting);
		while (this.api.hasRoom && !isEnough()) {
			const lane = waiting.shift();
			if (!lane) break;
			const hasMore = await settle(lane);
			const isTurnedAway = hasMore instanceof Failure && hasMore.kind === 'throttled';
			if (hasMore instanceof Failure) this.complain(hasMore);
			if (hasMore === true || isTurnedAway) waiting.push(lane);
			if (!isTurnedAway) unserved.delete(lane);
		}
		const [next] = unserved;
		this.checkpoint.firstLane = next ? lanes.indexOf(next) : 0;
		this.wantsMore = waiting.length > 0;
	}
}
