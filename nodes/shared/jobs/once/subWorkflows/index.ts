import type { IExecuteFunctions } from 'n8n-workflow';

import { hostCoordination } from '../../../coordination';
import { isQueueMode } from '../../../coordination/host';
import { recent } from '../../../values/recent';
import { executionReader, triesUpTo } from '../n8nInternals';
import type { Origin, SubCall } from '../origin';
import type { SavedWrite } from '../saved';
import type { PlacedCall } from './calls';
import { callerName } from './finishedCalls';
import { noteCount } from './notedCounts';
import type { Host } from './rootRun';
import { RootRun } from './rootRun';

// Each call of a sub-workflow is a new execution with an empty context, and n8n does not say whether
// it repeats a failed call or is the next pass of a loop. This folder works that out. The rest of
// the package knows only `SubWorkflow`, and only in a sub-workflow.

export interface NewWrite {
	content: string;
	/** A hash of the record that it changes, if it is an update. */
	record?: string;
	/** How many writes with its content the node itself has made. */
	least: number;
	/** Sending it once too often does no harm, which is also true of every update. */
	mayGoTwice: boolean;
}

export interface SubWorkflow {
	/** The state of the earlier write that this one repeats, or else a fresh one. */
	identify(write: NewWrite): Promise<{ ordinal: number; row: SavedWrite }>;
}

const MAX_WRITES = 10_000;
/** Less than a day, since a write's state holds the API's reply. */
const KEEP_WRITES_MS = 23 * 60 * 60_000;

/** By identity. A process that lacks one sends the same key, and the API's memory of that serves. */
const writes = recent<SavedWrite>({ max: MAX_WRITES, ttl: KEEP_WRITES_MS });

export function hostOf(context: IExecuteFunctions): Host {
	const { notes } = hostCoordination();
	return { read: executionReader(context), notes, isQueueMode: isQueueMode(), triesUpTo };
}

/** n8n takes an execution out of its process only for a longer wait than this. */
const LONG_WAIT_MS = 60_000;

/** The other calls of its run may then have resumed elsewhere, and been counted there. */
function mayHaveResumed(call: SubCall & PlacedCall, host: Host): boolean {
	if (!call.hasRunNodes || call.firstId !== call.executionId) return false;
	return call.at === undefined || (host.isQueueMode && Date.now() - call.at > LONG_WAIT_MS);
}

export async function enterSubWorkflow(origin: Origin, host: Host): Promise<SubWorkflow> {
	const { seed, rootId } = origin;
	const rootRun = RootRun.of(origin);
	const path = await rootRun.enter(origin, host);
	// In a root's first try, a key that the API already knows is another call's.
	const isCountedApart =
		path.some((call) => mayHaveResumed(call, host)) && (await host.triesUpTo(rootId))?.length === 1;
	return {
		async identify({ content, record, least, ...write }) {
			const mayGoTwice = write.mayGoTwice || record !== undefined;
			const { ordinal, isInDoubt } = rootRun.place({ content, record, least, mayGoTwice }, path);
			for (const { firstId: callId, at: calledAt, caller: from } of path) {
				const caller = callerName(seed, from.workflowId);
				await noteCount(host.notes, { callId, caller, calledAt, content, count: ordinal + 1 });
			}

			const identity = [seed, content, ordinal];
			// An update must never be taken for a forgotten one that a later update has undone.
			if (rootRun.hasUnknownWrites && record) identity.push(rootId);
			const known = writes.get(identity.join());
			if (isInDoubt && (!known || known.sent)) return { ordinal, row: { identity, isInDoubt } };
			if (known) return { ordinal, row: known };

			const mayShareKey = (rootRun.hasUnknownWrites || isCountedApart) && !mayGoTwice;
			const row = { identity, mayShareKey };
			writes.set(identity.join(), row);
			return { ordinal, row };
		},
	};
}
