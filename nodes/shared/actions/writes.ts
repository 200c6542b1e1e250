import type { IDataObject, INodePropertyRouting } from 'n8n-workflow';

import type { ApiRequest, ApiResponse } from '../api/client';
import { Failure, settle, toFailure } from '../api/failure';
import type { Field } from '../fields/field';
import type { Call, CallOf, Outcome, Output, Progress } from '../jobs/call';
import { isPendingUpload, payloadOf, present } from '../jobs/call';
import { unsent } from '../jobs/dryRun';
import { noteImport } from '../jobs/importBatches/outcomes';
import { earlierTryFailed, isKeyReused } from '../jobs/once/itemWrite';
import { summaryOfAbsent, summaryOfExisting } from '../jobs/summary';
import { bodyWithFiles } from '../jobs/uploads';
import type { Endpoint, PathIds } from '../model/endpoint';
import type { ApiRecord } from '../model/records/common';
import { asSent } from '../model/shape';
import type { Declaration } from './operation';
import { operation } from './operation';

/** How a write competes with others for something that only one can have, such as a free slot. */
export interface Contest<R> {
	/** Runs the write while no rival can. Its body is completed only when it is about to go. */
	hold: <T>(work: () => Promise<T>) => Promise<T>;
	/** The record that an earlier try or run of this very write made, if it can be found. */
	findEarlier?: () => Promise<R | undefined>;
	/** Whether a refusal means that another writer came first, so that it should choose again. */
	isLost?: (refusal: Failure) => Promise<boolean>;
}

interface WriteDeclaration<F extends Field[], R> extends Declaration<F, R> {
	endpoint: Endpoint<R>;
	/** What to add to the body: what follows from its fields, or takes a request to find out. */
	complete?: (call: CallOf<NoInfer<F>>) => IDataObject | Promise<IDataObject>;
	contest?: (call: CallOf<NoInfer<F>>) => Contest<NoInfer<R>>;
	/** What to output in place of writing, where the practice already has the record. It may refuse. */
	existing?: (call: CallOf<NoInfer<F>>) => Promise<Output | undefined>;
	/** What to output; by default the record in the reply. */
	finish?: (
		call: CallOf<NoInfer<F>>,
		response: ApiResponse<NoInfer<R>>,
	) => Progress | Promise<Progress>;
}

/** Each further request follows a lost contest, or a refusal that the API only remembered. */
const MAX_REQUESTS_PER_TRY = 8;

/** Sends a body under the call's idempotency key. */
export async function sendKeyed<R>(
	{ api, ids, write }: Call<object>,
	endpoint: Endpoint<R>,
	body: ApiRequest['body'],
): Promise<ApiResponse<R> | Failure> {
	const request = { endpoint, ids, body, idempotencyKey: write.key };
	const response = await settle(async () => await api.send(request));
	if (endpoint.method === 'POST' && !(response instanceof Failure)) noteImport(api, response.body);
	return response;
}

/** The answer that an earlier try had, as if the API had given it again. */
export function keptResponse<R>(
	{ write }: Call<object>,
	endpoint: Endpoint<R>,
): ApiResponse<R> | Failure | undefined {
	if (write.state === 'rejected' && write.hasChanged) return earlierTryFailed();
	const body = write.reply && endpoint.reply(write.reply.body);
	return write.reply && body ? { status: write.reply.status, body, isReplay: true } : undefined;
}

/** Marks the output of a write that this try did not make. */
export function marked(
	{ write }: Call<object>,
	{ isReplay }: ApiResponse,
	progress: Progress,
): Progress {
	if (!isReplay || progress instanceof Failure) return progress;
	const marks = { was_replayed: true, ...(write.hasChanged && { already_written: true }) };
	if (isPendingUpload(progress)) return { ...progress, marks: { ...progress.marks, ...marks } };
	return { ...progress, json: { ...progress.json, ...marks } };
}

export function alreadyWritten(): Outcome {
	return { json: { already_written: true } };
}

/** What a failed request means for one of the items in it. */
export function outcomeOfFailure({ write }: Call<object>, failure: Failure): Outcome {
	return isKeyReused(failure) ? (write.meetReusedKey() ?? alreadyWritten()) : write.fail(failure);
}

