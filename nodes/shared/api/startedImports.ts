import { orElse } from '../coordination/coordination';
import type { ApiAccess } from './access';
import { DAY_MS } from './windows';

// Import batches cannot be listed, so a trigger learns of one from the action that started it.

export interface StartedImport {
	/** That of its import batch. */
	id: string;
	/** By n8n's clock. */
	startedAt: number;
}

/** Long enough for a trigger that polls once a week. */
const KEEP_MS = 8 * DAY_MS;

function topicOf({ account }: ApiAccess): string {
	return `started imports ${account.clientKey}`;
}

/** Those that cannot be read now are there for the next poll. */
export async function startedImports(api: ApiAccess): Promise<StartedImport[]> {
	const notes = await orElse(api.coordination.notes.read(topicOf(api)), []);
	return notes.map(({ key, at }) => ({ id: key, startedAt: at }));
}

export function noteStartedImport(api: ApiAccess, id: string): void {
	void api.coordination.notes.put(topicOf(api), { key: id, text: '' }, KEEP_MS);
}
