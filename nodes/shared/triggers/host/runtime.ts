import type { IPollFunctions, WorkflowActivateMode } from 'n8n-workflow';

import { DAY_MS } from '../../api/windows';
import type { Checkpoint } from '../checkpoint';
import { MINUTE_MS } from '../time';
import { Alarm } from './alarm';

/**
 * Why n8n made a poll's context, or nothing where it has polled before. `activate` is the workflow
 * being switched on, and `init` a restart. `update` is an edit being published, but also every poll
 * under n8n's scheduler, which makes a context for each.
 */
export type ActivationMode = WorkflowActivateMode | undefined;

/** Far longer than a poll, so that only one that hung loses its turn. */
const LOCK_MS = 2 * MINUTE_MS;
/** How long n8n may take to save a checkpoint that it was handed. */
const SAVING_MS = 10_000;
/** n8n does not say when a workflow is deleted, and a trigger may poll only monthly. */
const FORGET_MS = 35 * DAY_MS;

const runtimes = new Map<string, TriggerRuntime>();

function isWithin(ms: number, time: number): boolean {
	return Math.abs(Date.now() - time) < ms;
}

/**
 * What this process knows of one trigger. With its scheduler on, n8n throws away the checkpoint of
 * a poll that emits nothing, so a long sweep would begin again each minute. Losing it is safe.
 */
export class TriggerRuntime {
	readonly alarm = new Alarm();
	/** How many contexts n8n has made for the trigger. */
	activations = 0;
	/** n8n has polled twice with one context, so its scheduler is off. */
	reusesContext = false;
	private latest?: Checkpoint;
	private lockedAt = 0;
	private usedAt = 0;

	private constructor(readonly trigger: string) {}

	static of(context: IPollFunctions, activation: ActivationMode): TriggerRuntime {
		for (const [trigger, { usedAt }] of runtimes) {
			if (!isWithin(FORGET_MS, usedAt)) runtimes.delete(trigger);
		}
		const { id, name } = context.getNode();
		const trigger = JSON.stringify([context.getWorkflow().id, id || name]);
		const runtime = runtimes.get(trigger) ?? new TriggerRuntime(trigger);
		if (activation) runtime.activations++;
		else runtime.reusesContext = true;
		runtime.usedAt = Date.now();
		runtimes.set(trigger, runtime);
		return runtime;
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

	/** n8n has an earlier run's checkpoint, or none. */
	replaces(saved: Checkpoint | undefined): boolean {
		return (saved?.startedAt ?? 0) < (this.latest?.startedAt ?? 0);
	}

	/**
	 * This process's checkpoint, if that is the one to carry on from. Only n8n knows which events it
	 * has run, so where it dropped a poll's result, its older one wins and they are found again.
	 */
	remembered(saved: Checkpoint | undefined): Checkpoint | undefined {
		const { latest } = this;
		const isFurther = this.buildsOn(saved) && (latest?.polls ?? 0) >= (saved?.polls ?? 0);
		return isFurther || this.replaces(saved) ? latest : undefined;
	}

	keep(checkpoint: Checkpoint): void {
		this.latest = checkpoint;
	}

	private buildsOn(saved: Checkpoint | undefined): boolean {
		const { latest } = this;
		return saved?.startedAt === latest?.startedAt && saved?.saves === latest?.saves;
	}
}
