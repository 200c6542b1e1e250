import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import type { ICredentialDataDecryptedObject, IDataObject, INodeParameters } from 'n8n-workflow';

export interface StoredNode {
	node: string;
	version: number;
	parameters: INodeParameters;
}

export interface StoredExecution {
	step: StoredNode;
	/** What the node kept in the execution. */
	context: IDataObject;
	/** The writes that the clinic had carried out. */
	writes: Array<{ path: string; key: string; body: object }>;
}

export interface StoredTrigger {
	step: StoredNode;
	staticData: IDataObject;
	/** What the release itself went on to emit from that state. */
	next: Array<{ id: string; event_id: string }>;
}

/** What one release left in n8n's database. `record.ts` writes it, and it is never edited. */
export interface Stored {
	credential: ICredentialDataDecryptedObject;
	nodes: Record<string, StoredNode>;
	executions: Record<string, StoredExecution>;
	triggers: Record<string, StoredTrigger>;
}

/** The commits that users have run. */
export const RELEASES = ['cc389a1', '4abf481'];

export const fileOf = (release: string) => join(__dirname, 'stored', `${release}.json`);

export const storedBy = (release: string) =>
	JSON.parse(readFileSync(fileOf(release), 'utf8')) as Stored;
