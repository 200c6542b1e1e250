import { orElse } from '../../coordination/coordination';
import { digest } from '../../values/digest';
import type { Call } from '../call';
import { seesAllItems } from './n8nInternals';
import { readOrigin } from './origin';

// A guard refuses a write before the API can say that it knows the key. So a write that repeats one
// of an earlier run has to recognize its own record among those that are in its way.

const TOPIC = 'keys of records';
const KEEP_MS = 30 * 24 * 60 * 60_000;
const ANOTHER_KEY = 'another';

function nameOf(recordId: string): string {
	return digest(recordId.toLowerCase());
}

export async function rememberKey(
	{ api, write }: Call<object>,
	recordId: string,
	key: string = write.key,
): Promise<void> {
	await api.coordination.notes.put(TOPIC, { key: nameOf(recordId), text: key }, KEEP_MS);
}

async function mayRepeatEarlierRun({ context, settings }: Call<object>): Promise<boolean> {
	if (settings.idempotencyKey || context.getMode() === 'retry') return true;
	if (context.getMode() !== 'integrated' || !seesAllItems(context)) return false;
	return (await readOrigin(context)).callers[0]?.hasRunNodes ?? false;
}

/** `isAlike` says that the record is what this write would make, and counts where its key is forgotten. */
export async function isOwnRecord(
	call: Call<object>,
	recordId: string,
	isAlike: boolean,
): Promise<boolean> {
	// A user's key may have come with another row.
	if (call.settings.idempotencyKey && !isAlike) return false;
	const notes = await orElse(call.api.coordination.notes.read(TOPIC), undefined);
	// Where the other processes cannot be asked, the guard's refusal stands.
	if (!notes) return false;
	const name = nameOf(recordId);
	const noted = notes.find(({ key }) => key === name);
	if (noted) return noted.text === call.write.key;
	const isOwn = isAlike && (await mayRepeatEarlierRun(call));
	// A retry of a write that was rightly refused must be refused again.
	await rememberKey(call, recordId, isOwn ? call.write.key : ANOTHER_KEY);
	return isOwn;
}
