import type { IDataObject } from 'n8n-workflow';

import { Failure, settle } from '../api/failure';
import type { Call, CalledOperation, Outcome, Output } from './call';
import { isBodyRefused } from './once/itemWrite';
import { WriteParts } from './once/parts';
import { alreadyWritten, outcomeOfFailure } from './report';

// An item whose job is several ordinary writes, such as a course of visits. Each is a call of its
// own for `writeOne`, so it has the guards, locks, key and dry run of the operation that it stands for.

interface Part<Values> {
	/** The same at each try. */
	name: string;
	operation: CalledOperation;
	ids?: Call['ids'];
	values: Values;
}

export function callForPart<Values, Settings>(
	call: Call<object, Settings>,
	parts: WriteParts,
	{ name, operation, ids = {}, values }: Part<Values>,
): Call<Values, Settings> {
	return { ...call, operation, ids, values, part: name, write: parts.lastingWrite(name) };
}

/** A guard or the API has turned down this one write. Any other failure would meet the next too. */
export function isTurnedDown(failure: Failure): boolean {
	const { kind, status, code } = failure;
	const isGuards = kind === 'refused' && status === undefined && code === undefined;
	return isGuards || isBodyRefused(failure);
}

function keptOutputs({ write: { reply } }: Call<object>): Outcome[] {
	const kept = reply?.body.items as IDataObject[] | undefined;
	return kept?.map((json) => ({ json: { ...json, was_replayed: true } })) ?? [alreadyWritten()];
}

/** The item counts as written, under its 'Idempotency Key' too, once `work` ends with no failure. */
export async function writeSeveral(
	call: Call<object>,
	work: (parts: WriteParts) => Promise<Outcome[]>,
): Promise<Outcome[]> {
	const { write, settings } = call;
	if (write.isAnswered) return keptOutputs(call);
	const parts = new WriteParts(write);
	if (settings.dryRun) return await work(parts);

	let outcomes: Outcome[] | undefined;
	const response = await write.send(async () => {
		outcomes = [await settle(async () => await work(parts))].flat();
		const failure = outcomes.find((each) => each instanceof Failure);
		if (failure) throw failure.with({ outcomeUnknown: parts.mayBeStored });
		return { status: 200, body: { items: (outcomes as Output[]).map(({ json }) => json) } };
	});
	if (response instanceof Failure) {
		const outcome = outcomeOfFailure(call, response);
		return outcomes ?? [outcome];
	}
	write.confirm(response);
	// The parts' own answers would otherwise stay in the saved execution.
	write.noteChoice({});
	return outcomes ?? [];
}
