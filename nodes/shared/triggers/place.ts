import { Failure } from '../api/failure';
import { DAY_MS } from '../api/windows';
import type { Checkpoint } from './checkpoint';
import { VERSION } from './checkpoint';
import type { Choices } from './event';

const LONG_PAUSE_MS = 7 * DAY_MS;
/** n8n does not say when a workflow is switched off, so a quiet trigger has its state saved this often. */
export const HEARTBEAT_MS = DAY_MS;

export function newCheckpoint({ workflow, event, key, startFrom, pollGapMs }: Choices): Checkpoint {
	const now = Date.now();
	return {
		version: VERSION,
		...{ workflow, event, settings: key, startFrom, historyFrom: startFrom },
		...{ startedAt: now, polledAt: now, pollGapMs, savedAt: now },
		...{ clockOffsetMs: 0, polls: 0, saves: 0, floor: 0, seen: [] },
	};
}

function carriesOn(checkpoint: Checkpoint, { event, key, startFrom }: Choices): boolean {
	const isSameEvent = checkpoint.event ? checkpoint.event === event : checkpoint.settings === key;
	return isSameEvent && (startFrom === undefined || startFrom === checkpoint.startFrom);
}

interface Resuming {
	isSwitchedOn: boolean;
	/** The checkpoint is the one of the last poll, and not one that may be a heartbeat older. */
	isLatest: boolean;
}

/** Where a poll begins: at the trigger's place, held there after a long pause, or afresh. */
export function placeFor(
	last: Checkpoint | undefined,
	choices: Choices,
	{ isSwitchedOn, isLatest }: Resuming,
): Checkpoint {
	if (!last || !carriesOn(last, choices)) return newCheckpoint(choices);

	const { workflow, event, key, afterLongPause, pollGapMs } = choices;
	const gapMs = last.pollGapMs ?? pollGapMs;
	const pausedMs = Date.now() - last.polledAt - gapMs - (isLatest ? 0 : HEARTBEAT_MS);
	if (last.isHeld || (isSwitchedOn && pausedMs > LONG_PAUSE_MS)) {
		if (afterLongPause === 'ask') return { ...last, pollGapMs: gapMs, isHeld: true };
		if (afterLongPause === 'startFromNow') {
			return { ...newCheckpoint(choices), startFrom: last.startFrom, historyFrom: undefined };
		}
	}
	const editedAt = last.settings === key ? undefined : (last.editedAt ?? Date.now());
	// Its 'Start From' stays, so that removing the option and putting it back replays nothing.
	return { ...last, workflow, event, pollGapMs, editedAt, isHeld: undefined };
}

export function longPause({ polledAt, pollGapMs = 0 }: Checkpoint): Failure {
	const days = Math.floor((Date.now() - polledAt - pollGapMs) / DAY_MS);
	return new Failure(
		`This trigger has been switched off for ${pollGapMs > 0 ? 'at least' : 'about'} ${days} days`,
		"In its Options, add 'After a Long Pause' and publish again. 'Catch Up' emits all that happened meanwhile, and 'Start From Now' leaves it out.",
	);
}