async function send<R>(
	call: Call<object>,
	endpoint: Endpoint<R>,
	makeBody: () => Promise<IDataObject>,
	contest?: Contest<R>,
): Promise<ApiResponse<R> | Failure> {
	const { write } = call;
	const findEarlier = async (): Promise<ApiResponse<R> | undefined> => {
		const body = await contest?.findEarlier?.();
		return body && { status: 201, body, isReplay: true };
	};
	const earlier = write.mayBeStored && (await findEarlier());
	if (earlier) return earlier;

	let hasBody = true;
	const makeAtTurn = async (): Promise<IDataObject> => {
		hasBody = false;
		const body = await makeBody();
		hasBody = true;
		return body;
	};
	for (let requests = 1; ; requests++) {
		const response = await sendKeyed(call, endpoint, contest ? makeAtTurn : await makeBody());
		if (response instanceof Failure && !hasBody) {
			// What is in its way may be its own record, from a run whose state is lost.
			const own = response.status === undefined && (await findEarlier());
			if (own) return own;
			// A look-up's refusal says nothing of what the API holds under the write's key.
			throw response;
		}
		if (!(response instanceof Failure) || requests === MAX_REQUESTS_PER_TRY) return response;
		if (write.renewKey(response)) continue;
		if (isKeyReused(response) || write.fail(response).outcomeUnknown) return response;
		if (!(await contest?.isLost?.(response))) return response;
	}
}

/** A POST or a PATCH for each item. */
export function write<const F extends Field[], R extends ApiRecord>({
	complete,
	contest: contestOf,
	existing,
	finish,
	...declared
}: WriteDeclaration<F, R>): INodePropertyRouting {
	const { endpoint } = declared;
	const bodyOf = async (call: CallOf<F>): Promise<IDataObject> => ({
		...payloadOf(call),
		...(await complete?.(call)),
	});

	async function rehearse(call: CallOf<F>): Promise<Output> {
		const found = await existing?.(call);
		if (!found) return await unsent(call, await bodyOf(call));
		const summary = await summaryOfExisting(call, found.json);
		return { json: { dry_run: true, summary, ...found.json } };
	}

	async function answer(call: CallOf<F>): Promise<ApiResponse<R> | Output | Failure> {
		const makeBody = async (): Promise<IDataObject> =>
			await bodyWithFiles(await bodyOf(call), call.item);
		const contest = contestOf?.(call);
		const sending = async (): ReturnType<typeof answer> => {
			// What an unconfirmed try has stored is this write's own, and its key finds that.
			const found = !call.write.mayBeStored && (await existing?.(call));
			return found || (await send(call, endpoint, makeBody, contest));
		};
		return await (contest ? contest.hold(sending) : sending());
	}

	async function outcomeOf(call: CallOf<F>): Promise<Progress> {
		if (call.settings.dryRun) return await rehearse(call);
		const response = call.write.isAnswered
			? keptResponse(call, endpoint)
			: await answer(call).catch((error: unknown) => {
					// A look-up that fails leaves no doubt about this try: it was never sent.
					throw toFailure(error).with({ outcomeUnknown: call.write.mayBeStored });
				});
		if (!response) return alreadyWritten();
		if (response instanceof Failure) return outcomeOfFailure(call, response);
		if ('json' in response) return response;
		call.write.confirm({ status: response.status, body: asSent(response.body) });
		return marked(call, response, (await finish?.(call, response)) ?? present(call, response.body));
	}
	return operation<F, R>({ ...declared, run: async (call) => [await outcomeOf(call)] });
}

export function remove<const F extends Field[]>({
	find,
	...declared
}: Declaration<F, never> & {
	endpoint: Endpoint;
	/** The records to delete, where the fields do not name them. There may be none. */
	find?: (call: CallOf<NoInfer<F>>) => Promise<PathIds[]>;
}): INodePropertyRouting {
	const { endpoint } = declared;
	return operation<F, never>({
		...declared,
		async run(call) {
			const { api, write } = call;
			if (write.isAnswered) return [{ json: { deleted: true } }];
			const targets = (await find?.(call)) ?? [call.ids];
			if (call.settings.dryRun) {
				const previews: Output[] = [];
				for (const ids of targets) previews.push(await unsent({ ...call, ids }));
				if (previews.length > 0) return previews;
				return [{ json: { dry_run: true, summary: await summaryOfAbsent(call), deleted: false } }];
			}
			for (const ids of targets) {
				const response = await settle(async () => await api.send({ endpoint, ids }));
				if (!(response instanceof Failure)) continue;
				const failure = write.fail(response);
				// A delete has no key. If an earlier try may have done it, "not found" means that it did.
				if (failure.status !== 404 || !failure.outcomeUnknown) return [failure];
			}
			if (targets.length === 0) return [{ json: { deleted: false } }];
			write.confirm();
			return [{ json: { deleted: true } }];
		},
	});
}
