import type { Notes } from '../../../coordination/coordination';
import { MAX_NOTES_PER_TOPIC, orElse } from '../../../coordination/coordination';

// A sub-workflow's counts are in its saved execution. But n8n may be set to save none that succeed,
// and a caller's record does not name a call that gave it no items.

const TOPIC = 'counts of sub-workflows';
const KEEP_MS = 7 * 24 * 60 * 60_000;

/** How many writes with one content had been counted, as of a call's last such write at any depth. */
export interface NotedCount {
	callId: string;
	/** A hash of the seed and the calling workflow. */
	caller: string;
	/** When the call began. */
	calledAt?: number;
	content: string;
	count: number;
}

export async function noteCount(notes: Notes, noted: NotedCount): Promise<void> {
	const key = `${noted.callId} ${noted.content}`;
	await notes.put(TOPIC, { key, text: JSON.stringify(noted) }, KEEP_MS);
}

/** Nothing that was noted after `since` is missing. */
export async function notedCounts(notes: Notes): Promise<{ all: NotedCount[]; since: number }> {
	const read = await orElse(notes.read(TOPIC), []);
	const all = read.map(({ text }) => JSON.parse(text) as NotedCount);
	const [oldest] = all;
	const since = read[0]?.at ?? Infinity;
	if (all.length < MAX_NOTES_PER_TOPIC) return { all, since: oldest?.calledAt ?? since };
	// A full topic may have forgotten part of its oldest call.
	return { all: all.filter(({ callId }) => callId !== oldest?.callId), since };
}
