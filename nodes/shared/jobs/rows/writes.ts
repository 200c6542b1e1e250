import { randomUUID } from 'node:crypto';
import type { IDataObject } from 'n8n-workflow';

import type { ApiClient, ApiRequest, ApiResponse } from '../../api/client';
import { Failure, settle } from '../../api/failure';
import { explain } from '../../api/problems';
import { isBodyRefused } from '../once/itemWrite';
import type { ImportRow, RowOutcome } from './row';

/** One request that an import has still to send, for rows that the practice lacks. */
export interface PlannedWrite<Reply = unknown> {
	request: ApiRequest<Reply> & { body?: IDataObject };
	rows: Array<Pick<ImportRow, 'isOpen' | 'end'>>;
	outcome: 'created' | 'updated';
	/** It holds several records. */
	isBatch?: boolean;
	/** Sends it while no rival can, or else gives the conflict that has arisen since it was planned. */
	guard?<Sent>(send: () => Promise<Sent>): Promise<Sent | string>;
	/** Reads the reply, and ends any row that did not go as planned. */
	finish?(response: ApiResponse<Reply>): void;
}

export const UNCONFIRMED =
	'It is not certain whether this row was stored. Upload it again: it is added only if it is missing.';
const NOT_SENT = 'The import stopped before it reached this row. Upload it again.';

function endRows({ rows }: PlannedWrite, outcome: RowOutcome, ...problems: string[]): void {
	for (const row of rows) if (row.isOpen) row.end(outcome, ...problems);
}

/** A sheet has no editor labels, so the API's names for its fields become plain words. */
function inPlainWords(failure: Failure): string {
	if (!isBodyRefused(failure) || !failure.problems?.length) return failure.fullText;
	const words = explain(failure.problems, (param) =>
		param.replace(/^.*\./, '').replaceAll('_', ' '),
	);
	return `The practice software did not take this row: ${words}.`;
}

/** Extra Fields go into each record last, as they do in any write. */
export function withExtraFields(write: PlannedWrite, extraFields?: object): PlannedWrite {
	const { body = {} } = write.request;
	const extended = (record: IDataObject): IDataObject => ({ ...record, ...extraFields });
	const whole = write.isBatch
		? { items: (body.items as IDataObject[]).map(extended) }
		: extended(body);
	return { ...write, request: { ...write.request, body: whole } };
}

/** Ends every row as it would end if the API took each write. */
export function rehearse(writes: PlannedWrite[]): void {
	for (const write of writes) endRows(write, write.outcome);
}

/**
 * Ends every row. A refusal of one row stops nothing. Any other failure would meet the next row
 * too, so it stops the rest, and is given back.
 */
export async function sendAll(
	api: ApiClient,
	writes: PlannedWrite[],
): Promise<Failure | undefined> {
	api.retryPolicy.job?.expectWrites(writes.length);
	let stop: Failure | undefined;
	for (const write of writes) {
		if (stop) {
			endRows(write, 'rejected', NOT_SENT);
			continue;
		}
		// A later run looks its rows up again, so only the tries of this request share a key.
		const request = { ...write.request, idempotencyKey: randomUUID() };
		const send = async (): Promise<ApiResponse> => await api.send(request);
		const response = await settle(async () => await (write.guard?.(send) ?? send()));
		if (typeof response === 'string') endRows(write, 'conflict', response);
		else if (response instanceof Failure) {
			// Whether a refused batch leaves anything behind is not specified.
			const isInDoubt = response.outcomeUnknown || (write.isBatch && isBodyRefused(response));
			endRows(write, 'rejected', inPlainWords(response), ...(isInDoubt ? [UNCONFIRMED] : []));
			if (!isBodyRefused(response)) stop = response;
		} else {
			write.finish?.(response);
			endRows(write, write.outcome);
		}
	}
	return stop;
}

/** How long the writes take at the credential's pace. */
export function minutesFor({ account: { pace } }: ApiClient, writes: PlannedWrite[]): number {
	const creates = writes.filter(({ request }) => request.endpoint.createsPatient).length;
	return creates / pace.patientCreatesPerMinute + (writes.length - creates) / pace.writesPerMinute;
}
