import type { IDataObject } from 'n8n-workflow';

import type { Coordination, Release } from '../coordination/coordination';
import type { Endpoint, PathIds } from '../model/endpoint';
import { pathTo } from '../model/endpoint';
import { absence } from './absence';
import type { Account } from './account';
import { failureFromReply, isReplay, isSuccess, notThisApi } from './errors';
import { Failure, settle } from './failure';
import { HeldLocks } from './heldLocks';
import type { HttpReply, HttpRequest } from './http';
import { exchange, jsonOf, timedOut } from './http';
import type { SlotRequest, Limit } from './pacing';
import { pacerFor } from './pacing';
import type { Body } from './payload';
import { Payload } from './payload';
import { takeSlots } from './projectLimits';
import type { Deadline, RetryPolicy } from './retry';
import { withRetries } from './retry';
import { accessToken, discardToken, TOKEN_TIMEOUT_MS } from './token';
import { until } from './waiting';

export interface ApiRequest<Reply = unknown> {
	endpoint: Endpoint<Reply>;
	ids?: PathIds;
	/** An array repeats its key. */
	query?: IDataObject;
	body?: Body;
	idempotencyKey?: string;
	/** The part of the rate limit that this request may fill; all of it by default. */
	paceShare?: number;
}

export interface ApiResponse<Reply = unknown> {
	status: number;
	/** Checked against the endpoint's declaration. */
	body: Reply;
	/** The API only repeated what it had answered under the same idempotency key. */
	isReplay?: boolean;
	/** The server's clock in epoch milliseconds, to the second, where it sent a Date header. */
	serverTime?: number;
}

/** What `pages` and other helpers need, so that a caller can count or limit their requests. */
export interface Sender {
	send<Reply>(request: ApiRequest<Reply>): Promise<ApiResponse<Reply>>;
}

const SLOWEST_UPLOAD_BYTES_PER_MS = 50;

