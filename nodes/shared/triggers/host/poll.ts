import type { INodeExecutionData, IPollFunctions } from 'n8n-workflow';
import { NodeOperationError } from 'n8n-workflow';

import { Failure, settle } from '../../api/failure';
import { nodeError } from '../../api/nodeError';
import { concealContacts } from '../../testRuns/contacts';
import { isLiveTest } from '../../testRuns/verdict';
import type { Checkpoint } from '../checkpoint';
import type { PollOutcome } from '../engine';
import { advance, conclude } from '../engine';
import type { Choices, TriggerEvent } from '../event';
import { Budget } from '../feeds/budget';
import type { Connection } from '../feeds/connection';
import { budgetFor } from '../feeds/readers';
import { HEARTBEAT_MS, longPause, placeFor } from '../place';
import { dropRun } from '../runs';
import { sample } from '../sample';
import { readChoices } from './choices';
import { connectPoll } from './connect';
import type { ActivationMode } from './runtime';
import { TriggerRuntime } from './runtime';
import {
	clearCheckpoint,
	followRenames,
	isDurableCursor,
	readCheckpoint,
	writeCheckpoint,
} from './staticData';

export type PollResult = INodeExecutionData[][] | null;

interface Poll {
	context: IPollFunctions;
	activation: ActivationMode;
	runtime: TriggerRuntime;
}

const polledBefore = new WeakSet<IPollFunctions>();

/** The editor shows only the message of an error that stops an activation. */
function activationError({ context }: Poll, failure: Failure): NodeOperationError {
	return new NodeOperationError(context.getNode(), failure.fullText);
}

function pollError(context: IPollFunctions, failure: Failure): Error {
	return nodeError(context.getNode(), failure.with({ status: undefined }));
}

function isPublishing({ activation }: Poll): boolean {
	return activation === 'activate' || activation === 'update';
}

/** It may be one of n8n's timed polls, and not the one with which n8n starts the trigger. */
function isRoutine({ activation, runtime }: Poll): boolean {
	return activation === undefined || (activation === 'update' && !runtime.reusesContext);
}

/** n8n gives up for good on a trigger whose first poll after a restart or an edit throws. */
function alarmFor(poll: Poll, failure: Failure): Failure | undefined {
	return isRoutine(poll) ? poll.runtime.alarm.raise(failure) : undefined;
}

function warn({ context }: Poll, failure: Failure): void {
	const { name } = context.getNode();
	context.logger.warn(`"${name}" will try again at its next poll: ${failure.fullText}`, {
		workflowId: context.getWorkflow().id,
		stack: failure.bugStack,
	});
}

function report(poll: Poll, failure: Failure): null {
	const lasting = alarmFor(poll, failure);
	if (lasting) throw pollError(poll.context, lasting);
	warn(poll, failure);
	return null;
}

/** A user who is publishing sees it at once, and anyone else through the error workflow. */
function refuse(poll: Poll, failure: Failure): null {
	if (isPublishing(poll)) throw activationError(poll, failure);
	return report(poll, failure);
}

/** A crash would undo a new start, an edit or an answer to a long pause that n8n has not saved. */
function isNewTo(last: Checkpoint | undefined, checkpoint: Checkpoint): boolean {
	const keys = ['startedAt', 'settings', 'editedAt', 'isHeld', 'workflow'] as const;
	return keys.some((key) => last?.[key] !== checkpoint[key]);
}

/** n8n saves the checkpoint of a poll that emits. Only an empty execution makes it save another. */
function savingOf(
	poll: Poll,
	{ checkpoint: { savedAt }, items, run, failure }: PollOutcome,
	{ isNew, isOutdated, isDurable }: Record<'isNew' | 'isOutdated' | 'isDurable', boolean>,
): { executes: boolean; isSaved: boolean } {
	const isDue =
		run?.needsSave(failure ? Date.now() : savedAt) || Date.now() - savedAt > HEARTBEAT_MS;
	// A durable cursor is saved after every poll but the first; static data after the first only.
	const isForced = isDurable ? isNew : isRoutine(poll) && (isNew || isOutdated || isDue);
	const executes = items.length > 0 || isForced;
	return { executes, isSaved: executes || isDurable || !isRoutine(poll) };
}

