import { randomUUID } from 'node:crypto';

import type { ApiClient, ApiResponse } from '../api/client';
import { clinicName } from '../api/clinic';
import { Failure } from '../api/failure';
import { perRun } from '../api/perRun';
import { orElse } from '../coordination/coordination';
import { recordOf, stringOf } from '../model/json';
import { isKeyReused } from './once/itemWrite';

// A job looks its rows up before it takes their locks. Each write leaves a note under the names of
// its locks, so that a last check need ask the API again only where another run has been.

/** What another node run, in any process, may have written under a lock. */
export interface RivalWrite {
	lock: string;
	/** Absent where it is not known what was stored. */
	recordId?: string;
}

const KEPT_MS = 60 * 60_000;
const UNCONFIRMED = 'unconfirmed';
const NOT_STORED = 'not stored';

const runIdOf = perRun((): string => randomUUID());

async function topicOf(api: ApiClient, lock: string): Promise<string> {
	return `${await clinicName(api)} written ${lock}`;
}

function textOf(api: ApiClient, answer: ApiResponse | Failure): string {
	if (answer instanceof Failure)
		return answer.outcomeUnknown || isKeyReused(answer) ? UNCONFIRMED : NOT_STORED;
	return `${runIdOf(api)} ${stringOf(recordOf(answer.body).id) ?? ''}`;
}

/** The note is there before the request goes, since its process may not live to see the answer. */
export async function withNoteToRivals<Answer extends ApiResponse | Failure>(
	api: ApiClient,
	locks: string[],
	sending: () => Promise<Answer>,
): Promise<Answer> {
	const key = randomUUID();
	const note = async (text: string): Promise<unknown> =>
		await Promise.all(
			locks.map(async (lock) => {
				await api.coordination.notes.put(await topicOf(api, lock), { key, text }, KEPT_MS);
			}),
		);
	await note(UNCONFIRMED);
	let text = NOT_STORED;
	try {
		const answer = await sending();
		text = textOf(api, answer);
		return answer;
	} finally {
		await note(text);
	}
}

/** Ask it under the locks. `readAt` is when the caller began to read what it relies on. */
export async function rivalWrites(
	api: ApiClient,
	locks: string[],
	readAt: number,
): Promise<RivalWrite[]> {
	const under = async (lock: string): Promise<RivalWrite[]> => {
		const notes = await orElse(api.coordination.notes.read(await topicOf(api, lock)), undefined);
		const rivals = (notes ?? [])
			.filter(({ text }) => text !== NOT_STORED && !text.startsWith(runIdOf(api)))
			.map(({ text }) => ({ lock, recordId: text.split(' ')[1] || undefined }));
		const completeSince = Math.max(Date.now() - KEPT_MS, api.coordination.notes.completeSince());
		const mayMissSome = !notes || readAt <= completeSince;
		return mayMissSome ? [...rivals, { lock }] : rivals;
	};
	return (await Promise.all(locks.map(under))).flat();
}