function limitOf({ endpoint }: ApiRequest): Limit {
	if (endpoint.method === 'GET') return 'requestsPerMinute';
	return endpoint.createsPatient ? 'patientCreatesPerMinute' : 'writesPerMinute';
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

function toResponse<Reply>(reply: HttpReply, { endpoint }: ApiRequest<Reply>): ApiResponse<Reply> {
	const isEmptyByDesign =
		reply.body.length === 0 && (reply.status === 204 || endpoint.method === 'DELETE');
	const body = endpoint.reply(isEmptyByDesign ? {} : jsonOf(reply));
	if (!body) throw notThisApi(reply);
	return {
		status: reply.status,
		body,
		isReplay: isReplay(reply),
		serverTime: Date.parse(reply.headers.date ?? '') || undefined,
	};
}

/** A deadline is for an API that does not answer, so time spent in the queue puts it off. */
async function offTheClock<T>(deadline: Deadline, waiting: Promise<T>): Promise<T> {
	const since = Date.now();
	const result = await waiting;
	deadline.at += Date.now() - since;
	return result;
}

/** Sends requests for one node run, poll or search: paced, authenticated and retried. */
export class ApiClient implements Sender {
	/** A wrong secret is wrong for every item, and the token endpoint allows ten tries a minute. */
	private tokenRefusal?: Failure;
	readonly locks: HeldLocks;
	/** A slot that is kept for its run's next write. */
	private room?: Release;

	constructor(
		readonly http: HttpRequest,
		readonly account: Account,
		readonly retryPolicy: RetryPolicy,
		readonly coordination: Coordination,
	) {
		this.locks = new HeldLocks(retryPolicy.signal);
	}

	async send<Reply>(request: ApiRequest<Reply>): Promise<ApiResponse<Reply>> {
		const payload = new Payload(request.body);
		return await withRetries(this.retryPolicy, async (deadline) => {
			let { reply, token } = await this.attempt(request, payload, deadline);
			// A second 401 ends the request. The new token may still expire during a later wait.
			if (reply.status === 401) {
				discardToken(this.account, token);
				({ reply, token } = await this.attempt(request, payload, deadline));
			}
			if (isSuccess(reply)) return toResponse(reply, request);

			const secrets = [token, this.account.clientSecret];
			const failure =
				absence(request.endpoint, reply.status) ??
				failureFromReply(reply, { scope: request.endpoint.scope, secrets });
			if (reply.status === 429) {
				payload.giveBack();
				pacerFor(this.account).hold(limitOf(request), failure.retryAfterMs ?? 0);
			}
			throw failure;
		});
	}

	/** Waits until a write could go, and uses none of the limit. A lock taken next is then held briefly. */
	async waitForRoomToWrite(endpoint?: Endpoint): Promise<void> {
		const limit = endpoint ? limitOf({ endpoint }) : 'writesPerMinute';
		(await this.waitForTurn({ limit, isWriteOnly: true }, {}, { at: this.retryPolicy.deadline() }))(
			false,
		);
	}

	/** Runs `work` with a slot kept for its write, or gives `undefined` if none is free in time. */
	async withRoomToWrite<T>(
		endpoint: Endpoint,
		withinMs: number,
		work: () => Promise<T>,
	): Promise<T | undefined> {
		const wanted = { limit: limitOf({ endpoint }), isWriteOnly: true, pace: this.account.pace };
		const room = await settle(
			async () => await takeSlots(this, { ...wanted, share: 1, deadline: Date.now() + withinMs }),
		);
		if (room instanceof Failure) {
			if (room.kind === 'throttled') return undefined;
			throw room;
		}
		this.room = room;
		try {
			return await work();
		} finally {
			this.takeRoom()?.(false);
		}
	}

	async token(deadline: number = this.retryPolicy.deadline()): Promise<string> {
		if (this.tokenRefusal) throw this.tokenRefusal;
		// The token request is shared, so a caller that gives up leaves it running for the others.
		const shared = accessToken(this.http, this.account);
		const leftMs = Math.max(1, Math.ceil(deadline - Date.now()));
		const timeout = leftMs < TOKEN_TIMEOUT_MS ? AbortSignal.timeout(leftMs) : undefined;
		const inTime = until(shared, timeout, () => timedOut(leftMs));
		const token = await settle(async () => await until(inTime, this.retryPolicy.signal));
		if (!(token instanceof Failure)) return token;

		// Whatever became of the token request, the request that needed it was not sent.
		const failure = token.with({ outcomeUnknown: false });
		if (failure.kind === 'refused' || failure.kind === 'malformed') this.tokenRefusal = failure;
		throw failure;
	}

	private async waitForTurn(
		wanted: Pick<SlotRequest, 'limit' | 'isWriteOnly'>,
		{ paceShare = 1 }: Pick<ApiRequest, 'paceShare'>,
		deadline: Deadline,
	): Promise<Release> {
		const slots = { ...wanted, pace: this.account.pace, share: paceShare };
		if (this.retryPolicy.jumpsQueue)
			return await takeSlots(this, { ...slots, deadline: deadline.at });
		return await offTheClock(deadline, takeSlots(this, { ...slots, deadline: Infinity }));
	}

	private takeRoom(): Release | undefined {
		const { room } = this;
		this.room = undefined;
		return room;
	}

	private async attempt(
		request: ApiRequest,
		payload: Payload,
		deadline: Deadline,
	): Promise<{ reply: HttpReply; token: string }> {
		const { account, retryPolicy } = this;
		// Writes that held request slots while they made their bodies could leave none for their look-ups.
		const room = request.endpoint.method === 'GET' ? undefined : this.takeRoom();
		const isWriteOnly = payload.isUnmade || room !== undefined;
		const turns = [
			room ?? (await this.waitForTurn({ limit: limitOf(request), isWriteOnly }, request, deadline)),
		];
		let token: string | undefined;
		try {
			const body = await offTheClock(deadline, payload.take());
			if (isWriteOnly)
				turns.push(await this.waitForTurn({ limit: 'requestsPerMinute' }, request, deadline));
			const bearer = await this.token(deadline.at);
			const isLockedWrite = request.endpoint.method !== 'GET' && !this.locks.isEmpty;
			if (isLockedWrite) await offTheClock(deadline, this.locks.checkStillHeld());
			token = bearer;
			const uploadMs = (body?.length ?? 0) / SLOWEST_UPLOAD_BYTES_PER_MS;
			const answer = exchange(
				this.http,
				{
					method: request.endpoint.method,
					url: account.baseUrl + pathTo(request.endpoint, request.ids) + queryString(request.query),
					headers: {
						Accept: 'application/json',
						Authorization: `Bearer ${token}`,
						...(body && { 'Content-Type': 'application/json' }),
						...(request.idempotencyKey && { 'Idempotency-Key': request.idempotencyKey }),
					},
					body,
				},
				Math.min(retryPolicy.attemptTimeoutMs + uploadMs, deadline.at - Date.now()),

				isLockedWrite ? undefined : retryPolicy.signal,
			);
			const reply = await (isLockedWrite ? this.locks.replyTo(answer) : answer);
			return { reply, token };
		} finally {
			for (const release of turns) release(token !== undefined);
		}
	}
}
