import { keepRecent } from '../../values/recent';
import type { Call } from '../call';
import { hasRunNodes, readOrigin } from './origin';

// A guard refuses a write before the API can say that it knows the key. So a write that repeats one
// of an earlier run has to recognize its own record among those that are in its way.

const MAX_RECORDS = 10_000;
const ANOTHER_KEY = '';

/** By the record's id, the least recent first. */
const keysOfRecords = new Map<string, string>();

export function rememberKey(recordId: string, key: string): void {
	keepRecent(keysOfRecords, MAX_RECORDS, recordId.toLowerCase(), key);
}

async function mayRepeatEarlierRun({ context, settings }: Call<object>): Promise<boolean> {
	if (settings.idempotencyKey || context.getMode() === 'retry') return true;
	if (context.getMode() !== 'integrated' || !('getExecutionDataById' in context)) return false;
	return hasRunNodes((await readOrigin(context)).callers[0]);
}

/** `isAlike` says that the record is what this write would make, and counts where its key is forgotten. */
export async function isOwnRecord(
	call: Call<object>,
	recordId: string,
	isAlike: boolean,
): Promise<boolean> {
	const key = keysOfRecords.get(recordId.toLowerCase());
	if (key !== undefined) return key === call.write.key;
	const isOwn = isAlike && (await mayRepeatEarlierRun(call));
	// A retry of a write that was rightly refused must be refused again.
	rememberKey(recordId, isOwn ? call.write.key : ANOTHER_KEY);
	return isOwn;
}
