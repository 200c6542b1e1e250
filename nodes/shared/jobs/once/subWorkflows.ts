import type { IRunExecutionData } from 'n8n-workflow';

import { keepRecent } from '../../values/recent';
import type { Origin, ReadExecution, SubCall } from './origin';
import { hasRunNodes } from './origin';
import type { Counts, SavedWrite } from './saved';
import { countsIn } from './saved';

// Each call of a sub-workflow is a new execution with an empty context, and n8n does not say
// whether it repeats a failed call or is the next pass of a loop. So the process keeps count.

interface CountedWrite {
	content: string;
	/** The record that it changes, if it is an update. */
	record?: string;
	ordinal: number;
	calls: SubCall[];
}

const MAX_SEEDS = 1000;
const MAX_WRITES = 10_000;
/** How many executions to look through for a call that failed before it reached a write. */
const MAX_UNSEEN_EXECUTIONS = 30;

/** By seed, then by root execution. */
const rootRuns = new Map<string, Map<string, RootRun>>();
const writes = new Map<string, SavedWrite>();

function recall<T>(store: Map<string, T>, key: string, most: number, make: () => T): T {
	return keepRecent(store, most, key, store.get(key) ?? make());
}

/** The state of a write that an earlier call may have made, or else `fresh`. */
export function sharedWrite(fresh: SavedWrite): SavedWrite {
	return recall(writes, fresh.identity.join(), MAX_WRITES, () => fresh);
}

/** n8n retries a node that throws, and also one whose first item holds an error. */
function hasFailed({ resultData }: IRunExecutionData): boolean {
	const last = resultData.runData[resultData.lastNodeExecuted ?? '']?.at(-1);
	return Boolean(resultData.error ?? last?.data?.main?.[0]?.[0]?.json.error);
}

function finishedCalls(saved: IRunExecutionData | undefined): string[] {
	return Object.values(saved?.resultData?.runData ?? {})
		.flat()
		.flatMap((task) => [task, ...(task.data?.main ?? []).flat()])
		.flatMap((each) => each?.metadata?.subExecution?.executionId ?? []);
}

function isBefore(earlier?: SubCall, later?: SubCall): boolean | undefined {
	if (earlier?.callerItem === undefined || later?.callerItem === undefined) return undefined;
	return earlier.callerItem < later.callerItem;
}

/** The writes of all the sub-workflows under one root execution. */
export class RootRun {
	/** Earlier calls have finished whose writes neither this process nor n8n remembers. */
	hasUnknownWrites = false;
	private readonly counted = new Set<string>();
	private readonly claims: CountedWrite[] = [];
	/** The claims of a node run that is being retried. */
	private repeatable: CountedWrite[] = [];

	private constructor(private readonly counts: Counts) {}

	static async enter(origin: Origin, read: ReadExecution): Promise<RootRun> {
		const runs = recall(rootRuns, origin.seed, MAX_SEEDS, () => new Map<string, RootRun>());
		const [first] = runs.values();
		// A retry starts with nodes that have run. Without them it is another execution's twin.
		const isTwin = !origin.isUnique && !hasRunNodes(origin.callers[0]);
		const run = runs.get(origin.rootId) ?? new RootRun((isTwin && first?.counts) || {});
		runs.set(origin.rootId, run);

		for (const { executionId } of origin.calls) run.counted.add(executionId);
		for (const caller of origin.callers) await run.countFinishedCalls(caller, read);
		await run.noticeRetry(origin, read);
		return run;
	}

	/** Tells a write from earlier ones with the same content, unless it is a retry of one of them. */
	claim({ content, record, calls }: Omit<CountedWrite, 'ordinal'>, least: number): number {
		const at = this.repeatable.findIndex((claim) => claim.content === content);
		const [repeated] = at < 0 ? [] : this.repeatable.splice(at, 1);
		// A new update may undo earlier ones, so none of those can stand for a later write.
		if (record && !repeated)
			this.repeatable = this.repeatable.filter((claim) => claim.record !== record);
		const ordinal = repeated?.ordinal ?? Math.max(least, this.counts[content] ?? 0);
		this.count({ [content]: ordinal + 1 });
		this.claims.push({ content, record, ordinal, calls });
		return ordinal;
	}

	private count(counts: Counts): void {
		for (const [content, count] of Object.entries(counts)) {
			this.counts[content] = Math.max(this.counts[content] ?? 0, count);
		}
	}

	/** After a retry or a wait, the calls that are not made again may have run in another process. */
	private async countFinishedCalls(
		caller: IRunExecutionData | undefined,
		read: ReadExecution,
	): Promise<void> {
		for (const id of finishedCalls(caller)) {
			if (this.counted.has(id)) continue;
			this.counted.add(id);
			const saved = await read(id);
			this.hasUnknownWrites ||= !hasRunNodes(saved);
			countsIn(saved?.executionData?.contextData).forEach((counts) => this.count(counts));
			await this.countFinishedCalls(saved, read);
		}
	}

	/** Retry On Fail shows as a caller that goes back to an earlier item after a call has failed. */
	private async noticeRetry(origin: Origin, read: ReadExecution): Promise<void> {
		const last = this.claims.at(-1)?.calls;
		const depth = origin.calls.findIndex(
			({ executionId }, at) => executionId !== last?.[at]?.executionId,
		);
		if (!last?.[depth] || isBefore(last[depth], origin.calls[depth])) return;

		const start = this.startOfNodeRun(depth);
		const known = [last[depth], this.claims[start]?.calls[depth]];
		const isRetry = await this.hasFailure(known, origin, depth, read);
		this.repeatable = isRetry ? [...this.claims.splice(start), ...this.repeatable] : [];
	}

	/** Within one node run, a caller works through its items in order. */
	private startOfNodeRun(depth: number): number {
		const lastOfEarlierRun = this.claims.findLastIndex(({ calls }, index) => {
			const next = this.claims[index + 1]?.calls;
			if (!next || next[depth]?.executionId === calls[depth]?.executionId) return false;
			const isSameCaller = next[depth - 1]?.executionId === calls[depth - 1]?.executionId;
			return !isSameCaller || isBefore(calls[depth], next[depth]) === false;
		});
		return lastOfEarlierRun + 1;
	}

	private async hasFailure(
		known: Array<SubCall | undefined>,
		{ rootId, calls }: Origin,
		depth: number,
		read: ReadExecution,
	): Promise<boolean> {
		const caller = calls[depth - 1]?.executionId ?? rootId;
		// n8n numbers executions in order, so a call that was not seen lies between two that were.
		const [after, before] = [Number(known[0]?.executionId), Number(calls[depth]?.executionId)];
		const length = Math.min(before - after - 1, MAX_UNSEEN_EXECUTIONS);
		const unseen = Array.from({ length }, (_, step) => String(before - 1 - step));
		for (const id of new Set([...known.flatMap((call) => call?.executionId ?? []), ...unseen])) {
			const saved = await read(id);
			if (saved?.parentExecution?.executionId === caller && hasFailed(saved)) return true;
		}
		return false;
	}
}
