import type { IDataObject } from 'n8n-workflow';

import type { ApiResponse, Method } from '../api/client';
import { Failure, settle } from '../api/failure';
import { importBatchIdOf, noteStartedBatch } from '../api/importBatches';
import { stringOf } from '../api/json';
import type { Call } from './call';
import { present } from './call';
import type { Endpoint, OperationRouting, Outcome } from './operation';
import { route } from './operation';
import { bodyWithFiles } from './uploads';

export interface WriteEndpoint extends Endpoint {
	/** Fills in what takes a request to find out. */
	complete?: (call: Call) => Promise<void>;
	/** What to output; by default the record in the reply. */
	finish?: (call: Call, response: ApiResponse) => Outcome | Promise<Outcome>;
}

const BODY_REFUSALS = [400, 404, 409, 413, 422];

export function isBodyRefused({ kind, status = 0 }: Failure): boolean {
	return kind === 'refused' && BODY_REFUSALS.includes(status);
}

function keyOf({ ledger, row, path, settings, operation }: Call, keyRow = row.index): string {
	const target = { method: operation.method, path };
	return ledger.keyFor(keyRow, target, stringOf(settings.idempotencyKey));
}

/** Sends a body under the idempotency key of an item: the call's own, or the first of its batch. */
export async function sendKeyed(
	call: Call,
	body: IDataObject,
	keyRow?: number,
): Promise<ApiResponse | Failure> {
	const { api, path } = call;
	const { method, scope } = call.operation;
	const idempotencyKey = keyOf(call, keyRow);
	const response = await settle(
		async () => await api.send({ method, path, scope, body, idempotencyKey }),
	);

	const batchId =
		method === 'POST' && !(response instanceof Failure) && importBatchIdOf(response.body);
	if (batchId) noteStartedBatch(api.account, batchId);
	return response;
}

export function noteSuccess(call: Call): void {
	call.ledger.note(call.row.index, { sent: true, verdict: 'written' });
	call.written = true;
}

/** Notes a failed try, and says whether this or any earlier try may have been carried out. */
export function noteFailure({ ledger, row, settings }: Call, failure: Failure): Failure {
	const { sent = false, verdict } = ledger.history(row.index);
	const outcomeUnknown = failure.outcomeUnknown || sent;
	const startsAfresh = !outcomeUnknown && isBodyRefused(failure);
	if (startsAfresh) ledger.noteRefusal(row.index);
	else ledger.note(row.index, { sent: outcomeUnknown });

	const keepsKey = !startsAfresh || settings.idempotencyKey !== undefined;
	const wasRefused = failure.kind === 'refused' && failure.status !== undefined;
	if (keepsKey && wasRefused && !verdict) ledger.note(row.index, { verdict: 'failed' });
	return failure.with({ outcomeUnknown });
}

export function isKeyReused(failure: Failure): boolean {
	return failure.code === 'idempotency_key_reused';
}

/** The API knows the key with another body. That means "written" unless this run knows better. */
export function earlierWrite(call: Call): Outcome {
	const { ledger, row } = call;
	const firstRow = ledger.firstRowWith(keyOf(call)) ?? row.index;
	if (firstRow !== row.index) {
		return new Failure(
			`Item ${firstRow + 1} has the same 'Idempotency Key', so this different item was not written`,
			'Give each row a value of its own, or remove the option.',
		);
	}
	if (ledger.history(row.index).verdict === 'failed') {
		return new Failure(
			'An earlier try of this item failed, and the API remembers it',
			"A retry cannot replace it. Send the corrected item in a new run, with a new 'Idempotency Key' if it has one.",
			{ outcomeUnknown: true },
		);
	}
	noteSuccess(call);
	return { json: { already_written: true } };
}

function write(method: Method, { complete, finish, ...endpoint }: WriteEndpoint): OperationRouting {
	return route({
		...endpoint,
		method,
		async run(call) {
			// A lookup that fails leaves no doubt about the write: it was never sent.
			const obstacle = await settle(async () => await complete?.(call));
			if (obstacle)
				return [obstacle.with({ outcomeUnknown: call.ledger.history(call.row.index).sent })];

			const response = await sendKeyed(call, await bodyWithFiles(call));
			if (response instanceof Failure) {
				return [isKeyReused(response) ? earlierWrite(call) : noteFailure(call, response)];
			}
			noteSuccess(call);
			return [(await finish?.(call, response)) ?? present(call, response.body)];
		},
	});
}

export function create(endpoint: WriteEndpoint): OperationRouting {
	return write('POST', endpoint);
}

export function update(endpoint: WriteEndpoint): OperationRouting {
	return write('PATCH', endpoint);
}

export function remove(endpoint: Endpoint): OperationRouting {
	return route({
		...endpoint,
		method: 'DELETE',
		async run(call) {
			const request = { method: 'DELETE', path: call.path, scope: endpoint.scope } as const;
			const response = await settle(async () => await call.api.send(request));
			if (response instanceof Failure) {
				const failure = noteFailure(call, response);
				// A delete has no key. If an earlier try may have done it, "not found" means that it did.
				if (failure.status !== 404 || !failure.outcomeUnknown) return [failure];
			}
			noteSuccess(call);
			return [{ json: { deleted: true } }];
		},
	});
}
