import type { IExecuteFunctions } from 'n8n-workflow';

import { Failure, settle } from '../../api/failure';
import { MemoryLock } from '../../coordination/memory';
import { digest } from '../../values/digest';
import type { RunContext } from '../inputItem';
import { LastingContent } from './content';
import { seesAllItems } from './n8nInternals';

/** What n8n remembered of a key when a row was about to be sent under it. */
export interface KeyUse {
	usedFor: 'this row' | 'another row' | 'unknown';
	/** Takes back the note of this use, where it stored nothing. */
	undo(): Promise<void>;
}

/** The 'Idempotency Key' of one item. */
export interface UsersKey {
	key: string;
	/** The first item of the node run to have it, if that is another. */
	earlierItem?: number;
	/** Call it before sending, so that the note outlasts a crash. */
	noteUse(key: string): Promise<KeyUse>;
}

// The API says only that a key came with another body, as it also does for the same row with a later
// `$now`. So hashes of the key and the row go into the list of processed items that n8n keeps for
// each node in its database, where every run and every worker finds them.

const MAX_ROWS = 10_000;
const LIST = { mode: 'entries', maxEntries: MAX_ROWS * 2 } as const;
const NO_MEMORY: KeyUse = { usedFor: 'unknown', undo: async () => await Promise.resolve() };

/** n8n rewrites the list whole, with no lock. A note that two workers lose costs only a refusal. */
const lists = new MemoryLock();

async function inTurn<T>(context: RunContext, change: () => Promise<T>): Promise<T | Failure> {
	const lease = await lists.acquire([digest(context.getWorkflow().id, context.getNode().id)]);
	return await settle(change).finally(async () => await lease.release());
}

async function noteUse(context: IExecuteFunctions, key: string, row: string): Promise<KeyUse> {
	const { helpers } = context;
	const noted = await inTurn(
		context,
		async () => await helpers.checkProcessedAndRecord([key, row], 'node', LIST),
	);
	if (noted instanceof Failure) return NO_MEMORY;
	if (!noted.new.includes(row)) return { ...NO_MEMORY, usedFor: 'this row' };
	return {
		usedFor: noted.new.includes(key) ? 'unknown' : 'another row',
		async undo() {
			await inTurn(context, async () => await helpers.removeProcessed(noted.new, 'node', LIST));
		},
	};
}

/** The keys that the user gave to the items of one node run. */
export class UsersKeys {
	private readonly firstItems = new Map<string, number>();
	private readonly scope: unknown[];
	private content?: LastingContent;

	/** Copies of a template share their node ids, so a key covers the workflow too. */
	constructor(
		private readonly context: RunContext,
		isNodeWide = false,
	) {
		const { id, name } = context.getNode();
		this.scope = [...(isNodeWide ? [] : [context.getWorkflow().id]), id ?? name];
	}

	keyFor(itemIndex: number, given: string, target: string[], values: unknown): UsersKey {
		const { context } = this;
		const key = digest(given, ...this.scope, ...target);
		const earlierItem = this.firstItems.get(key);
		if (earlierItem === undefined) this.firstItems.set(key, itemIndex);
		return {
			key,
			earlierItem,
			noteUse: async (sentKey) => {
				if (!seesAllItems(context)) return NO_MEMORY;
				const row = await (this.content ??= new LastingContent(context)).inFull(itemIndex, values);
				return await noteUse(context, sentKey, digest(sentKey, row));
			},
		};
	}
}
