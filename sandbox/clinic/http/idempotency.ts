import { createHash } from 'node:crypto';
import { ApiError, keyInFlight } from '../errors';
import type { Quirks } from '../options';
import type { Token } from './auth';
import type { Reply, Request } from './messages';

const LONGEST_KEY = 255;

function keyOf({ headers }: Request): string {
	const key = headers['idempotency-key'];
	if (typeof key !== 'string' || key === '') {
		throw new ApiError(400, 'idempotency_key_required', 'The Idempotency-Key header is required');
	}
	if (key.length > LONGEST_KEY) {
		const message = `The Idempotency-Key header is longer than ${LONGEST_KEY} characters`;
		throw new ApiError(400, 'idempotency_key_too_long', message);
	}
	return key;
}

/** Keys belong to the client, so they outlive its tokens. */
export class Idempotency {
	private readonly writes = new Map<string, { fingerprint: string; at: number; reply?: Reply }>();

	constructor(
		private readonly now: () => number,
		private readonly quirks: Quirks,
	) {}

	forgetAll(): void {
		this.writes.clear();
	}

	async once(token: Token, request: Request, write: () => Promise<Reply>): Promise<Reply> {
		const owner = this.quirks.keysBelongToToken ? token.id : token.client.projectId;
		const key = `${owner} ${keyOf(request)}`;
		const fingerprint = createHash('sha256')
			.update(`${request.method} ${request.path} `)
			.update(request.raw)
			.digest('base64');

		const earlier = this.writes.get(key);
		const at = this.now();
		if (earlier && at - earlier.at < this.quirks.forgetsKeysAfterMs) {
			if (earlier.fingerprint !== fingerprint) {
				const message = 'This Idempotency-Key was used with a different request';
				throw new ApiError(422, 'idempotency_key_reused', message);
			}
			const { reply } = earlier;
			if (!reply) throw keyInFlight();
			return { ...reply, headers: { ...reply.headers, 'idempotency-replayed': 'true' } };
		}

		this.writes.set(key, { fingerprint, at });
		const reply = await write();
		const isKept = reply.status < (this.quirks.rememberRefusals ? 500 : 400);
		if (isKept) this.writes.set(key, { fingerprint, at, reply });
		else this.writes.delete(key);
		return reply;
	}
}
