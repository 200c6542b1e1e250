import { Failure, settle } from '../../api/failure';
import { API } from '../../model/api';
import { shortHash } from '../hashes';
import type { Connection } from './connection';

const known = new Map<string, { clinic: string; clockOffsetMs: number }>();

/**
 * A hash of the credential's clinic. Asking also sets the connection's clock. When many triggers
 * start at once, those that find no room to ask go by the answer that an earlier one got.
 */
export async function clinicOf(connection: Connection): Promise<string> {
	const { baseUrl, clientKey, fingerprint } = connection.account;
	const reply = await settle(
		async () => await connection.sender().send({ endpoint: API.token.get }),
	);
	if (reply instanceof Failure) {
		const earlier = reply.kind === 'throttled' ? known.get(fingerprint) : undefined;
		if (!earlier) throw reply;
		connection.clockOffsetMs = earlier.clockOffsetMs;
		return earlier.clinic;
	}
	const clinic = shortHash(baseUrl, reply.body.organization?.id || clientKey);
	known.set(fingerprint, { clinic, clockOffsetMs: connection.clockOffsetMs });
	return clinic;
}
