import type { Notes } from '../../../coordination/coordination';
import { MAX_NOTES_PER_TOPIC, orElse } from '../../../coordination/coordination';
import type { SubCall } from '../origin';
import type { Counts } from '../saved';

// A sub-workflow's counts are in its saved execution, but n8n may be set to save none that succeed.

const TOPIC = 'sub-workflow writes';
const KEEP_MS = 7 * 24 * 60 * 60_000;

export async function noteCount(
	notes: Notes,
	calls: SubCall[],
	content: string,
	count: number,
): Promise<void> {
	for (const { executionId } of calls) {
		await notes.put(TOPIC, { key: `${executionId} ${content}`, text: String(count) }, KEEP_MS);
	}
}

/** By execution, the counts of its own writes and of its sub-workflows'. */
export async function notedCounts(notes: Notes): Promise<Map<string, Counts>> {
	const all = await orElse(notes.read(TOPIC), []);
	const byCall = new Map<string, Counts>();
	for (const { key, text } of all) {
		const [id = '', content = ''] = key.split(' ');
		byCall.set(id, Object.assign(byCall.get(id) ?? {}, { [content]: Number(text) }));
	}
	// A full topic may have forgotten part of its oldest call.
	const [oldest = ''] = byCall.keys();
	if (all.length >= MAX_NOTES_PER_TOPIC) byCall.delete(oldest);
	return byCall;
}
