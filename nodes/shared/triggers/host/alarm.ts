import type { Failure } from '../../api/failure';
import { MINUTE_MS } from '../time';

const PATIENCE_MS = 10 * MINUTE_MS;
const REPEAT_MS = 15 * MINUTE_MS;

/** Tells a lasting fault from a passing one, and keeps it from running the error workflow each minute. */
export class Alarm {
	/** Raised by a poll that had events to emit, and so could not throw. The next one does. */
	postponed?: Failure;
	private failingSince?: number;
	private raisedAt = -Infinity;

	/** Takes each poll's outcome. */
	note(failure: Failure | undefined): void {
		this.failingSince = failure && (this.failingSince ?? Date.now());
		if (!failure) this.raisedAt = -Infinity;
	}

	/** What to tell the user now, if anything. */
	raise(failure: Failure): Failure | undefined {
		const failingMs = Date.now() - (this.failingSince ?? Date.now());
		const isRefusal = failure.kind === 'refused' || failure.kind === 'bug';
		if (!isRefusal && failingMs < PATIENCE_MS) return undefined;
		if (Math.abs(Date.now() - this.raisedAt) < REPEAT_MS) return undefined;

		this.raisedAt = Date.now();
		const minutes = Math.round(failingMs / MINUTE_MS);
		return failure.with({
			message: isRefusal
				? failure.message
				: `The trigger has been failing for ${minutes} minutes. ${failure.message}`,
			description: `${failure.description} The trigger keeps trying, and catches up once this is mended.`,
		});
	}
}
