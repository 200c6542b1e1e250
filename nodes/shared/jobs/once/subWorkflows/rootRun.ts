import type { Notes } from '../../../coordination/coordination';
import { recent } from '../../../values/recent';
import type { ReadExecution, SavedExecution } from '../n8nInternals';
import type { Origin, SubCall } from '../origin';
import type { Counts } from '../saved';
import { countsIn } from '../saved';
import type { CallerFacts, CountedWrite } from './caller';
import { Caller } from './caller';
import { notedCounts } from './notedCounts';

export interface Host extends CallerFacts {
	read: ReadExecution;
	notes: Notes;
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
	private readonly counted = new Set<string>();
	private readonly callers = new Map<string, Caller>();

	private constructor(private readonly counts: Counts) {}

	static async enter(origin: Origin, host: Host): Promise<RootRun> {
		const runs = rootRuns.get(origin.seed) ?? new Map<string, RootRun>();
		const [first] = runs.values();
		// A retry starts with nodes that have run. Without them it is another execution's twin.
		const isTwin = !origin.isUnique && !origin.callers[0]?.hasRunNodes;
		const run = runs.get(origin.rootId) ?? new RootRun((isTwin && first?.counts) || {});
		rootRuns.set(origin.seed, runs.set(origin.rootId, run));

		for (const call of origin.calls) {
			const { executionId } = call.caller;
			const caller = run.callers.get(executionId) ?? new Caller(host);
			run.callers.set(executionId, caller);
			run.counted.add(call.executionId);
			await caller.noteCall(call);
		}
		const unsaved = await run.countFinishedCalls(origin.callers, host.read);
		const noted = unsaved.length > 0 ? await notedCounts(host.notes) : undefined;
		for (const id of unsaved) {
			run.hasUnknownWrites ||= !noted?.has(id);
			run.count(noted?.get(id) ?? {});
		}
		return run;
	}

	/** Tells a write from earlier ones with the same content, unless it is a retry of one of them. */
	place(
		{ content, record, least, mayGoTwice }: Unplaced,
		calls: SubCall[],
	): { ordinal: number; isInDoubt: boolean } {
		const callers = calls.flatMap(({ caller }) => this.callers.get(caller.executionId) ?? []);
		let repeated: CountedWrite | undefined;
		const retrying = callers.findLast((caller) => (repeated = caller.takeRepeated(content)));
		if (mayGoTwice && retrying?.isInDoubt) repeated = undefined;

		const ordinal = repeated?.ordinal ?? Math.max(least, this.counts[content] ?? 0);
		const write = repeated ?? { content, record, ordinal };
		this.count({ [content]: ordinal + 1 });
		for (const caller of callers) caller.noteWrite(write, !repeated);
		return { ordinal, isInDoubt: Boolean(repeated && retrying?.isInDoubt) };
	}

	private count(counts: Counts): void {
		for (const [content, count] of Object.entries(counts)) {
			this.counts[content] = Math.max(this.counts[content] ?? 0, count);
		}
	}

	/**
	 * After a retry or a wait, the calls that are not made again may have run in another process.
	 * Gives those that n8n has not saved.
	 */
	private async countFinishedCalls(
		callers: Array<SavedExecution | undefined>,
		read: ReadExecution,
	): Promise<string[]> {
		const unsaved: string[][] = [];
		for (const id of callers.flatMap((caller) => caller?.finishedCalls ?? [])) {
			if (this.counted.has(id)) continue;
			this.counted.add(id);
			const saved = await read(id);
			countsIn(saved?.nodeContexts).forEach((counts) => this.count(counts));
			unsaved.push(saved?.hasRunNodes ? await this.countFinishedCalls([saved], read) : [id]);
		}
		return unsaved.flat();
	}
}
