import { createHash } from 'node:crypto';
import { ApiError, keyInFlight } from '../errors';
import type { Client } from './auth';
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
	private readonly writes = new Map<string, { fingerprint: string; reply?: Reply }>();

	constructor(private readonly rememberRefusals: boolean) {}

	async once(client: Client, request: Request, write: () => Promise<Reply>): Promise<Reply> {
		const key = `${client.projectId} ${keyOf(request)}`;
		const fingerprint = createHash('sha256')
			.update(`${request.method} ${request.path} `)
			.update(request.raw)
			.digest('base64');

		const earlier = this.writes.get(key);
		if (earlier) {
			if (earlier.fingerprint !== fingerprint) {
				const message = 'This Idempotency-Key was used with a different request';
				throw new ApiError(422, 'idempotency_key_reused', message);
			}
			const { reply } = earlier;
			if (!reply) throw keyInFlight();
			return { ...reply, headers: { ...reply.headers, 'idempotency-replayed': 'true' } };
		}

		this.writes.set(key, { fingerprint });
		const reply = await write();
		const isKept = reply.status < (this.rememberRefusals ? 500 : 400);
		if (isKept) this.writes.set(key, { fingerprint, reply });
		else this.writes.delete(key);
		return reply;
	}
}
