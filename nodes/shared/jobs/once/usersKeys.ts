import { digest } from '../../values/digest';
import type { RunContext } from '../inputItem';
import { KeyNotes } from './keyNotes';
import { seesAllItems } from './n8nInternals';

// The API says only that a key came with another body, as it also does for the same row with a later
// `$now`, and it may forget the key. So n8n notes what the API has confirmed under each key.

/** What the API is known to have stored under a key. Only a `fresh copy` is safe to send again. */
export type KeyUse = 'fresh copy' | 'this row' | 'another row' | 'unknown';

/** What an item says of its 'Idempotency Key'. */
export interface GivenKey {
	key: string;
	/** The API keeps each client's keys apart, so a node that moves to another clinic starts afresh. */
	client: string;
	/** What tells its row from another under that key. */
	readRow(): Promise<unknown>;
}

/** One try of a write, as the notes know it. */
export interface KeyedWrite {
	key: string;
	/** A hash of its values, the changing ones included. */
	values: string;
	/** Its place among its execution's writes with that key, which a retry shares. */
	place?: unknown[];
}

/** The API is trusted to remember a key until the end of the next hour. */
const HOUR_MS = 60 * 60_000;

/** The 'Idempotency Key' of one item. */
export class UsersKey {
	private row?: Promise<unknown>;

	constructor(
		readonly key: string,
		/** The first item of the node run to have it, if that is another. */
		readonly earlierItem: number | undefined,
		private readonly given: GivenKey,
		private readonly notes?: KeyNotes,
	) {}

	async use(write: KeyedWrite): Promise<KeyUse> {
		const asked = [...(await this.notesOf(write)), await this.copyOf(write, 1)];
		const [isUsed, isRow, isPlace, ...isCopy] = (await this.notes?.has(asked)) ?? [];
		if (isCopy.includes(true)) return 'fresh copy';
		if (isRow || isPlace) return 'this row';
		return isUsed ? 'another row' : 'unknown';
	}

	async noteStored(write: KeyedWrite): Promise<void> {
		await this.notes?.add(await this.notesOf(write));
	}

	/** The API took it, and then said that it failed. */
	async noteFailed(write: KeyedWrite): Promise<void> {
		await this.notes?.remove([...(await this.notesOf(write)), await this.copyOf(write, 1)]);
	}

	private async notesOf(write: KeyedWrite): Promise<string[]> {
		const key = digest(this.given.client, write.key);
		const row = await (this.row ??= this.given.readRow());
		return [
			key,
			digest(key, row),
			digest(key, 'at', write.place ?? row),
			await this.copyOf(write, 0),
		];
	}

	private async copyOf({ key, values }: KeyedWrite, hoursAgo: number): Promise<string> {
		const hour = Math.floor(Date.now() / HOUR_MS) - hoursAgo;
		return digest(this.given.client, key, await this.row, values, hour);
	}
}

/** The keys that the user gave to the items of one node run. */
export class UsersKeys {
	private readonly firstItems = new Map<string, number>();
	private readonly scope: unknown[];
	private readonly notes?: KeyNotes;

	/** Copies of a template share their node ids, so a key covers the workflow too. */
	constructor(context: RunContext, isNodeWide = false) {
		const { id, name } = context.getNode();
		this.scope = [...(isNodeWide ? [] : [context.getWorkflow().id]), id ?? name];
		if (seesAllItems(context)) this.notes = new KeyNotes(context);
	}

	keyFor(itemIndex: number, given: GivenKey, target: string[]): UsersKey {
		const key = digest(given.key, ...this.scope, ...target);
		const earlierItem = this.firstItems.get(key);
		if (earlierItem === undefined) this.firstItems.set(key, itemIndex);
		return new UsersKey(key, earlierItem, given, this.notes);
	}
}
