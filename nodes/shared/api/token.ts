import type { Account } from './account';
import { failureFromReply, isSuccess, notThisApi, withRequestId } from './errors';
import type { Failure } from './failure';
import { toFailure } from './failure';
import type { HttpReply, HttpRequest } from './http';
import { exchange } from './http';
import { parseRecord, stringOf } from './json';

interface Grant {
	token: Promise<string>;
	/** Set once the token has arrived. */
	value?: string;
	expiresAt: number;
}

export const TOKEN_TIMEOUT_MS = 30_000;
const DEFAULT_LIFETIME_S = 3600;
const RENEW_EARLY_MS = 60_000;

/** By fingerprint, so an edited credential never acts with the previous clinic's token. */
const grants = new Map<string, Grant>();

function tokenFailure(reply: HttpReply, secrets: string[]): Failure {
	const failure = failureFromReply(reply, { secrets });
	if (failure.status === 401) {
		return failure.with({
			message: 'The API did not accept the client ID and secret',
			description: withRequestId(
				'Copy both again from your developer project, and check that the client has not been revoked.',
				reply,
			),
		});
	}
	if (failure.code === 'invalid_scope') {
		return failure.with({
			description: withRequestId(
				"Correct the credential's Scope, or leave it empty to use all of the project's scopes.",
				reply,
			),
		});
	}
	return failure;
}

async function postForm(
	http: HttpRequest,
	{ baseUrl, clientId, clientSecret }: Account,
	path: string,
	fields: Record<string, string>,
	signal?: AbortSignal,
): Promise<HttpReply> {
	const form = new URLSearchParams({ ...fields, client_id: clientId, client_secret: clientSecret });
	const reply = await exchange(
		http,
		{
			method: 'POST',
			url: baseUrl + path,
			headers: { Accept: 'application/json', 'Content-Type': 'application/x-www-form-urlencoded' },
			body: form.toString(),
		},
		TOKEN_TIMEOUT_MS,
		signal,
	);
	if (isSuccess(reply)) return reply;
	throw tokenFailure(reply, fields.token ? [clientSecret, fields.token] : [clientSecret]);
}

async function requestToken(
	http: HttpRequest,
	account: Account,
): Promise<{ value: string; lifetimeMs: number }> {
	const reply = await postForm(http, account, '/oauth/token', {
		grant_type: 'client_credentials',
		...(account.scope && { scope: account.scope }),
	});
	const body = parseRecord(reply.body);
	const value = stringOf(body?.access_token);
	if (!value) throw notThisApi(reply, 'holds no access token');
	return { value, lifetimeMs: (Number(body?.expires_in) || DEFAULT_LIFETIME_S) * 1000 };
}

function startGrant(http: HttpRequest, account: Account): Grant {
	const grant: Grant = {
		expiresAt: Infinity,
		token: requestToken(http, account).then(
			({ value, lifetimeMs }) => {
				grant.value = value;
				grant.expiresAt = Date.now() + lifetimeMs - Math.min(RENEW_EARLY_MS, lifetimeMs / 2);
				return value;
			},
			(error: unknown) => {
				const failure = toFailure(error);
				// A 429 stands for its whole Retry-After, so that nobody asks again meanwhile.
				grant.expiresAt = failure.status === 429 ? Date.now() + (failure.retryAfterMs ?? 0) : 0;
				throw failure;
			},
		),
	};
	return grant;
}

/** The account's token. Callers that arrive while it is being fetched share the one request. */
export async function accessToken(http: HttpRequest, account: Account): Promise<string> {
	for (const [fingerprint, { expiresAt }] of grants) {
		if (expiresAt <= Date.now()) grants.delete(fingerprint);
	}
	const grant = grants.get(account.fingerprint) ?? startGrant(http, account);
	grants.set(account.fingerprint, grant);
	return await grant.token;
}

/** Forgets a token that no longer works, unless another caller has replaced it already. */
export function discardToken({ fingerprint }: Account, token: string): void {
	if (grants.get(fingerprint)?.value === token) grants.delete(fingerprint);
}

export async function revokeToken(
	http: HttpRequest,
	account: Account,
	token: string,
	signal?: AbortSignal,
): Promise<void> {
	const reply = await postForm(http, account, '/oauth/revoke', { token }, signal);
	if (reply.body.length > 0 && !parseRecord(reply.body)) throw notThisApi(reply);
	discardToken(account, token);
}
