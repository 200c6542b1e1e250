import type { INodeExecutionData, IPollFunctions } from 'n8n-workflow';
import { NodeOperationError } from 'n8n-workflow';

import { Failure, settle } from '../../api/failure';
import { nodeError } from '../../api/nodeError';
import { concealContacts } from '../../testRuns/contacts';
import { isLiveTest } from '../../testRuns/verdict';
import type { PollOutcome } from '../engine';
import { advance, conclude } from '../engine';
import type { Choices, TriggerEvent } from '../event';
import type { Connection } from '../feeds/connection';
import { budgetFor } from '../feeds/feed';
import { RequestBudget } from '../feeds/requestBudget';
import { sample } from '../sample';
import { readChoices } from './choices';
import { connectPoll } from './connect';
import type { ActivationMode } from './runtime';
import { TriggerRuntime } from './runtime';
import { clearCheckpoint, isDurableCursor, readCheckpoint, writeCheckpoint } from './staticData';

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

/** n8n saves the checkpoint of a poll that emits. Only an empty execution makes it save another. */
function savingOf(
	poll: Poll,
	{ items, isFresh, mustSave }: PollOutcome,
	isDurable: boolean,
): { executes: boolean; isSaved: boolean } {
	// A durable cursor is saved after every poll but the first; static data after the first only.
	const isForced = isDurable ? isFresh : isRoutine(poll) && (isFresh || mustSave);
	const executes = items.length > 0 || isForced;
	return { executes, isSaved: executes || isDurable || !isRoutine(poll) };
}

async function pollOnce(poll: Poll, choices: Choices): Promise<PollResult> {
	const { context, activation, runtime } = poll;
	const { activations, startsAfresh, alarm } = runtime;
	const staticData = context.getWorkflowStaticData('node');
	const saved = await settle(() => (startsAfresh ? undefined : readCheckpoint(staticData)));
	if (saved instanceof Failure) return report(poll, saved);
	if (runtime.isAheadOf(saved)) return null;

	const from = runtime.resume(saved);
	const connect = async (): Promise<Connection> => await connectPoll(context, budgetFor);
	const outcome = await settle(async () => await advance(runtime.trigger, from, choices, connect));
	if (outcome instanceof Failure) return report(poll, outcome);
	// These events may date from while the workflow was off.
	if (runtime.isRetired) return null;
	// An edit was published meanwhile. Its context has the older checkpoint, and finds these events.
	if (!activation && runtime.activations !== activations) return null;

	const { items, failure } = outcome;
	const isMistake = failure?.kind === 'refused' || failure?.kind === 'malformed';
	if (isMistake && !from && isPublishing(poll)) throw activationError(poll, failure);

	const mustSave = outcome.mustSave || runtime.replaces(saved);
	const saving = savingOf(poll, { ...outcome, mustSave }, isDurableCursor(staticData));
	const progress = conclude(outcome, saving);
	writeCheckpoint(staticData, progress.checkpoint);
	runtime.keep(progress);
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
		return await sample(choices, await connectPoll(context, () => new RequestBudget()));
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
	const runtime = TriggerRuntime.of(
		context,
		choices instanceof Failure ? '' : choices.key,
		activation,
	);
	const poll = { context, activation, runtime };
	// What happened while the workflow was off is never released, even if this attempt fails.
	if (activation === 'activate') clearCheckpoint(context.getWorkflowStaticData('node'));
	if (choices instanceof Failure) {
		if (isPublishing(poll)) throw activationError(poll, choices);
		return report(poll, choices);
	}
	const { postponed } = runtime.alarm;
	if (postponed && isRoutine(poll)) {
		runtime.alarm.postponed = undefined;
		throw pollError(context, postponed);
	}
	return await runtime.alone(async () => await pollOnce(poll, choices));
}
