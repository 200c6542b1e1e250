import type { IDataObject } from 'n8n-workflow';

import type { ApiClient, ApiResponse } from '../../api/client';
import { Failure, settle, toFailure } from '../../api/failure';
import { LOCK_LOST } from '../../api/heldLocks';
import { errorText } from '../../api/plainErrors';
import { explain } from '../../api/problems';
import { checkHasScope } from '../../api/scopes';
import type { Endpoint, PathIds } from '../../model/endpoint';
import { MAX_REQUEST_ITEMS } from '../batches';
import type { Call } from '../call';
import type { ItemWrite } from '../once/itemWrite';
import { isBodyRefused, isKeyReused } from '../once/itemWrite';
import type { Stored } from '../once/parts';
import { partName, WriteParts } from '../once/parts';
import { send } from '../send';
import type { ImportRow, RowOutcome } from './row';
import { groupRows } from './row';

/** One record to add or change, and the rows that report on it. Equal ones of one item are one. */
export interface PlannedRecord {
	ids?: PathIds;
	body: IDataObject;
	locks: string[];
	rows: Array<Pick<ImportRow, 'values' | 'isOpen' | 'outcome' | 'end'>>;
}

/** What one input item has still to write to one endpoint. */
export interface PlannedWrite<Reply = unknown, Each extends PlannedRecord = PlannedRecord> {
	endpoint: Endpoint<Reply>;
	outcome: Stored;
	/** The endpoint takes many records in a request. Otherwise each has its own. */
	isBatch?: boolean;
	records: Each[];
	/**
	 * Runs under a request's locks, and ends the rows that need no write after all. Where that leaves
	 * part of a record, it gives the record the rows and body that remain.
	 */
	lastCheck?(records: Each[]): Promise<void>;
	/** Reads a request's reply, and ends any row that did not go as planned. */
	finish?(response: ApiResponse<Reply>, records: Each[]): void;
}

export const UNCONFIRMED =
	'It is not certain whether this row was stored. Upload it again: it is added only if it is missing.';
const NOT_SENT = 'The import stopped before it reached this row. Upload it again.';
const EARLIER_TRY_FAILED = {
	message: 'An earlier try of this row failed, and the API remembers it',
	description: '',
	problems: [],
	outcomeUnknown: true,
};

function isDue({ rows }: PlannedRecord): boolean {
	return rows.some(({ isOpen }) => isOpen);
}

function endRows(records: PlannedRecord[], outcome: RowOutcome, ...problems: string[]): void {
	for (const { rows } of records)
		for (const row of rows) if (row.isOpen) row.end(outcome, ...problems);
}

/** A sheet has no editor labels, so the API's names for its fields become plain words. */
function inPlainWords({ context }: Call<object>, failure: Failure): string {
	if (!isBodyRefused(failure) || !failure.problems?.length)
		return errorText(context.getNode(), failure);
	const words = explain(failure.problems, (param) =>
		param.replace(/^.*\./, '').replaceAll('_', ' '),
	);
	return `The practice software did not take this row: ${words}.`;
}

/** Extra Fields are left out, since they may hold the time of each try. */
function nameOf({ endpoint }: PlannedWrite, { ids, body }: PlannedRecord): string {
	return partName(endpoint.method, endpoint.path, ids, body);
}

/** A retry repeats the batches of earlier tries, since each key stands for exactly those records. */
function requestsOf(plan: PlannedWrite, parts?: WriteParts): PlannedRecord[][] {
	if (!plan.isBatch) return plan.records.map((record) => [record]);
	let unsent = 0;
	return groupRows(
		plan.records,
		(record) =>
			parts?.batchOf(nameOf(plan, record)) ?? `new ${Math.floor(unsent++ / MAX_REQUEST_ITEMS)}`,
	);
}

