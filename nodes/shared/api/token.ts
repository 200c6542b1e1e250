import { API } from '../model/api';
import type { Endpoint } from '../model/endpoint';
import type { Account } from './account';
import { failureFromReply, isSuccess, notThisApi, withRequestId } from './errors';
import { Failure, toFailure } from './failure';
import type { HttpReply, HttpRequest } from './http';
import { exchange, jsonOf } from './http';
import { explain } from './problems';
import { noteSecrets } from './secrets';

interface Grant {
	token: Promise<string>;
	/** Set once the token has arrived. */
	value?: string;
	/** Where its reply named them. */
	scopes?: string[];
	askedAt: number;
	expiresAt: number;
}

export const TOKEN_TIMEOUT_MS = 30_000;
const DEFAULT_LIFETIME_S = 3600;
const RENEW_EARLY_MS = 60_000;
/** The API gives ten tokens a minute. */
const RECENT_MS = 10_000;

/** By fingerprint, so an edited credential never acts with the previous clinic's token. */
const grants = new Map<string, Grant>();

const NO_PATH = 'It is usually the address alone, with no path after it.';

function tokenFailure(reply: HttpReply, baseUrl: string, secrets: string[]): Failure {
	// No record has been asked for yet, so it is the address that was not found.
	if (reply.status === 404 || reply.status === 405)
		return new Failure(
			`There is no API at the credential's base URL (HTTP ${reply.status})`,
			withRequestId(`Check the base URL. ${NO_PATH}`, reply),
			{ kind: 'malformed' },
		);
	const failure = failureFromReply(reply, { secrets });
	if (failure.status === 401) {
		// Below the API's own path, a wrong address is asked for a token before it is looked for.
		const ofPath = new URL(baseUrl).pathname === '/' ? '' : `First check the base URL. ${NO_PATH} `;
		return failure.with({
			message: 'The API did not accept the client ID and secret',
			description: withRequestId(
				`${ofPath}Copy both again from your developer project, and check that the client has not been revoked.`,
				reply,
			),
		});
	}
	// A 403 here is never about an operation's scope, since no operation has been asked for yet.
	if (failure.status === 403 && failure.code !== 'invalid_scope') {
		const said = explain(failure.problems ?? []);
		return failure.with({
			message: `The API did not allow this client to sign in${said && `: ${said}`}`,
			description: withRequestId(
				'Its developer project is disabled or archived. Enable it under Settings > Developer platform in the practice software, or use a client of another project.',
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
	{ method, path }: Endpoint,
	fields: Record<string, string>,
	signal?: AbortSignal,
): Promise<HttpReply> {
	const form = new URLSearchParams({ ...fields, client_id: clientId, client_secret: clientSecret });
	const reply = await exchange(
		http,
		{
			method,
			url: baseUrl + path,
			headers: { Accept: 'application/json', 'Content-Type': 'application/x-www-form-urlencoded' },
			body: form.toString(),
		},
		TOKEN_TIMEOUT_MS,
		signal,
	);
	if (isSuccess(reply)) return reply;
	throw tokenFailure(reply, baseUrl, fields.token ? [clientSecret, fields.token] : [clientSecret]);
}

async function requestToken(
	http: HttpRequest,
	account: Account,
): Promise<{ value: string; lifetimeMs: number; scopes?: string[] }> {
	const reply = await postForm(http, account, API.token.create, {
		grant_type: 'client_credentials',
		...(account.scope && { scope: account.scope }),
	});
	const body = API.token.create.reply(jsonOf(reply));
	const value = body?.access_token;
	if (!value) throw notThisApi(reply, 'holds no access token');
	const lifetimeMs = (Number(body?.expires_in) || DEFAULT_LIFETIME_S) * 1000;
	return { value, lifetimeMs, scopes: body?.scope?.split(/[\s,]+/) };
}

function startGrant(http: HttpRequest, account: Account): Grant {
	noteSecrets(account.fingerprint, account.clientSecret);
	const grant: Grant = {
		askedAt: Date.now(),
		expiresAt: Infinity,
		token: requestToken(http, account).then(
			({ value, lifetimeMs, scopes }) => {
				noteSecrets(account.fingerprint, account.clientSecret, value);
				grant.value = value;
				grant.scopes = scopes;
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

/** Those of the token in use, if there is one and the API named them. */
export function scopesOfToken({ fingerprint }: Account): string[] | undefined {
	return grants.get(fingerprint)?.scopes;
}

/** A token keeps the scopes that its client had then, so only a new one has any that were added. */
export function discardUnlessRecent({ fingerprint }: Account): void {
	const grant = grants.get(fingerprint);
	if (grant?.value && Date.now() - grant.askedAt > RECENT_MS) grants.delete(fingerprint);
}

export async function revokeToken(
	http: HttpRequest,
	account: Account,
	token: string,
	signal?: AbortSignal,
): Promise<void> {
	const reply = await postForm(http, account, API.token.revoke, { token }, signal);
	if (reply.body.length > 0 && !API.token.revoke.reply(jsonOf(reply))) throw notThisApi(reply);
	discardToken(account, token);
}
