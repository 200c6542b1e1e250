import type { IDataObject } from 'n8n-workflow';

import type { Account } from './account';
import { failureFromReply, isSuccess, notThisApi } from './errors';
import { Failure, settle } from './failure';
import type { HttpReply, HttpRequest } from './http';
import { exchange, timedOut } from './http';
import { parseRecord } from './json';
import type { Limit } from './pacing';
import { pacerFor } from './pacing';
import type { Patience } from './retry';
import { withRetries } from './retry';
import { accessToken, discardToken, TOKEN_TIMEOUT_MS } from './token';
import { until } from './waiting';

export type Method = 'GET' | 'POST' | 'PATCH' | 'DELETE';

export interface ApiRequest {
	method?: Method;
	/** Starts with `/v1/`. */
	path: string;
	/** An array repeats its key. */
	query?: IDataObject;
	body?: IDataObject;
	idempotencyKey?: string;
	/** Named in the advice when the API answers 403. */
	scope?: string;
	/** The part of the rate limit that this request may fill; all of it by default. */
	paceShare?: number;
}

export interface ApiResponse {
	status: number;
	body: IDataObject;
	/** The server's clock in epoch milliseconds, to the second, where it sent a Date header. */
	serverTime?: number;
}

/** What `pages` and other helpers need, so that a caller can count or limit their requests. */
export interface Sender {
	send(request: ApiRequest): Promise<ApiResponse>;
}

const SLOWEST_UPLOAD_BYTES_PER_MS = 50;

function limitOf({ method = 'GET', path }: ApiRequest): Limit {
	if (method === 'GET') return 'requestsPerMinute';
	return method === 'POST' && path === '/v1/patients'
		? 'patientCreatesPerMinute'
		: 'writesPerMinute';
}

function queryString(query: IDataObject = {}): string {
	const params = new URLSearchParams();
	for (const [key, values] of Object.entries(query)) {
		for (const value of [values].flat()) {
			if (value === undefined || value === null) continue;
			params.append(key, typeof value === 'object' ? JSON.stringify(value) : String(value));
		}
	}
	return params.size > 0 ? `?${params.toString()}` : '';
}

function toResponse(reply: HttpReply, { method }: ApiRequest): ApiResponse {
	const isEmptyByDesign = reply.body.length === 0 && (reply.status === 204 || method === 'DELETE');
	const body = isEmptyByDesign ? {} : parseRecord(reply.body);
	if (!body) throw notThisApi(reply);
	return {
		status: reply.status,
		body,
		serverTime: Date.parse(reply.headers.date ?? '') || undefined,
	};
}

/** Sends requests for one node run, poll or search: paced, authenticated and retried. */
export class ApiClient implements Sender {
	/** A wrong secret is wrong for every item, and the token endpoint allows ten tries a minute. */
	private tokenRefusal?: Failure;

	constructor(
		readonly http: HttpRequest,
		readonly account: Account,
		readonly patience: Patience,
	) {}

	async send(request: ApiRequest): Promise<ApiResponse> {
		// Serialized once, so that every try carries the same bytes.
		const body = request.body && Buffer.from(JSON.stringify(request.body));
		return await withRetries(this.patience, async (deadline) => {
			let { reply, token } = await this.attempt(request, body, deadline);
			// A second 401 ends the request. The new token may still expire during a later wait.
			if (reply.status === 401) {
				discardToken(this.account, token);
				({ reply, token } = await this.attempt(request, body, deadline));
			}
			if (isSuccess(reply)) return toResponse(reply, request);

			const secrets = [token, this.account.clientSecret];
			const failure = failureFromReply(reply, { scope: request.scope, secrets });
			if (reply.status === 429) {
				pacerFor(this.account).hold(limitOf(request), failure.retryAfterMs ?? 0);
			}
			throw failure;
		});
	}

	async token(deadline: number = this.patience.deadline()): Promise<string> {
		if (this.tokenRefusal) throw this.tokenRefusal;
		// The token request is shared, so a caller that gives up leaves it running for the others.
		const shared = accessToken(this.http, this.account);
		const leftMs = Math.max(1, Math.ceil(deadline - Date.now()));
		const timeout = leftMs < TOKEN_TIMEOUT_MS ? AbortSignal.timeout(leftMs) : undefined;
		const inTime = until(shared, timeout, () => timedOut(leftMs));
		const token = await settle(async () => await until(inTime, this.patience.signal));
		if (!(token instanceof Failure)) return token;

		// Whatever became of the token request, the request that needed it was not sent.
		const failure = token.with({ outcomeUnknown: false });
		if (failure.kind === 'refused' || failure.kind === 'malformed') this.tokenRefusal = failure;
		throw failure;
	}

	private async attempt(
		request: ApiRequest,
		body: Buffer | undefined,
		deadline: number,
	): Promise<{ reply: HttpReply; token: string }> {
		const { account, patience } = this;
		const release = await pacerFor(account).acquire(
			{ limit: limitOf(request), pace: account.pace, share: request.paceShare ?? 1, deadline },
			patience,
		);
		let token: string | undefined;
		try {
			token = await this.token(deadline);
			const uploadMs = (body?.length ?? 0) / SLOWEST_UPLOAD_BYTES_PER_MS;
			const reply = await exchange(
				this.http,
				{
					method: request.method ?? 'GET',
					url: account.baseUrl + request.path + queryString(request.query),
					headers: {
						Accept: 'application/json',
						Authorization: `Bearer ${token}`,
						...(body && { 'Content-Type': 'application/json' }),
						...(request.idempotencyKey && { 'Idempotency-Key': request.idempotencyKey }),
					},
					body,
				},
				Math.min(patience.attemptTimeoutMs + uploadMs, deadline - Date.now()),
				patience.signal,
			);
			return { reply, token };
		} finally {
			release(token !== undefined);
		}
	}
}
