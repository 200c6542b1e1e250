import type { IPollFunctions, WorkflowActivateMode } from 'n8n-workflow';

import { DAY_MS } from '../api/windows';
import { Alarm } from './alarm';
import type { Checkpoint } from './checkpoint';
import type { Demand } from './shares';
import { MINUTE_MS } from './time';

/**
 * Why n8n made a poll's context, or nothing where it has polled before. `activate` is the workflow
 * being switched on, and `init` a restart. `update` is an edit being published, but also every poll
 * under n8n's scheduler, which makes a context for each.
 */
export type Opening = WorkflowActivateMode | undefined;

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
	/** How many contexts n8n has made for the trigger. */
	openings = 0;
	/** n8n has polled twice with one context, so its scheduler is off. */
	reusesContext = false;
	/** The workflow was switched on, and no poll has got through since. */
	startsAfresh = false;
	private latest?: { checkpoint: Checkpoint; nodeName: string };
	private nodeName = '';
	private lockedAt = 0;
	private usedAt = 0;

	private constructor(
		readonly trigger: string,
		private readonly watch: string,
	) {}

	static of(context: IPollFunctions, watch: string, opening: Opening): Memory {
		for (const [trigger, { usedAt }] of memories) {
			if (!isWithin(FORGET_MS, usedAt)) memories.delete(trigger);
		}
		const { id, name } = context.getNode();
		const trigger = JSON.stringify([context.getWorkflow().id, id || name]);
		const known = memories.get(trigger);
		if (known && opening) known.openings++;

		const isSwitchedOn = opening === 'activate';
		const memory = known?.watch === watch && !isSwitchedOn ? known : new Memory(trigger, watch);
		memory.reusesContext = !opening || !!known?.reusesContext;
		memory.startsAfresh = isSwitchedOn || !!known?.startsAfresh;
		memory.nodeName = name;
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
		return !!latest && !this.buildsOn(saved) && isWithin(SAVING_MS, latest.checkpoint.savedAt);
	}

	/** n8n has an earlier run's checkpoint, or one that it filed under another name of the node. */
	replaces(saved: Checkpoint | undefined): boolean {
		if (!this.latest) return false;
		const { checkpoint, nodeName } = this.latest;
		if (saved?.startedAt !== checkpoint.startedAt) {
			return (saved?.startedAt ?? 0) < checkpoint.startedAt;
		}
		return nodeName !== this.nodeName && saved.saves < checkpoint.saves;
	}

	/**
	 * The checkpoint to carry on from. Only n8n knows which events it has run, so where it dropped a
	 * poll's result, its older checkpoint wins and the events are found again.
	 */
	resume(saved: Checkpoint | undefined): Checkpoint | undefined {
		const latest = this.latest?.checkpoint;
		const isFurther = this.buildsOn(saved) && (latest?.polls ?? 0) >= (saved?.polls ?? 0);
		if (isFurther || this.replaces(saved)) return structuredClone(latest);
		return saved?.watch === this.watch ? saved : undefined;
	}

	keep(checkpoint: Checkpoint): void {
		this.latest = { checkpoint, nodeName: this.nodeName };
		this.startsAfresh = false;
	}

	private buildsOn(saved: Checkpoint | undefined): boolean {
		const latest = this.latest?.checkpoint;
		return saved?.startedAt === latest?.startedAt && saved?.saves === latest?.saves;
	}
}
