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

export function isBodyRefused({ status }: Failure): boolean {
	return status === 400 || status === 404 || status === 422;
}

export function isKeyReused(failure: Failure): boolean {
	return failure.code === 'idempotency_key_reused';
}

/** An earlier try made this write, with a body that has changed since. */
export function earlierWrite(call: Call): Outcome {
	if (call.ledger.history(call.row.index).unconfirmed) {
		return new Failure(
			'An earlier try of this item failed after the API had taken it',
			'A retry cannot replace it. Send the corrected item in a new run.',
			{ outcomeUnknown: true },
		);
	}
	noteSuccess(call);
	return { json: { already_written: true } };
}

/** Sends a body under the idempotency key of an item: the call's own, or the first of its batch. */
export async function sendKeyed(
	call: Call,
	body: IDataObject,
	keyRow: number = call.row.index,
): Promise<ApiResponse | Failure> {
	const { api, ledger, path, settings, operation } = call;
	const { method, scope } = operation;
	const idempotencyKey = ledger.keyFor(keyRow, { method, path }, stringOf(settings.idempotencyKey));
	const response = await settle(
		async () => await api.send({ method, path, scope, body, idempotencyKey }),
	);

	const batchId =
		method === 'POST' && !(response instanceof Failure) && importBatchIdOf(response.body);
	if (batchId) noteStartedBatch(api.account, batchId);
	return response;
}

/** Notes a failed try, and says whether this or any earlier try may have been carried out. */
function noteFailure({ ledger, row }: Call, failure: Failure): Failure {
	const outcomeUnknown = failure.outcomeUnknown || ledger.history(row.index).sent === true;
	if (outcomeUnknown) ledger.note(row.index, { sent: true });
	else if (isBodyRefused(failure)) ledger.noteRefusal(row.index);
	return failure.with({ outcomeUnknown });
}

function noteSuccess(call: Call): void {
	call.ledger.note(call.row.index, { sent: true });
	call.written = true;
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
