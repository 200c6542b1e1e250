import type { Lease } from '../coordination/coordination';
import { Unreachable } from '../coordination/coordination';
import { Failure } from './failure';
import { canceled, until } from './waiting';

export const LOCK_LOST = 'lock_lost';
const WHY = 'Another worker could have been writing the same record at that moment.';

export function refuseWithoutLock(error: Error): never {
	if (!(error instanceof Unreachable)) throw error;
	throw new Failure(
		`This was not sent, because n8n's Redis is out of reach: ${error.message}`,
		`${WHY} Try again when Redis is back.`,
		{ code: 'lock_out_of_reach' },
	);
}

function lockLost(): Failure {
	return new Failure(
		"This was not sent, because its lock in n8n's Redis was lost",
		`${WHY} Redis may have been restarted or out of reach. Try again.`,
		{ code: LOCK_LOST },
	);
}

/** The locks of one node run, and the writes that go out under them. */
export class HeldLocks {
	private readonly leases = new Set<Lease>();
	/** A write that was on its way when its execution was stopped. */
	private abandoned?: Promise<unknown>;

	constructor(private readonly signal?: AbortSignal) {}

	get isEmpty(): boolean {
		return this.leases.size === 0;
	}

	add(lease: Lease): void {
		this.leases.add(lease);
	}

	/** The API may still be storing an abandoned write, so the lease lasts until that has ended. */
	async release(lease: Lease): Promise<void> {
		this.leases.delete(lease);
		if (this.abandoned) void this.abandoned.then(async () => await lease.release());
		else await lease.release();
	}

	async checkStillHeld(): Promise<void> {
		for (const lease of this.leases) {
			if (!(await until(lease.isHeld().catch(refuseWithoutLock), this.signal))) throw lockLost();
		}
	}

	/** Stopping the execution ends the wait for a write's reply, and not the write. */
	async replyTo<Reply>(write: Promise<Reply>): Promise<Reply> {
		return await until(write, this.signal, () => {
			this.abandoned = Promise.allSettled([write]);
			return canceled().with({ outcomeUnknown: true });
		});
	}
}
