import type { Checkpoint } from './checkpoint';
import type { Reader } from './feeds/reader';
import type { TriggerRun } from './run';
import { MINUTE_MS } from './time';

/**
 * n8n does not say when a workflow is switched off. A trigger counts as gone after this, or after
 * three of its intervals, and comes back from its checkpoint.
 */
const ABSENT_MS = 15 * MINUTE_MS;

const runs = new Map<string, { run: TriggerRun; stamp?: string; until: number }>();

function stampOf({ startedAt, polls, settings }: Checkpoint): string {
	return `${startedAt} ${polls} ${settings}`;
}

export function dropRun(trigger: string): void {
	runs.get(trigger)?.run.leave();
	runs.delete(trigger);
}

/** The run that made the checkpoint, if it is still at work on this reader, or else a new one. */
export function runFor(
	trigger: string,
	checkpoint: Checkpoint,
	reader: Reader,
	make: () => TriggerRun,
): TriggerRun {
	const known = runs.get(trigger);
	const fits = known?.stamp === stampOf(checkpoint) && known.run.follows(reader);
	for (const [each, { until }] of runs) {
		if (each === trigger ? !fits : until < Date.now()) dropRun(each);
	}
	const run = fits ? known.run : make();
	const until = Date.now() + Math.max(ABSENT_MS, 3 * (Date.now() - checkpoint.polledAt));
	// A poll changes the run, which fits a checkpoint again only once that poll has ended.
	runs.set(trigger, { run, until });
	return run;
}

export function noteCheckpoint(trigger: string, checkpoint: Checkpoint): void {
	const known = runs.get(trigger);
	if (known) known.stamp = stampOf(checkpoint);
}
