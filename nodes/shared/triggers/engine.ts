import type { INodeExecutionData } from 'n8n-workflow';

import { Failure, settle } from '../api/failure';
import type { Checkpoint } from './checkpoint';
import { VERSION } from './checkpoint';
import type { Choices } from './event';
import { clinicOf } from './feeds/clinic';
import type { Connection } from './feeds/connection';
import { shortHash } from './hashes';
import { lookUpFor, toItem } from './items';
import { TriggerRun } from './run';

// A poll flows one way: a feed shows records, a rule judges each, and the engine turns the verdicts
// into items and the next checkpoint. Nothing else writes a checkpoint.

/** Where a trigger stands. Without `run`, the engine makes that again from the checkpoint. */
export interface Progress {
	checkpoint: Checkpoint;
	run?: TriggerRun;
}

export interface PollOutcome extends Progress {
	/** The checkpoint began with this poll. */
	isFresh: boolean;
	items: INodeExecutionData[];
	mustSave: boolean;
	failure?: Failure;
}

function newCheckpoint({ key }: Choices): Checkpoint {
	const now = Date.now();
	const counts = { clockOffsetMs: 0, polls: 0, saves: 0, floor: 0 };
	return { version: VERSION, settings: key, startedAt: now, savedAt: now, ...counts, seen: [] };
}

/** Ties the checkpoint to the credential's clinic. A new client of the same clinic carries on. */
async function locate(
	start: PollOutcome,
	choices: Choices,
	connection: Connection,
): Promise<PollOutcome & { since: number }> {
	const client = shortHash(connection.account.clientKey);
	const { origin } = start.checkpoint;
	if (origin?.client === client) return { ...start, since: origin.since };

	const clinic = await clinicOf(connection);
	const isElsewhere = origin !== undefined && origin.clinic !== clinic;
	const checkpoint = isElsewhere ? newCheckpoint(choices) : start.checkpoint;
	const isFresh = start.isFresh || isElsewhere;
	// The API may have been down when the trigger started. Its records are stamped to the second.
	const started = isFresh ? connection.now() : checkpoint.startedAt + connection.clockOffsetMs;
	const since = checkpoint.origin?.since ?? Math.floor(started / 1000) * 1000;
	return {
		...start,
		checkpoint: { ...checkpoint, origin: { client, clinic, since } },
		run: isElsewhere ? undefined : start.run,
		isFresh,
		since,
	};
}

/** Reads on from where the trigger stands, or from now if it is new, as far as one poll may. */
export async function advance(
	trigger: string,
	from: Progress | undefined,
	choices: Choices,
	connect: () => Promise<Connection>,
): Promise<PollOutcome> {
	const progress = from ?? { checkpoint: newCheckpoint(choices) };
	const unread: PollOutcome = { ...progress, isFresh: !from, items: [], mustSave: false };
	const connection = await settle(connect);
	if (connection instanceof Failure) return { ...unread, failure: connection };
	connection.clockOffsetMs = progress.checkpoint.clockOffsetMs;
	const start = await settle(async () => await locate(unread, choices, connection));
	if (start instanceof Failure) return { ...unread, failure: start };

	const { checkpoint, isFresh, since } = start;
	const named =
		checkpoint.named ?? (await settle(async () => await choices.lookUpNames(connection.sender())));
	if (named instanceof Failure) return { ...start, failure: named };

	const setup = choices.setUp(named);
	const run = start.run ?? new TriggerRun(checkpoint, { trigger, since }, setup, connection);
	const unreadable = run.found.length > 0 ? undefined : await run.read(setup, connection, isFresh);
	const lookUp = await lookUpFor(run.found, setup.subscription.lookUp, connection);
	const failure = unreadable ?? lookUp.failure;
	// The checkpoint stays behind the events that wait, so after a crash they are found again.
	if (!lookUp.isComplete) return { ...start, checkpoint: { ...checkpoint, named }, run, failure };

	const { clockOffsetMs } = connection;
	return {
		checkpoint: { ...checkpoint, ...run.pack(connection), named, clockOffsetMs },
		run,
		isFresh,
		items: run.found.splice(0).map((found) => toItem(setup, found)),
		mustSave: run.needsSave(connection.now(), failure ? Date.now() : checkpoint.savedAt),
		failure,
	};
}

/** Counts a poll whose outcome n8n is given: with an execution, or as a state that it saves anyway. */
export function conclude(
	{ checkpoint, run }: PollOutcome,
	{ executes, isSaved }: { executes: boolean; isSaved: boolean },
): Progress {
	if (isSaved && run?.found.length === 0) run.noteSaved();
	const saving = executes && { saves: checkpoint.saves + 1, savedAt: Date.now() };
	return { checkpoint: { ...checkpoint, polls: checkpoint.polls + 1, ...saving }, run };
}
