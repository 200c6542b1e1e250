import type { INodeExecutionData, IPollFunctions } from 'n8n-workflow';
import { NodeOperationError } from 'n8n-workflow';

import { Failure, settle } from '../api/failure';
import type { Advance } from './advance';
import { advanceFrom } from './advance';
import { clearCheckpoint, readCheckpoint, writeCheckpoint } from './checkpoint';
import type { TriggerEvent } from './event';
import type { Opening } from './memory';
import { Memory } from './memory';
import { sample } from './sample';
import type { Setup } from './setup';
import { readSetup } from './setup';

export type PollResult = INodeExecutionData[][] | null;

const polledBefore = new WeakSet<IPollFunctions>();

/** The editor shows only the message of an error that stops an activation. */
function activationError(context: IPollFunctions, failure: Failure): NodeOperationError {
	return new NodeOperationError(context.getNode(), failure.fullText);
}

function isPublishing(opening: Opening): boolean {
	return opening === 'activate' || opening === 'update';
}

/** It may be one of n8n's timed polls, and not the one with which n8n starts the trigger. */
function isRoutine(opening: Opening, { reusesContext }: Memory): boolean {
	return opening === undefined || (opening === 'update' && !reusesContext);
}

/** n8n gives up for good on a trigger whose first poll after a restart or an edit throws. */
function report(context: IPollFunctions, opening: Opening, memory: Memory, failure: Failure): null {
	const lasting = isRoutine(opening, memory) ? memory.alarm.raise(failure) : undefined;
	const node = context.getNode();
	if (lasting) {
		throw new NodeOperationError(node, lasting.message, { description: lasting.description });
	}
	context.logger.warn(`"${node.name}" will try again at its next poll: ${failure.fullText}`, {
		workflowId: context.getWorkflow().id,
	});
	return null;
}

/** n8n saves the checkpoint of a poll that emits. Only an empty execution makes it save another. */
function needsExecution(
	{ items, isFresh, mustSave }: Advance,
	isRoutinePoll: boolean,
	hasDurableCursor: boolean,
): boolean {
	if (items.length > 0) return true;
	// A durable cursor is saved after every poll but the first; static data after the first only.
	return hasDurableCursor ? isFresh : isRoutinePoll && (isFresh || mustSave);
}

async function pollOnce(
	context: IPollFunctions,
	opening: Opening,
	setup: Setup,
	memory: Memory,
): Promise<PollResult> {
	const staticData = context.getWorkflowStaticData('node');
	const { openings, startsAfresh } = memory;
	const saved = await settle(() => (startsAfresh ? undefined : readCheckpoint(staticData)));
	if (saved instanceof Failure) return report(context, opening, memory, saved);
	if (memory.isAheadOf(saved)) return null;

	const from = memory.resume(saved);
	const advance = await settle(async () => await advanceFrom(from, context, setup, memory));
	if (advance instanceof Failure) return report(context, opening, memory, advance);
	// An edit was published meanwhile. Its context has the older checkpoint, and finds these events.
	if (!opening && memory.openings !== openings) return null;

	advance.mustSave ||= memory.replaces(saved);
	const { checkpoint, items, failure } = advance;
	const isMistake = failure?.kind === 'refused' || failure?.kind === 'malformed';
	if (isMistake && !from && isPublishing(opening)) throw activationError(context, failure);

	// n8n watches static data for changes, and hands a durable cursor over as a plain object.
	const hasDurableCursor = !('__dataChanged' in staticData);
	const executes = needsExecution(advance, isRoutine(opening, memory), hasDurableCursor);
	checkpoint.polls++;
	if (executes) Object.assign(checkpoint, { saves: checkpoint.saves + 1, savedAt: Date.now() });
	writeCheckpoint(staticData, checkpoint);
	memory.keep(checkpoint);
	memory.alarm.note(failure);

	if (executes) return [items];
	return failure ? report(context, opening, memory, failure) : null;
}

export async function poll(context: IPollFunctions, events: TriggerEvent[]): Promise<PollResult> {
	const setup = await settle(() => readSetup(context, events));
	if (context.getMode() === 'manual') {
		const items =
			setup instanceof Failure ? setup : await settle(async () => await sample(context, setup));
		if (!(items instanceof Failure)) return items.length > 0 ? [items] : null;
		const { message, description } = items;
		throw new NodeOperationError(context.getNode(), message, { description });
	}

	const opening = polledBefore.has(context) ? undefined : context.getActivationMode();
	polledBefore.add(context);
	const memory = Memory.of(context, setup instanceof Failure ? '' : setup.key, opening);
	// What happened while the workflow was off is never released, even if this attempt fails.
	if (opening === 'activate') clearCheckpoint(context.getWorkflowStaticData('node'));
	if (setup instanceof Failure) {
		if (isPublishing(opening)) throw activationError(context, setup);
		return report(context, opening, memory, setup);
	}
	return await memory.alone(async () => await pollOnce(context, opening, setup, memory));
}
