export type FailureKind =
	/** The API or the credential said no, and would say so again. */
	| 'refused'
	/** A 5xx, a time-out or a lost connection. */
	| 'unavailable'
	/** A 429, a 409 or this package's own pacing: come back after `retryAfterMs`. */
	| 'throttled'
	/** The reply is not what this API sends. */
	| 'malformed'
	| 'canceled';

export interface FailureDetails {
	kind?: FailureKind;
	status?: number;
	code?: string;
	retryAfterMs?: number;
	/** The API may have carried the request out although no reply says so. */
	outcomeUnknown?: boolean;
}

/**
 * `message` says what happened and `description` what to do. A failure never holds the request or
 * the error that caused it, because n8n saves errors and those carry the token.
 */
export class Failure extends Error {
	readonly kind: FailureKind;
	readonly status?: number;
	readonly code?: string;
	readonly retryAfterMs?: number;
	readonly outcomeUnknown: boolean;

	constructor(
		message: string,
		readonly description: string,
		details: FailureDetails = {},
	) {
		super(message);
		this.kind = details.kind ?? 'refused';
		this.status = details.status;
		this.code = details.code;
		this.retryAfterMs = details.retryAfterMs;
		this.outcomeUnknown = details.outcomeUnknown ?? false;
	}

	/** Both parts, for the places where n8n shows a single text. */
	get fullText(): string {
		return this.description ? `${this.message}. ${this.description}` : this.message;
	}

	with(changes: FailureDetails & { message?: string; description?: string }): Failure {
		const { message = this.message, description = this.description } = changes;
		return new Failure(message, description, { ...this, ...changes });
	}
}

export function toFailure(error: unknown): Failure {
	if (error instanceof Failure) return error;
	const { message, description } = error as { message?: unknown; description?: unknown };
	return new Failure(
		typeof message === 'string' ? message : String(error),
		typeof description === 'string' ? description : '',
	);
}

/** The result of `work`, or its failure as a value. */
export async function settle<T>(work: () => T | Promise<T>): Promise<T | Failure> {
	try {
		return await work();
	} catch (error) {
		return toFailure(error);
	}
}
