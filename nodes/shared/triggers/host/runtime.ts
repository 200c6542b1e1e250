import type { IPollFunctions, WorkflowActivateMode } from 'n8n-workflow';

import { DAY_MS } from '../../api/windows';
import type { Checkpoint } from '../checkpoint';
import type { Progress } from '../engine';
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
	/** The workflow was switched on, and no poll has got through since. */
	startsAfresh = false;
	/** The workflow has been switched off and on, and another runtime has taken over. */
	isRetired = false;
	private latest?: Progress & { nodeName: string };
	private nodeName = '';
	private lockedAt = 0;
	private usedAt = 0;

	private constructor(
		readonly trigger: string,
		private readonly settings: string,
	) {}

	static of(context: IPollFunctions, settings: string, activation: ActivationMode): TriggerRuntime {
		for (const [trigger, { usedAt }] of runtimes) {
			if (!isWithin(FORGET_MS, usedAt)) runtimes.delete(trigger);
		}
		const { id, name } = context.getNode();
		const trigger = JSON.stringify([context.getWorkflow().id, id || name]);
		const known = runtimes.get(trigger);
		if (known && activation) known.activations++;

		const isSwitchedOn = activation === 'activate';
		if (known && isSwitchedOn) known.isRetired = true;
		const runtime =
			known?.settings === settings && !isSwitchedOn ? known : new TriggerRuntime(trigger, settings);
		runtime.reusesContext = !activation || !!known?.reusesContext;
		runtime.startsAfresh = isSwitchedOn || !!known?.startsAfresh;
		runtime.nodeName = name;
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
	 * Where to carry on from. Only n8n knows which events it has run, so where it dropped a
	 * poll's result, its older checkpoint wins and the events are found again.
	 */
	resume(saved: Checkpoint | undefined): Progress | undefined {
		const { latest } = this;
		const isFurther =
			this.buildsOn(saved) && (latest?.checkpoint.polls ?? 0) >= (saved?.polls ?? 0);
		// A poll changes the run, which fits the checkpoint again only if its outcome is kept.
		this.latest = latest && { ...latest, run: undefined };
		if (isFurther || this.replaces(saved)) return latest;
		return saved?.settings === this.settings ? { checkpoint: saved } : undefined;
	}

	keep(progress: Progress): void {
		this.latest = { ...progress, nodeName: this.nodeName };
		this.startsAfresh = false;
	}

	private buildsOn(saved: Checkpoint | undefined): boolean {
		const latest = this.latest?.checkpoint;
		return saved?.startedAt === latest?.startedAt && saved?.saves === latest?.saves;
	}
}
