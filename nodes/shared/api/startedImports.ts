import type { Account } from './account';

export interface StartedImport {
	/** That of its import batch. */
	id: string;
	/** By this process's clock. */
	startedAt: number;
}

const MAX_REMEMBERED_IMPORTS = 2000;

// Import batches cannot be listed, and n8n gives an action no channel to a trigger but the process.
const started = new Map<string, StartedImport[]>();

export function startedImports({ clientKey }: Account): readonly StartedImport[] {
	return started.get(clientKey) ?? [];
}

export function noteStartedImport(account: Account, id: string): void {
	const known = startedImports(account);
	if (known.some((each) => each.id === id)) return;
	const latest = [...known, { id, startedAt: Date.now() }].slice(-MAX_REMEMBERED_IMPORTS);
	started.set(account.clientKey, latest);
}
