import type { INodeExecutionData, IPollFunctions, WorkflowActivateMode } from 'n8n-workflow';
import { NodeOperationError } from 'n8n-workflow';

import { Failure, settle } from '../api/failure';
import type { Advance } from './advance';
import { advanceFrom } from './advance';
import { readCheckpoint, writeCheckpoint } from './checkpoint';
import type { TriggerEvent } from './event';
import { Memory } from './memory';
import { sample } from './sample';
import type { Setup } from './setup';
import { readSetup } from './setup';

export type PollResult = INodeExecutionData[][] | null;

/**
 * Why n8n made this poll's context, or nothing where it has polled before. `update` is an edit being
 * published, but also every poll under n8n's scheduler, which makes a context for each.
 */
type Opening = WorkflowActivateMode | undefined;

const polledBefore = new WeakSet<IPollFunctions>();

/** The editor shows only the message of an error that stops an activation. */
function activationError(context: IPollFunctions, failure: Failure): NodeOperationError {
	return new NodeOperationError(context.getNode(), failure.fullText);
}

function isPublishing(opening: Opening): boolean {
	return opening === 'activate' || opening === 'update';
}

/** n8n gives up for good on a trigger whose first poll after a restart throws. */
function report(context: IPollFunctions, opening: Opening, memory: Memory, failure: Failure): null {
	const mayThrow = opening === undefined || isPublishing(opening);
	const lasting = mayThrow ? memory.alarm.raise(failure) : undefined;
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
	opening: Opening,
	hasDurableCursor: boolean,
): boolean {
	if (items.length > 0) return true;
	// A durable cursor is saved after every poll but the first; static data after the first only.
	if (hasDurableCursor) return isFresh;
	const isSavedAnyway = opening !== undefined && opening !== 'update';
	return (isFresh || mustSave) && !isSavedAnyway;
}

async function pollOnce(
	context: IPollFunctions,
	opening: Opening,
	setup: Setup,
	memory: Memory,
): Promise<PollResult> {
	const staticData = context.getWorkflowStaticData('node');
	// Switching a workflow on must not release all that happened while it was off.
	const saved = await settle(() =>
		opening === 'activate' ? undefined : readCheckpoint(staticData),
	);
	if (saved instanceof Failure) return report(context, opening, memory, saved);
	if (memory.isAheadOf(saved)) return null;

	const from = saved?.watch === setup.key ? memory.resume(saved) : undefined;
	const advance = await advanceFrom(from, context, setup, memory);
	const { checkpoint, items, failure } = advance;
	const isMistake = failure?.kind === 'refused' || failure?.kind === 'malformed';
	if (isMistake && !from && isPublishing(opening)) throw activationError(context, failure);

	// n8n watches static data for changes, and hands a durable cursor over as a plain object.
	const executes = needsExecution(advance, opening, !('__dataChanged' in staticData));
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
	if (setup instanceof Failure) {
		if (isPublishing(opening)) throw activationError(context, setup);
		return report(context, opening, Memory.of(context, '', false), setup);
	}
	const memory = Memory.of(context, setup.key, opening === 'activate');
	return await memory.alone(async () => await pollOnce(context, opening, setup, memory));
}
