import type { IDataObject } from 'n8n-workflow';

import type { ApiClient, ApiResponse } from '../api/client';
import { Failure } from '../api/failure';
import { withLock } from '../api/locks';
import { pause } from '../api/waiting';
import type { Endpoint, PathIds } from '../model/endpoint';
import { noteImportBatch } from './importBatches/outcomes';
import type { ItemWrite } from './once/itemWrite';
import { isBodyRefused, isKeyReused } from './once/itemWrite';
import type { OwnBody } from './once/lostAnswers';
import { withNoteToRivals } from './rivals';

/** One request that changes something. `Instead` is what its last check may give in its place. */
export interface Sendable<R, Instead = never> {
	endpoint: Endpoint<R>;
	ids?: PathIds;
	/** Its key, and what earlier tries did with it. */
	write: ItemWrite;
	/** A function is called for each request, under the locks, and may refuse. */
	body?: IDataObject | (() => Promise<IDataObject>);
	/** It holds several records. */
	isBatch?: boolean;
	/** What no other write in the clinic may touch meanwhile. */
	locks?: string[];
	/** Those that can be named only under the first. No write takes them in the other order. */
	moreLocks?: () => Promise<string[]>;
	/** Runs under the locks. If it gives anything, nothing is sent. */
	lastCheck?(): Promise<Instead | undefined>;
	/** The record that an earlier try or run of this very write made, if it can be found. */
	findEarlier?(): Promise<R | undefined>;
	/** Whether a refusal means that what the body chose, such as a slot, has just been taken. */
	shouldChooseAgain?(refusal: Failure): Promise<boolean>;
}

type Answer<R, Instead> = ApiResponse<R> | Failure | Instead;

/** A lone caller keeps its locks, and so its place, for a slot that is about to come free. */
const CALLERS_PATIENCE_MS = 5000;
/** Asking for room takes it for a moment, so jobs that asked in step would turn each other away. */
const MAX_PAUSE_MS = 200;
/** Each further request makes a new choice, or follows a refusal that the API only remembered. */
const MAX_REQUESTS_PER_TRY = 8;

async function earlierResponse<R>(
	sendable: Sendable<R, unknown>,
): Promise<ApiResponse<R> | undefined> {
	const body = await sendable.findEarlier?.();
	return body && { status: 201, body, isReplay: true };
}

async function request<R>(
	api: ApiClient,
	sendable: Sendable<R, unknown>,
): Promise<ApiResponse<R> | Failure> {
	const { endpoint, ids, write, body: given, isBatch, locks = [] } = sendable;
	let hasBody = true;
	const own: OwnBody = { isBatch, body: typeof given === 'function' ? undefined : given };
	const make = async (): Promise<IDataObject> => {
		hasBody = false;
		own.body = typeof given === 'function' ? await given() : (given ?? {});
		hasBody = true;
		return own.body;
	};
	// What rivals can take is chosen only when the rate limit lets the request go.
	const body = typeof given !== 'function' ? given : locks.length > 0 ? make : await make();
	const idempotencyKey = endpoint.method === 'DELETE' ? undefined : write.key;
	const response = await write.send(
		async (earlier) => await api.send({ endpoint, ids, body: earlier ?? body, idempotencyKey }),
		own,
	);
	if (!(response instanceof Failure)) {
		if (endpoint.method === 'POST') noteImportBatch(api, response.body);
		return response;
	}
	if (hasBody) {
		// Whether a refused batch leaves anything behind is not specified.
		const isInDoubt = isBatch && isBodyRefused(response);
		return isInDoubt ? response.with({ outcomeUnknown: true }) : response;
	}
	// What is in its way may be its own record, from a run whose state is lost.
	const ownRecord = response.status === undefined && (await earlierResponse(sendable));
	if (ownRecord) return ownRecord;
	throw response;
}

async function requestUntilAnswered<R>(
	api: ApiClient,
	sendable: Sendable<R, unknown>,
): Promise<ApiResponse<R> | Failure> {
	const { write } = sendable;
	const earlier = write.mayBeStored && (await earlierResponse(sendable));
	if (earlier) return earlier;

	for (let requests = 1; ; requests++) {
		const response = await request(api, sendable);
		if (!(response instanceof Failure)) return response;
		const isLast = requests === MAX_REQUESTS_PER_TRY;
		if (!isLast && write.renewKey(response)) continue;
		if (isKeyReused(response)) return response;
		const failure = write.fail(response);
		if (isLast || failure.outcomeUnknown) return failure;
		if (!(await sendable.shouldChooseAgain?.(failure))) return failure;
	}
}

/** Whoever waited long for the rate limit under a lock would hold up callers who have room. */
async function withLocksAndRoom<T extends object | string>(
	api: ApiClient,
	endpoint: Endpoint,
	locks: string[],
	work: () => Promise<T>,
): Promise<T> {
	const { job, signal } = api.retryPolicy;
	const isBulk = job !== undefined && (job.items > 1 || job.isPart);
	for (;;) {
		await api.waitForRoomToWrite(endpoint);
		const result = await withLock(
			api,
			locks,
			async () => await api.withRoomToWrite(endpoint, isBulk ? 0 : CALLERS_PATIENCE_MS, work),
		);
		if (result) return result;
		if (isBulk) await pause(Math.random() * MAX_PAUSE_MS, signal);
	}
}

/**
 * The one way in which anything is written. It gives the API's answer or refusal. A look-up or a lock
 * that fails is thrown, since it says nothing of what the API holds under the write's key.
 */
export async function send<R, Instead extends object | string = never>(
	api: ApiClient,
	sendable: Sendable<R, Instead>,
): Promise<Answer<R, Instead>> {
	const { endpoint, locks = [], moreLocks } = sendable;
	const checkAndSend = async (held: string[]): Promise<Answer<R, Instead>> =>
		(await sendable.lastCheck?.()) ??
		(await withNoteToRivals(api, held, async () => await requestUntilAnswered(api, sendable)));
	if (locks.length === 0) return await checkAndSend([]);
	if (!moreLocks)
		return await withLocksAndRoom(api, endpoint, locks, async () => await checkAndSend(locks));

	await api.waitForRoomToWrite(endpoint);
	// What it has read to name more locks holds only while it keeps the first.
	return await withLock(api, locks, async () => {
		const more = await moreLocks();
		return await withLocksAndRoom(
			api,
			endpoint,
			more,
			async () => await checkAndSend([...locks, ...more]),
		);
	});
}
