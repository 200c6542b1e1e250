import type { IDataObject, INode } from 'n8n-workflow';

// Executions that wait for a retry hold this format, in the node's context. Adding an optional key
// is safe. Any other change needs a new version and a way up from this one.

/** What earlier tries did with one input item. */
export interface SavedWrite {
	/** What its automatic key is made from. */
	identity: unknown[];
	/** A hash of the values that it last had. */
	values?: string;
	sent?: boolean;
	verdict?: 'written' | 'failed';
	/** A hash of the user's key that it was last sent under, or null for its automatic key. */
	usersKey?: string | null;
	/** The identity of its place among the execution's writes with that key. */
	place?: unknown[];
	/** In such a place, the write that first took it. */
	taker?: SavedWrite;
	/** There since an answer was lost, until one comes: those of the bodies that can be sent again. */
	unanswered?: Array<{ body: IDataObject; values?: string }>;
	/** The API refused its body, so nothing is lost by giving up its key. */
	mayRenewKey?: boolean;
	/** It cannot be told from a retry of an identical write that may be stored, so it is never sent. */
	isInDoubt?: boolean;
	/** An identical write that is forgotten may have had its key, so the API's memory proves nothing. */
	mayShareKey?: boolean;
	/** How many keys it has given up. */
	refusals?: number;
	/** How many times it has had to be sent again, as an update that an earlier item undid. */
	repeats?: number;
	/** The identity of the first item of the request that carried it. */
	leader?: unknown[];
	/** It left by the error output, so the rest of its request may not be with it. */
	cameBack?: boolean;
	/** What it chose when it was last sent, such as a slot. */
	choice?: IDataObject;
	/** The API's answer, kept only while the node may be retried. */
	reply?: { status: number; body: IDataObject };
}

/** How many writes with each content have been given a key. */
export type Counts = Record<string, number>;

export interface SavedLedger {
	version: 3;
	seed?: string;
	counts: Counts;
	/** Its rows went out under a user's key that did not cover the workflow, and must again. */
	hasNodeWideKeys?: boolean;
	/** The node run that `rows` belongs to. */
	runIndex?: number;
	rows: Record<number, SavedWrite>;
	/** By content, the unanswered writes of earlier node runs that left by the error output. */
	lost?: Record<string, SavedWrite[]>;
}

/** It did not say what a user's key covered. That depended on the node's version. */
interface SavedLedgerV2 extends Omit<SavedLedger, 'version'> {
	version: 2;
}

/** It keyed a write by its place in the node run, and named a leader by its item index. */
interface SavedLedgerV1 {
	version?: undefined;
	seed?: string;
	runIndex?: number;
	rows?: Record<number, Omit<SavedWrite, 'identity' | 'leader'> & { leader?: number }>;
}

function fromVersion1(saved: SavedLedgerV1, nodeId: string): SavedLedgerV2 {
	const { seed, runIndex } = saved;
	const identityOf = (index: number): unknown[] => [seed, nodeId, runIndex, index];
	const rows = Object.entries(saved.rows ?? {}).map(([index, row]): [string, SavedWrite] => [
		index,
		{
			...row,
			identity: identityOf(Number(index)),
			leader: row.leader === undefined ? undefined : identityOf(row.leader),
		},
	]);
	return { version: 2, seed, counts: {}, runIndex, rows: Object.fromEntries(rows) };
}

export function readLedger(context: IDataObject, node: INode): SavedLedger {
	const empty: SavedLedger = { version: 3, counts: {}, rows: {} };
	const saved = (context.writes ??= empty) as SavedLedger | SavedLedgerV2 | SavedLedgerV1;
	if (saved.version === 3) return saved;
	const ledger: SavedLedger = {
		...(saved.version === 2 ? saved : fromVersion1(saved, node.id ?? node.name)),
		version: 3,
		hasNodeWideKeys: node.typeVersion === 1,
	};
	return (context.writes = ledger);
}

/** The counts of every node in a saved execution. */
export function countsIn(contexts: Record<string, IDataObject> = {}): Counts[] {
	return Object.values(contexts).map(
		({ writes }) => (writes as Partial<SavedLedger> | undefined)?.counts ?? {},
	);
}
