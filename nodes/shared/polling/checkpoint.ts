import type { IDataObject } from 'n8n-workflow';

import { Failure } from '../api/failure';
import { isRecord } from '../api/json';

// Users' databases hold this format for ever. Adding an optional key is safe. Any other change,
// also to a lane's name or to what a hash covers, needs a new version and a way up from this one.
// It holds only ids, hashes, times and status codes, because n8n exports it with the workflow.
const VERSION = 1;

/** A place inside a list. */
export interface Position {
	/** The last record read. */
	after?: string;
	/** Never saved: it may expire, and may encode a patient's details. */
	cursor?: string;
}

/** One reading of all of a lane's lists, which may take many polls. */
export interface Pass {
	startedAt: number;
	list: number;
	position?: Position;
}

export interface LaneProgress {
	/** When the last finished pass began. */
	lastPassAt?: number;
	/** When the one before it began. Whatever is older has been looked for twice. */
	settledAt: number;
	pass?: Pass;
}

/** A patient whose records fill more than a page. */
export interface Look {
	patient: string;
	position: Position;
	isAwaited: boolean;
}

export interface PatientsProgress {
	/** Patients that this pass has found and not looked at yet. */
	queue: string[];
	/** Packed hashes of all the patients that this pass has found. */
	found: string;
	/** Patients from whom something is outstanding, in the order of their next look. */
	awaited: string[];
	looks: { queue?: Look; awaited?: Look };
}

/** The records that share a day (since 1970), a value and a count of changes. */
export type LedgerGroup = [day: number, value: string, changes: number, packedHashes: string];

/** Times are epoch milliseconds on the server's clock, unless they say otherwise. */
export interface Checkpoint {
	version: typeof VERSION;
	/** A hash of the event and its settings. */
	watch: string;
	/** By n8n's clock. It also tells this run of the trigger from earlier ones. */
	startedAt: number;
	/** Known once the API has answered. Whatever happened before `since` is history. */
	origin?: { client: string; clinic: string; since: number };
	/** The server's clock minus n8n's. */
	clockOffsetMs: number;
	polls: number;
	/** How many polls n8n was made to save, and when by its clock it last was. */
	saves: number;
	savedAt: number;
	/** The ledger has forgotten what is older, so that counts as history too. */
	floor: number;
	ledger: LedgerGroup[];
	lanes: Record<string, LaneProgress>;
	/** The lane to begin with, where the last poll ended before its turn. */
	firstLane: number;
	patients?: PatientsProgress;
	/** Unfinished import batches, in the order of their next look. */
	batches?: Array<[id: string, noticedAt: number, wasSeenRunning: boolean]>;
}

export function newCheckpoint(watch: string): Checkpoint {
	return {
		version: VERSION,
		watch,
		startedAt: Date.now(),
		clockOffsetMs: 0,
		polls: 0,
		saves: 0,
		savedAt: Date.now(),
		floor: 0,
		ledger: [],
		lanes: {},
		firstLane: 0,
	};
}

function isWhole(saved: IDataObject): boolean {
	const numbers = ['startedAt', 'clockOffsetMs', 'polls', 'saves', 'savedAt', 'floor', 'firstLane'];
	return (
		saved.version === VERSION &&
		typeof saved.watch === 'string' &&
		numbers.every((key) => typeof saved[key] === 'number') &&
		Array.isArray(saved.ledger) &&
		isRecord(saved.lanes)
	);
}

/** A copy of what n8n holds for the node. What cannot be understood is refused, never guessed at. */
export function readCheckpoint({ checkpoint: saved }: IDataObject): Checkpoint | undefined {
	if (saved === undefined) return undefined;
	if (isRecord(saved) && isWhole(saved)) return JSON.parse(JSON.stringify(saved)) as Checkpoint;

	const afresh = 'switch the workflow off and on, which starts the trigger afresh from now.';
	throw isRecord(saved) && Number(saved.version) > VERSION
		? new Failure(
				"The trigger's progress was saved by a newer version of this package",
				`Install that version again to carry on, or ${afresh}`,
			)
		: new Failure("The trigger's saved progress is damaged", `Restore a backup, or ${afresh}`);
}

/** One assignment to one key, since n8n may not notice a change further in. */
export function writeCheckpoint(staticData: IDataObject, checkpoint: Checkpoint): void {
	const text = JSON.stringify(checkpoint, (key, value: unknown) =>
		key === 'cursor' ? undefined : value,
	);
	staticData.checkpoint = JSON.parse(text) as IDataObject;
}

export function clearCheckpoint(staticData: IDataObject): void {
	delete staticData.checkpoint;
}
