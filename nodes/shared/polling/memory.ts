import type { IPollFunctions } from 'n8n-workflow';

import { DAY_MS } from '../api/windows';
import { Alarm } from './alarm';
import type { Checkpoint } from './checkpoint';
import type { Demand } from './shares';
import { MINUTE_MS } from './time';

/** Far longer than a poll, so that only one that hung loses its turn. */
const LOCK_MS = 2 * MINUTE_MS;
/** How long n8n may take to save a checkpoint that it was handed. */
const SAVING_MS = 10_000;
/** n8n does not say when a workflow is deleted, and a trigger may poll only monthly. */
const FORGET_MS = 35 * DAY_MS;

const memories = new Map<string, Memory>();

function isWithin(ms: number, time: number): boolean {
	return Math.abs(Date.now() - time) < ms;
}

/**
 * What this process knows of one trigger. With its scheduler on, n8n throws away the checkpoint of
 * a poll that emits nothing, so a long sweep would begin again each minute. Losing it is safe.
 */
export class Memory {
	readonly alarm = new Alarm();
	demand?: Demand;
	private latest?: Checkpoint;
	private lockedAt = 0;
	private usedAt = 0;

	private constructor(
		readonly trigger: string,
		private readonly watch: string,
	) {}

	static of(context: IPollFunctions, watch: string, afresh: boolean): Memory {
		for (const [trigger, { usedAt }] of memories) {
			if (!isWithin(FORGET_MS, usedAt)) memories.delete(trigger);
		}
		const { id, name } = context.getNode();
		const trigger = JSON.stringify([context.getWorkflow().id, id || name]);
		const known = memories.get(trigger);
		const memory = known?.watch === watch && !afresh ? known : new Memory(trigger, watch);
		memory.usedAt = Date.now();
		memories.set(trigger, memory);
		return memory;
	}

	get othersDemands(): Demand[] {
		return [...memories.values()].flatMap((other) => (other !== this && other.demand) || []);
	}

	/** Runs `work` unless an earlier poll still is running. */
	async alone<T>(work: () => Promise<T>): Promise<T | null> {
		if (isWithin(LOCK_MS, this.lockedAt)) return null;
		this.lockedAt = Date.now();
		try {
			return await work();
		} finally {
			this.lockedAt = 0;
		}
	}

	/** The last poll's events may be on their way, with a checkpoint that `saved` does not show yet. */
	isAheadOf(saved: Checkpoint | undefined): boolean {
		const { latest } = this;
		return !!latest && !this.buildsOn(saved) && isWithin(SAVING_MS, latest.savedAt);
	}

	/**
	 * The checkpoint to carry on from. Only n8n knows which events it has run, so where it dropped a
	 * poll's result, its older checkpoint wins and the events are found again.
	 */
	resume(saved: Checkpoint): Checkpoint {
		const { latest } = this;
		const isNewer = latest && this.buildsOn(saved) && latest.polls >= saved.polls;
		return isNewer ? structuredClone(latest) : saved;
	}

	keep(checkpoint: Checkpoint): void {
		this.latest = checkpoint;
	}

	private buildsOn(saved: Checkpoint | undefined): boolean {
		return saved?.startedAt === this.latest?.startedAt && saved?.saves === this.latest?.saves;
	}
}