/** What n8n holds for this workflow. Switching it on is the way to discard an unreadable state. */
async function savedFor(
	{ context, activation }: Poll,
	{ workflow }: Choices,
): Promise<Checkpoint | Failure | undefined> {
	const staticData = context.getWorkflowStaticData('node');
	const saved = await settle(() => readCheckpoint(staticData));
	if (!(saved instanceof Failure))
		return (saved?.workflow ?? workflow) === workflow ? saved : undefined;
	if (activation !== 'activate') return saved;
	clearCheckpoint(staticData);
	return undefined;
}

async function pollOnce(poll: Poll, choices: Choices): Promise<PollResult> {
	const { context, activation, runtime } = poll;
	const { trigger, activations, alarm } = runtime;
	followRenames(context);
	const staticData = context.getWorkflowStaticData('node');
	const keep = (checkpoint: Checkpoint): void => {
		writeCheckpoint(staticData, checkpoint, context.getNode());
		runtime.keep(checkpoint);
	};
	const saved = await savedFor(poll, choices);
	if (saved instanceof Failure) return report(poll, saved);
	if (runtime.isAheadOf(saved)) return null;

	const remembered = runtime.remembered(saved);
	const last = remembered ?? saved;
	const isSwitchedOn = activation === 'activate';
	const start = placeFor(last, choices, { isSwitchedOn, isLatest: !!remembered });
	if (start.isHeld) {
		// n8n 2 keeps the workflow published, and tries again as for an edit or a restart.
		keep(start);
		return refuse(poll, longPause(start));
	}

	// What others read for it while it was off, and what failed for them, is out of date.
	if (isSwitchedOn) dropRun(trigger);
	const connect = async (): Promise<Connection> => await connectPoll(context, budgetFor);
	const outcome = await advance(trigger, start, choices, connect);
	// It was published anew meanwhile. That context has the older checkpoint, and finds these events.
	if (!activation && runtime.activations !== activations) return null;

	const { items, failure } = outcome;
	const isMistake = failure?.kind === 'refused' || failure?.kind === 'malformed';
	const isChanged = isSwitchedOn || start.settings !== choices.key;
	const isUntried = start.polls === 0 || (isChanged && items.length === 0);
	if (isMistake && isUntried && isPublishing(poll)) throw activationError(poll, failure);

	const saving = savingOf(poll, outcome, {
		isNew: isNewTo(last, outcome.checkpoint),
		isOutdated: runtime.replaces(saved),
		isDurable: isDurableCursor(staticData),
	});
	keep(conclude(trigger, outcome, saving));
	alarm.note(failure);

	if (!saving.executes) return failure ? report(poll, failure) : null;
	if (failure) {
		warn(poll, failure);
		alarm.postponed = alarmFor(poll, failure);
	}
	return [items];
}

async function fetchTestEvent(
	context: IPollFunctions,
	events: TriggerEvent[],
): Promise<PollResult> {
	const items = await settle(async () => {
		const choices = readChoices(context, events);
		// Someone is waiting for it, so it does not queue behind the active triggers.
		return await sample(choices, await connectPoll(context, () => new Budget()));
	});
	if (items instanceof Failure) throw pollError(context, items);
	if (items.length === 0) return null;
	return [isLiveTest(context.getNode()) ? items : concealContacts(items)];
}

export async function runPoll(
	context: IPollFunctions,
	events: TriggerEvent[],
): Promise<PollResult> {
	if (context.getMode() === 'manual') return await fetchTestEvent(context, events);

	const choices = await settle(() => readChoices(context, events));
	const activation = polledBefore.has(context) ? undefined : context.getActivationMode();
	polledBefore.add(context);
	const runtime = TriggerRuntime.of(context, activation);
	const poll = { context, activation, runtime };
	if (choices instanceof Failure) return refuse(poll, choices);
	const { postponed } = runtime.alarm;
	if (postponed && isRoutine(poll)) {
		runtime.alarm.postponed = undefined;
		throw pollError(context, postponed);
	}
	return await runtime.alone(async () => await pollOnce(poll, choices));
}
