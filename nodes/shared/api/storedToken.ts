import { hostCoordination } from '../coordination';
import { API } from '../model/api';
import type { Account } from './account';
import { ApiClient } from './client';
import { Failure, settle } from './failure';
import type { HttpRequest } from './http';
import type { RetryPolicy } from './retry';

const CHECK_TIME_MS = 30_000;

const retryPolicy: RetryPolicy = {
	deadline: () => Date.now() + CHECK_TIME_MS,
	attemptTimeoutMs: CHECK_TIME_MS,
	maxTries: 1,
	waitsForLimits: false,
	jumpsQueue: true,
};

const checks = new Map<string, Promise<string>>();

async function check(http: HttpRequest, account: Account): Promise<string> {
	const api = new ApiClient(http, account, retryPolicy, hostCoordination());
	// This endpoint needs no scope, and the client renews a token that it turns down.
	const reply = await settle(async () => await api.send({ endpoint: API.token.get }));
	if (reply instanceof Failure && reply.kind !== 'throttled') throw reply;
	return await api.token();
}

/**
 * A working token for n8n to store in the credential. The HTTP Request node asks for one per item
 * and after any error, so callers share a check, and a token that still works is not replaced.
 */
export async function workingToken(http: HttpRequest, account: Account): Promise<string> {
	const { fingerprint } = account;
	const running =
		checks.get(fingerprint) ?? check(http, account).finally(() => checks.delete(fingerprint));
	checks.set(fingerprint, running);
	return await running;
}