/** Ends the rows, unless the last check has ended only some. Gives the failure that ended them. */
async function sendRequest(
	{ api, settings }: Call<object>,
	plan: PlannedWrite,
	records: PlannedRecord[],
	write: ItemWrite,
): Promise<Failure | undefined> {
	const { endpoint, isBatch } = plan;
	const items = records.map(({ body }) => ({ ...body, ...(settings.extraFields as IDataObject) }));
	const response = await send<unknown, 'changed'>(api, {
		endpoint,
		ids: records[0]?.ids,
		write,
		body: isBatch ? { items } : items[0],
		isBatch,
		locks: records.flatMap(({ locks }) => locks),
		async lastCheck() {
			const rows = records.flatMap((record) => record.rows);
			await plan.lastCheck?.(records);
			return rows.every(({ isOpen }) => isOpen) ? undefined : 'changed';
		},
	}).catch((error: unknown) => {
		// A look-up that fails leaves no doubt about this try: it was never sent.
		throw toFailure(error).with({ outcomeUnknown: write.mayBeStored });
	});
	if (response === 'changed') return undefined;
	if (response instanceof Failure) {
		if (!isKeyReused(response)) return response;
		if (write.meetReusedKey()) return response.with(EARLIER_TRY_FAILED);
		// An earlier try has stored them, and the API does not list them yet.
		endRows(records, plan.outcome);
		return undefined;
	}
	write.confirm();
	plan.finish?.(response, records);
	endRows(records, plan.outcome);
	return undefined;
}

/** A retry finds what earlier tries stored, and a workflow that greets new patients must not miss them. */
function replayOutcomes<Values>(rows: Array<ImportRow<Values>>, parts: WriteParts): void {
	for (const row of rows) {
		const earlier = row.outcome === 'found' && parts.outcomeOf(partName(row.values));
		if (earlier) Object.assign(row, { outcome: earlier, wasReplayed: true });
	}
}

/** Ends every row as it would end if the API took each write. */
export async function rehearse(api: ApiClient, plans: PlannedWrite[]): Promise<void> {
	for (const { endpoint, records, outcome } of plans) {
		if (records.length > 0) await checkHasScope(api, endpoint);
		endRows(records, outcome);
	}
}

/**
 * Ends every row. A refusal of one request stops nothing. Any other failure would meet the next
 * too, so it stops the rest, and is given back.
 */
export async function sendAll<Values>(
	call: Call<object>,
	plans: PlannedWrite[],
	rows: Array<ImportRow<Values>>,
): Promise<Failure | undefined> {
	const parts = await WriteParts.of(call);
	const requests = plans.flatMap((plan) =>
		requestsOf(plan, parts).map((records) => ({ plan, records })),
	);
	call.api.retryPolicy.job?.expectWrites(requests.length);
	let stop: Failure | undefined;
	for (const { plan, records } of requests) {
		for (let due = records; due.length > 0 && !stop; due = due.filter(isDue)) {
			const request = { records: due.map((each) => nameOf(plan, each)), isBatch: plan.isBatch };
			const failure = await settle(
				async () =>
					await parts.send(request, async (write) => await sendRequest(call, plan, due, write)),
			);
			// Nothing was sent, and the last check will be made again.
			if (failure?.code === LOCK_LOST && !failure.outcomeUnknown) continue;
			for (const { outcome, values } of due.flatMap((record) => record.rows)) {
				const mayBeStored = outcome ? outcome === plan.outcome : failure?.outcomeUnknown;
				if (mayBeStored) parts.noteOutcome(partName(values), plan.outcome);
			}
			if (failure) {
				const doubt = failure.outcomeUnknown ? [UNCONFIRMED] : [];
				endRows(due, 'rejected', inPlainWords(call, failure), ...doubt);
				if (!isBodyRefused(failure)) stop = failure;
			} else {
				const refused = due.filter(({ rows }) =>
					rows.some(({ outcome }) => outcome === 'rejected'),
				);
				for (const record of refused) parts.leaveOut(nameOf(plan, record));
			}
		}
		endRows(records, 'rejected', NOT_SENT);
	}
	replayOutcomes(rows, parts);
	return stop;
}

/** How long the writes take at the credential's pace. */
export function minutesFor({ account: { pace } }: ApiClient, plans: PlannedWrite[]): number {
	const perMinute = ({ endpoint }: PlannedWrite): number =>
		endpoint.createsPatient ? pace.patientCreatesPerMinute : pace.writesPerMinute;
	return plans.reduce((sum, plan) => sum + requestsOf(plan).length / perMinute(plan), 0);
}
