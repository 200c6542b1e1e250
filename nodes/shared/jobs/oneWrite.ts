import type { IDataObject } from 'n8n-workflow';

import type { ApiResponse } from '../api/client';
import { Failure, toFailure } from '../api/failure';
import type { Endpoint, PathIds } from '../model/endpoint';
import type { ApiRecord } from '../model/records/common';
import { asSent } from '../model/shape';
import type { Call, Outcome, Output, Progress } from './call';
import { payloadOf, present } from './call';
import { unsent } from './dryRun';
import { alreadyWritten, keptResponse, marked, outcomeOfFailure } from './report';
import { send } from './send';
import { summaryOfAbsent, summaryOfExisting } from './summary';
import { bodyWithFiles } from './uploads';

/** How an input item becomes one write. `Sendable` describes the steps that have no comment here. */
export interface OneWrite<C, R> {
	/** What to output in place of writing, where the practice already has the record. It may refuse. */
	existing?: (call: C) => Promise<Output | undefined>;
	locks?: (call: C) => string[] | Promise<string[]>;
	moreLocks?: (call: C) => Promise<string[]>;
	/** As `existing`, but under the locks. A dry run asks it where there is no `existing`. */
	lastCheck?: (call: C) => Promise<Output | undefined>;
	/** What to add to the body: what follows from its fields, or takes a request to find out. */
	complete?: (call: C) => IDataObject | Promise<IDataObject>;
	findEarlier?: (call: C) => Promise<R | undefined>;
	shouldChooseAgain?: (call: C, refusal: Failure) => Promise<boolean>;
	/** What to output; by default the record in the reply. */
	finish?: (call: C, response: ApiResponse<R>) => Progress | Promise<Progress>;
}

type Steps<C, R> = OneWrite<C, R> & { endpoint: Endpoint<R> };

async function bodyOf<C extends Call<object>, R>(
	call: C,
	steps: Steps<C, R>,
): Promise<IDataObject> {
	return { ...payloadOf(call), ...(await steps.complete?.(call)) };
}

async function rehearse<C extends Call<object>, R>(call: C, steps: Steps<C, R>): Promise<Output> {
	const found = await (steps.existing ?? steps.lastCheck)?.(call);
	if (!found) return await unsent(call, await bodyOf(call, steps));
	const summary = await summaryOfExisting(call, found.json);
	return { json: { dry_run: true, summary, ...found.json } };
}

async function answer<C extends Call<object>, R>(
	call: C,
	steps: Steps<C, R>,
): Promise<ApiResponse<R> | Output | Failure | undefined> {
	const { api, ids, item, write } = call;
	if (write.isAnswered) return keptResponse(call, steps.endpoint);
	// What an unconfirmed try has stored is this write's own, and its key finds that.
	const { existing, lastCheck } = write.mayBeStored ? ({} as OneWrite<C, R>) : steps;
	return (
		(await existing?.(call)) ??
		(await send<R, Output>(api, {
			endpoint: steps.endpoint,
			ids,
			write,
			body: async () => await bodyWithFiles(await bodyOf(call, steps), item),
			locks: await steps.locks?.(call),
			moreLocks: steps.moreLocks?.bind(steps, call),
			lastCheck: async () => await lastCheck?.(call),
			findEarlier: async () => await steps.findEarlier?.(call),
			shouldChooseAgain: async (refusal) =>
				(await steps.shouldChooseAgain?.(call, refusal)) ?? false,
		}))
	);
}

/** A POST or a PATCH for one input item. */
export async function writeOne<C extends Call<object>, R extends ApiRecord>(
	call: C,
	steps: Steps<C, R>,
): Promise<Progress> {
	if (call.settings.dryRun) return await rehearse(call, steps);
	const response = await answer(call, steps).catch((error: unknown) => {
		// A look-up that fails leaves no doubt about this try: it was never sent.
		throw toFailure(error).with({ outcomeUnknown: call.write.mayBeStored });
	});
	if (!response) return alreadyWritten();
	if (response instanceof Failure) return outcomeOfFailure(call, response);
	if ('json' in response) return response;
	call.write.confirm({ status: response.status, body: asSent(response.body) });
	const progress = (await steps.finish?.(call, response)) ?? present(call, response.body);
	return marked(call, response, progress);
}

/** @param find The records to delete, where the fields do not name them. There may be none. */
export async function deleteRecords<C extends Call<object>>(
	call: C,
	find?: (call: C) => Promise<PathIds[]>,
): Promise<Outcome[]> {
	const { api, write, operation } = call;
	if (write.isAnswered) return [{ json: { deleted: true } }];
	const targets = (await find?.(call)) ?? [call.ids];
	if (call.settings.dryRun) {
		const previews: Output[] = [];
		for (const ids of targets) previews.push(await unsent({ ...call, ids }));
		if (previews.length > 0) return previews;
		return [{ json: { dry_run: true, summary: await summaryOfAbsent(call), deleted: false } }];
	}
	for (const ids of targets) {
		const response = await send(api, { endpoint: operation.endpoint, ids, write });
		if (!(response instanceof Failure)) continue;
		// A delete has no key. "Not found" may mean that an earlier try did it, or a rival just now.
		const isGone = response.status === 404 && (response.outcomeUnknown || find);
		if (!isGone) return [response];
	}
	if (targets.length === 0) return [{ json: { deleted: false } }];
	write.confirm();
	return [{ json: { deleted: true } }];
}
