import type { SavedTrack } from './feeds/track';
import type { SeenGroup } from './seenRecords';

// Users' databases hold this format for ever. Adding an optional key is safe. Any other change,
// also to a lane's name or to what a hash covers, needs a new version and a migration to it.
// n8n exports it with the workflow, so it holds no patient's id or details.
export const VERSION = 3;

/** Settings that an edit has replaced. They still have a say in what happened before it. */
export interface FormerSettings {
	/** When the edit was published. */
	until: number;
	/** The checkpoint's at that time. */
	searchedTo: number;
	sealed?: string;
}

/** Times are epoch milliseconds on the server's clock, unless they say otherwise. */
export type Checkpoint = Readonly<{
	version: typeof VERSION;
	/** A hash of the workflow's id, since n8n copies the state with a workflow. Not in a migrated one. */
	workflow?: string;
	/** A migrated state has none, until its `settings` have shown which it is. */
	event?: string;
	/** A hash of the event and its settings. */
	settings: string;
	/** Those settings, once they are in force, a hash of what their events are about, and their delay. */
	inForce?: { sealed: string; subject: string; delayMs?: number };
	/** Oldest first. */
	former?: FormerSettings[];
	/** Looked up once, so that renaming a record neither stops the trigger nor moves it to another. */
	named?: Record<string, string>;
	/** 'Start From' as it last was, and the day from which this run gives history. */
	startFrom?: number;
	historyFrom?: number;
	/** By n8n's clock. It also tells this run of the trigger from earlier ones. */
	startedAt: number;
	/** By n8n's clock, for an edit that is not in force yet. */
	editedAt?: number;
	/** It was switched on after a long pause, and waits to be told what to do. */
	isHeld?: true;
	/** Known once the API has answered. Whatever happened before `since` is history. */
	origin?: { client: string; clinic: string; since: number };
	/** The server's clock minus n8n's. */
	clockOffsetMs: number;
	/** How many polls there have been, and when by n8n's clock the last was. */
	polls: number;
	polledAt: number;
	/** How long after that the next could be due, which is no part of a pause. */
	pollGapMs?: number;
	/** How many of them n8n was made to save, and when by its clock it last was. */
	saves: number;
	savedAt: number;
	/** What is older has been forgotten, so it counts as history too. */
	floor: number;
	seen: SeenGroup[];
	/** Whatever is older has been looked for twice with no fault. */
	searchedTo?: number;
	/** How far it has read. */
	lanes?: Record<string, SavedTrack>;
	/** What else the event's source keeps. Only the source knows its form. */
	source?: object;
}>;
