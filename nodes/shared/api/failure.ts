import type { Problem } from './problems';
import { withoutAnySecret } from './secrets';

export type FailureKind =
	/** The API or the credential said no, and would say so again. */
	| 'refused'
	/** A 5xx, a time-out or a lost connection. */
	| 'unavailable'
	/** A 429, a 409 or this package's own pacing: come back after `retryAfterMs`. */
	| 'throttled'
	/** The reply is not what this API sends. */
	| 'malformed'
	| 'canceled'
	/** A programming error in this package. */
	| 'bug';

export interface FailureDetails {
	kind?: FailureKind;
	status?: number;
	code?: string;
	/** What the API said, which the message quotes. */
	problems?: Problem[];
	retryAfterMs?: number;
	/** The API may have carried the request out although no reply says so. */
	outcomeUnknown?: boolean;
	/** The API only repeated what it had answered under the same idempotency key. */
	isReplay?: boolean;
	/** Where a bug happened. */
	bugStack?: string;
	/** The whole text for staff and callers, where the message alone does not suit them. */
	plain?: string;
}

/**
 * `message` says what happened and `description` what to do. A failure never holds the request or
 * the error that caused it, because n8n saves errors and those carry the token.
 */
export class Failure extends Error {
	readonly kind: FailureKind;
	readonly status?: number;
	readonly code?: string;
	readonly problems?: Problem[];
	readonly retryAfterMs?: number;
	readonly outcomeUnknown: boolean;
	readonly isReplay?: boolean;
	readonly bugStack?: string;
	readonly plain?: string;

	constructor(
		message: string,
		readonly description: string,
		details: FailureDetails = {},
	) {
		super(message);
		this.kind = details.kind ?? 'refused';
		this.status = details.status;
		this.code = details.code;
		this.problems = details.problems;
		this.retryAfterMs = details.retryAfterMs;
		this.outcomeUnknown = details.outcomeUnknown ?? false;
		this.isReplay = details.isReplay;
		this.bugStack = details.bugStack;
		this.plain = details.plain;
	}

	/** Both parts, for the places where n8n shows a single text. */
	get fullText(): string {
		return this.description ? `${this.message}. ${this.description}` : this.message;
	}

	with(changes: FailureDetails & { message?: string; description?: string }): Failure {
		const { message = this.message, description = this.description } = changes;
		const plain = message === this.message ? this.plain : undefined;
		return new Failure(message, description, { ...this, plain, ...changes });
	}
}

const FRAMES_SHOWN = 3;

/** All that is expected to go wrong is thrown as a `Failure`, so anything else is a bug. */
export function toFailure(error: unknown): Failure {
	if (error instanceof Failure) return error;
	const { stack } = Object(error) as { stack?: unknown };
	const bugStack = withoutAnySecret(typeof stack === 'string' ? stack : String(error));
	const frames = bugStack.match(/(?<=^\s+)at .+/gm) ?? [];
	return new Failure(
		`This package has a bug: ${withoutAnySecret(String(error))}`,
		`Please report it to the package's maintainers, with this: ${frames.slice(0, FRAMES_SHOWN).join(' ')}`,
		{ kind: 'bug', bugStack },
	);
}

function refuseAsN8n(error: unknown): never {
	const { message, description } = Object(error) as { message?: unknown; description?: unknown };
	throw new Failure(
		typeof message === 'string' ? message : String(error),
		typeof description === 'string' ? description : '',
	);
}

/** A call into n8n, whose errors are the user's to mend: a bad expression, say, or a missing file. */
export function askN8n<T>(call: () => T): T {
	try {
		const result = call();
		return result instanceof Promise ? (result.catch(refuseAsN8n) as T) : result;
	} catch (error) {
		return refuseAsN8n(error);
	}
}

/** The result of `work`, or its failure as a value. */
export async function settle<T>(work: () => T | Promise<T>): Promise<T | Failure> {
	try {
		return await work();
	} catch (error) {
		return toFailure(error);
	}
}
