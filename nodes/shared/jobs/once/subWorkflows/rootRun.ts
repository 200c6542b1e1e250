import type { Notes } from '../../../coordination/coordination';
import { recent } from '../../../values/recent';
import type { ReadExecution } from '../n8nInternals';
import type { Origin, SubCall } from '../origin';
import type { Counts } from '../saved';
import type { CountedWrite } from './attempt';
import type { PlacedCall } from './calls';
import { placeCall } from './calls';
import { FinishedCalls } from './finishedCalls';

export interface Host {
	read: ReadExecution;
	notes: Notes;
	isQueueMode: boolean;
	triesUpTo: (executionId: string) => Promise<string[] | undefined>;
}

interface Unplaced extends Omit<CountedWrite, 'ordinal'> {
	least: number;
	/** In doubt, it counts as new. */
	mayGoTwice: boolean;
}

const MAX_SEEDS = 1000;

/** By seed, then by root execution. They hold only hashes and counts. */
const rootRuns = recent<Map<string, RootRun>>({ max: MAX_SEEDS });

/** Counts the writes of all the sub-workflows under one root execution. */
export class RootRun {
	/** Earlier calls have finished whose writes nothing remembers. */
	hasUnknownWrites = false;
	private readonly calls = new Map<string, PlacedCall>();
	private readonly seen = new Set<string>();

	private constructor(private readonly counts: Counts) {}

	static of(origin: Origin): RootRun {
		const runs = rootRuns.get(origin.seed) ?? new Map<string, RootRun>();
		const [first] = runs.values();
		// A retry starts with nodes that have run. Without them it is another execution's twin.
		const isTwin = !origin.isUnique && !origin.callers[0]?.hasRunNodes;
		const run = runs.get(origin.rootId) ?? new RootRun((isTwin && first?.counts) || {});
		rootRuns.set(origin.seed, runs.set(origin.rootId, run));
		return run;
	}

	/** Places the calls that lead to an execution, and counts those that have finished before it. */
	async enter(origin: Origin, host: Host): Promise<Array<SubCall & PlacedCall>> {
		const path: Array<SubCall & PlacedCall> = [];
		for (const call of origin.calls) {
			const placed = this.calls.get(call.executionId) ?? (await placeCall(call, host.triesUpTo));
			this.calls.set(call.executionId, placed);
			path.push({ ...call, ...placed });
		}
		const finished = new FinishedCalls(host.read, host.notes, this.seen);
		const underWay = path.map(({ firstId }) => firstId);
		for (const counts of await finished.newCounts(origin, underWay)) this.count(counts);
		this.hasUnknownWrites ||= finished.hasUnknownWrites;
		return path;
	}

	/** Tells a write from earlier ones with the same content, unless it is a retry of one of them. */
	place(
		{ content, record, least, mayGoTwice }: Unplaced,
		path: PlacedCall[],
	): { ordinal: number; isInDoubt: boolean } {
		const attempts = path.flatMap((call) => call.attempts);
		let repeated: CountedWrite | undefined;
		const retrying = attempts.findLast(
			(attempt) => (repeated = attempt.findRepeated({ content, record, ordinal: least })),
		);
		if (mayGoTwice && retrying?.isInDoubt) repeated = undefined;

		const next = Math.max(least, this.counts[content] ?? 0);
		// The caller may have made a stray call again, and an identical write may be that call's.
		if (!repeated && !mayGoTwice && next > least && path.some(({ isStray }) => isStray)) {
			return { ordinal: next - 1, isInDoubt: true };
		}
		const write = repeated ?? { content, record, ordinal: next };
		this.count({ [content]: write.ordinal + 1 });
		for (const attempt of attempts) attempt.note(write, !repeated);
		return { ordinal: write.ordinal, isInDoubt: Boolean(repeated && retrying?.isInDoubt) };
	}

	private count(counts: Counts): void {
		for (const [content, count] of Object.entries(counts)) {
			this.counts[content] = Math.max(this.counts[content] ?? 0, count);
		}
	}
}
