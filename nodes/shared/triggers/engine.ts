// What a trigger guarantees:
//
// 1. Each event since its start, or since 'Start From', is emitted once, with an `event_id` that
//    is the same if a crash makes it come again.
// 2. A restart, an outage, a pause, an edit and a new name all keep its place. Only another event,
//    list, practice, workflow or day to start from gives it a new one (`place.ts`).
// 3. An event from before an edit is emitted only if the settings of its time wanted it too
//    (`edits.ts`).
// 4. An event is noted as seen only with the poll that emits it, and the saved place never passes
//    one that waits. So all that is in memory can be lost at any moment (`run.ts`).
// 5. An event is judged again as it is emitted, so no reminder comes for a visit that has begun.
// 6. Triggers of one client and list share one reader, and cost about as much as one. Together a
//    client's triggers keep to three quarters of its rate limit, and none starves (`feeds/`).
// 7. The saved state holds no patient's id or details.

import type { INodeExecutionData } from 'n8n-workflow';

import { Failure, settle } from '../api/failure';
import type { Checkpoint } from './checkpoint';
import { hasOtherSubject, withSettings } from './edits';
import type { Choices } from './event';
import { clinicOf } from './feeds/clinic';
import type { Connection } from './feeds/connection';
import { readerFor } from './feeds/readers';
import { stateVault } from './feeds/stateVault';
import { shortHash } from './hashes';
import { toItem } from './items';
import { newCheckpoint } from './place';
import { TriggerRun } from './run';
import { noteCheckpoint, runFor } from './runs';

export interface PollOutcome {
	checkpoint: Checkpoint;
	items: INodeExecutionData[];
	/** Unless the poll ended before it could read. */
	run?: TriggerRun;
	failure?: Failure;
}

/** Ties the checkpoint to the credential's clinic. A new client of the same clinic carries on. */
async function locate(
	start: Checkpoint,
	choices: Choices,
	connection: Connection,
): Promise<Checkpoint> {
	const client = shortHash(connection.account.clientKey);
	if (start.origin?.client === client) return start;

	const clinic = await clinicOf(connection);
	const checkpoint =
		start.origin && start.origin.clinic !== clinic ? newCheckpoint(choices) : start;
	const { origin, historyFrom, polls, startedAt } = checkpoint;
	// The API may have been down when the trigger started. Its records are stamped to the second.
	const started = polls === 0 ? connection.now() : startedAt + connection.clockOffsetMs;
	const since = origin?.since ?? historyFrom ?? Math.floor(started / 1000) * 1000;
	const { clockOffsetMs } = connection;
	return { ...checkpoint, clockOffsetMs, origin: { client, clinic, since } };
}

async function read(
	trigger: string,
	start: Checkpoint,
	choices: Choices,
	connection: Connection,
): Promise<PollOutcome> {
	const located = await locate(start, choices, connection);
	const isEdited = located.editedAt !== undefined;
	const named = (!isEdited && located.named) || (await choices.lookUpNames(connection.sender()));
	const setup = choices.setUp(named);
	if (hasOtherSubject(located, setup)) {
		return await read(trigger, { ...newCheckpoint(choices), named }, choices, connection);
	}

	const vault = stateVault(connection.account);
	const checkpoint = withSettings({ ...located, named }, setup, vault);
	const isFresh = checkpoint.polls === 0;
	// A migrated state lacks some of what rules now note, and gains it as after an edit.
	const rereads = isEdited || (!located.inForce && !!located.lanes);
	const origin = { since: checkpoint.origin?.since ?? 0, isFresh, isEdited: rereads, vault };
	const reader = readerFor(connection.account, setup.subscription.source.list);
	connection.budget.reserveNextPoll(connection.access, reader.list);

	return await reader.inTurn(async () => {
		const make = (): TriggerRun => new TriggerRun(checkpoint, origin, setup, reader);
		const run = runFor(trigger, checkpoint, reader, make);
		const unread = await run.read(connection, setup.maxRequests);
		// The reader has let go of a run whose rule threw, and what it holds cannot be trusted.
		if (!run.follows(reader)) return { checkpoint, items: [], failure: unread };

		const { hits, failure } = await run.drain(setup, connection);
		return {
			checkpoint: { ...checkpoint, ...run.pack(), clockOffsetMs: connection.clockOffsetMs },
			items: hits.map((hit) => toItem(setup, hit)),
			run,
			failure: unread ?? failure,
		};
	});
}

/** Reads on from a checkpoint as far as one poll may. `trigger` names it in this process. */
export async function advance(
	trigger: string,
	checkpoint: Checkpoint,
	choices: Choices,
	connect: () => Promise<Connection>,
): Promise<PollOutcome> {
	const outcome = await settle(async () => {
		const connection = await connect();
		connection.clockOffsetMs = checkpoint.clockOffsetMs;
		return await read(trigger, checkpoint, choices, connection);
	});
	return outcome instanceof Failure ? { checkpoint, items: [], failure: outcome } : outcome;
}

/** Counts a poll whose outcome n8n is given: with an execution, or as a state that it saves anyway. */
export function conclude(
	trigger: string,
	{ checkpoint: { polls, saves, ...rest }, run }: PollOutcome,
	{ executes, isSaved }: { executes: boolean; isSaved: boolean },
): Checkpoint {
	const now = Date.now();
	const saving = executes ? { saves: saves + 1, savedAt: now } : { saves };
	const checkpoint = { ...rest, ...saving, polls: polls + 1, polledAt: now };
	if (isSaved) run?.noteSaved();
	if (run) noteCheckpoint(trigger, checkpoint);
	return checkpoint;
}
