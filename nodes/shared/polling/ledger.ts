import { digest } from '../api/digest';
import { DAY_MS } from '../api/windows';
import type { LedgerGroup } from './checkpoint';
import { dayOf } from './time';

export interface Entry {
	/** The last day on which it mattered. */
	day: number;
	value: string;
	changes: number;
}

const HASH_LENGTH = 8;
const MAX_ENTRIES = 60_000;

/** 48 bits. Against a full ledger, a new record collides about once in five billion times. */
export function shortHash(...parts: unknown[]): string {
	return Buffer.from(digest(...parts), 'hex')
		.toString('base64url')
		.slice(0, HASH_LENGTH);
}

export function unpackHashes(packed: string): string[] {
	return Array.from({ length: packed.length / HASH_LENGTH }, (_, index) =>
		packed.slice(index * HASH_LENGTH, (index + 1) * HASH_LENGTH),
	);
}

/** What a trigger has seen: the events it emitted, or the values it compares with. */
export class Ledger {
	private readonly entries = new Map<string, Entry>();

	constructor(groups: LedgerGroup[]) {
		for (const [day, value, changes, packed] of groups) {
			const entry = { day, value, changes };
			for (const hash of unpackHashes(packed)) this.entries.set(hash, entry);
		}
	}

	get(hash: string): Readonly<Entry> | undefined {
		return this.entries.get(hash);
	}

	/** Keeps the entry at least until the floor has passed `time`. */
	note(hash: string, time: number, value = '', changes = 0): void {
		const day = Math.max(dayOf(time), this.entries.get(hash)?.day ?? 0);
		this.entries.set(hash, { day, value, changes });
	}

	/**
	 * Forgets what is older than `floor`, and returns the floor that now holds. An overfull ledger
	 * raises it, but never beyond `ceiling`, where events may still be waiting to be found.
	 */
	forget(floor: number, ceiling: number): number {
		let raised = floor;
		if (this.entries.size > MAX_ENTRIES) {
			const days = [...this.entries.values()].map(({ day }) => day).sort((a, b) => b - a);
			const lastToGo = days[MAX_ENTRIES] ?? 0;
			raised = Math.max(floor, Math.min((lastToGo + 1) * DAY_MS, ceiling));
		}
		const firstKept = dayOf(raised);
		for (const [hash, { day }] of this.entries) if (day < firstKept) this.entries.delete(hash);
		return raised;
	}

	pack(): LedgerGroup[] {
		const groups = new Map<string, LedgerGroup>();
		for (const [hash, { day, value, changes }] of this.entries) {
			const name = `${day} ${changes} ${value}`;
			const group = groups.get(name);
			if (group) group[3] += hash;
			else groups.set(name, [day, value, changes, hash]);
		}
		return [...groups.values()];
	}
}
