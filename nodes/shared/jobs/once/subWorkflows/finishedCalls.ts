import type { Notes } from '../../../coordination/coordination';
import { digest } from '../../../values/digest';
import type { ReadExecution, SavedExecution } from '../n8nInternals';
import type { Origin } from '../origin';
import type { Counts } from '../saved';
import { countsIn } from '../saved';
import type { NotedCount } from './notedCounts';
import { notedCounts } from './notedCounts';

/** Calls that only the notes can tell of. */
interface Gap {
	holds(noted: NotedCount): boolean;
	/** Whether writes may be missing, given what was found and since when the notes are whole. */
	isUnknown(found: NotedCount[], since: number): boolean;
}

export function callerName(seed: string, workflowId: string): string {
	return digest(seed, workflowId).slice(0, 16);
}

/** After a retry or a wait, the calls that are not made again may have run in another process. */
export class FinishedCalls {
	/** Some of them may have made writes that nothing remembers. */
	hasUnknownWrites = false;

	constructor(
		private readonly read: ReadExecution,
		private readonly notes: Notes,
		/** What has been counted already. It adds to this. */
		private readonly seen: Set<string>,
	) {}

	/** The counts of those that it has not yet given, leaving out the calls that are under way. */
	async newCounts({ seed, calls, callers }: Origin, underWay: string[]): Promise<Counts[]> {
		underWay.forEach((id) => this.seen.add(id));
		const counts: Counts[] = [];
		const gaps: Gap[] = [];
		for (const [depth, { caller }] of calls.entries()) {
			await this.follow(callers[depth], counts, gaps);
			gaps.push(...this.gapsIn(callers[depth], callerName(seed, caller.workflowId)));
		}
		if (gaps.length === 0) return counts;

		const { all, since } = await notedCounts(this.notes);
		const ended = all.filter(({ callId }) => !underWay.includes(callId));
		for (const gap of gaps) {
			const found = ended.filter((noted) => gap.holds(noted));
			this.hasUnknownWrites ||= gap.isUnknown(found, since);
			counts.push(...found.map(({ content, count }) => ({ [content]: count })));
		}
		return counts;
	}

	private isNew(name: string): boolean {
		return !this.seen.has(name) && Boolean(this.seen.add(name));
	}

	private async follow(
		caller: SavedExecution | undefined,
		counts: Counts[],
		gaps: Gap[],
	): Promise<void> {
		for (const id of caller?.finishedCalls ?? []) {
			if (!this.isNew(id)) continue;
			const saved = await this.read(id);
			counts.push(...countsIn(saved?.nodeContexts));
			await this.follow(saved, counts, gaps);
			if (saved?.hasRunNodes && saved.unnamedCalls.length === 0) continue;
			const isCertain = !saved?.hasRunNodes || saved.unnamedCalls.some((span) => span.isCertain);
			gaps.push({
				holds: ({ callId }) => callId === id,
				isUnknown: (found) => isCertain && found.length === 0,
			});
		}
	}

	private gapsIn(saved: SavedExecution | undefined, name: string): Gap[] {
		return (saved?.unnamedCalls ?? [])
			.filter(({ from, to }) => this.isNew([name, from, to].join()))
			.map(({ from, to, isCertain }) => ({
				holds: ({ caller, calledAt = 0 }) => caller === name && from <= calledAt && calledAt <= to,
				isUnknown: (_, since) => isCertain && since > to,
			}));
	}
}
