import type { SeenGroup } from './seenRecords';

// Users' databases hold this format for ever. Adding an optional key is safe. Any other change,
// also to a lane's name or to what a hash covers, needs a new version and a migration to it.
// n8n exports it with the workflow, so it holds no patient's id or details.
export const VERSION = 2;

/** Times are epoch milliseconds on the server's clock, unless they say otherwise. */
export type Checkpoint = Readonly<{
	version: typeof VERSION;
	/** A hash of the event and its settings. */
	settings: string;
	/** By n8n's clock. It also tells this run of the trigger from earlier ones. */
	startedAt: number;
	/** Known once the API has answered. Whatever happened before `since` is history. */
	origin?: { client: string; clinic: string; since: number };
	/** Looked up once, so that renaming a record neither stops the trigger nor moves it to another. */
	named?: Record<string, string>;
	/** The server's clock minus n8n's. */
	clockOffsetMs: number;
	polls: number;
	/** How many polls n8n was made to save, and when by its clock it last was. */
	saves: number;
	savedAt: number;
	/** What is older has been forgotten, so it counts as history too. */
	floor: number;
	seen: SeenGroup[];
	/** How far the event's source has read. Only the source knows its form. */
	source?: object;
}>;
