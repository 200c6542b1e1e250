import type { IDataObject } from 'n8n-workflow';

import type { Method } from './client';
import { digest } from './digest';

/** What earlier tries did with one input item. It never holds a body. */
interface RowHistory {
	/** The API may have stored it. */
	sent?: boolean;
	/** The first item of the request that carried it. */
	leader?: number;
	/** What the API made of it under its present key, which the server may remember either way. */
	verdict?: 'written' | 'failed';
	refusals?: number;
	/** A choice that a retry must repeat, such as the slot it took. */
	choice?: IDataObject;
}

/** Kept in the node's context, which outlives both Retry On Fail and "Retry execution". */
export interface LedgerState {
	seed?: string;
	runIndex?: number;
	rows?: Record<number, RowHistory>;
}

export interface WriteTarget {
	method: Method;
	path: string;
}

/** Gives each write a key that its retries share and no other write has. */
export class WriteLedger {
	private readonly seed: string;
	private readonly rows: Record<number, RowHistory>;
	private readonly rowByUsersKey = new Map<string, number>();

	constructor(
		state: LedgerState,
		private readonly nodeId: string,
		private readonly runIndex: number,
		executionSeed: string,
	) {
		// A retried execution has a new id, so the first one's seed is kept.
		this.seed = state.seed ??= executionSeed;
		this.rows = state.rows = (state.runIndex === runIndex && state.rows) || {};
		state.runIndex = runIndex;
	}

	history(row: number): Readonly<RowHistory> {
		return this.rows[row] ?? {};
	}

	note(row: number, changes: RowHistory): void {
		this.rows[row] = { ...this.rows[row], ...changes };
	}

	/**
	 * A server may remember a refusal under its key. The corrected item would then be told that the
	 * key is reused and pass for written, so it gets a new key.
	 */
	noteRefusal(row: number): void {
		this.rows[row] = { refusals: (this.history(row).refusals ?? 0) + 1 };
	}

	/** The first item of this node run to have used a key of the user's own. */
	firstRowWith(key: string): number | undefined {
		return this.rowByUsersKey.get(key);
	}

	keyFor(row: number, { method, path }: WriteTarget, usersKey?: string): string {
		if (usersKey !== undefined) {
			const key = digest(usersKey, this.nodeId, method, path);
			if (!this.rowByUsersKey.has(key)) this.rowByUsersKey.set(key, row);
			return key;
		}
		const { refusals = 0 } = this.history(row);
		return digest(this.seed, this.nodeId, this.runIndex, row, refusals, method, path);
	}
}
