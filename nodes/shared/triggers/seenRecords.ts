import { DAY_MS } from '../api/windows';
import { unpackHashes } from './hashes';
import { dayNumber } from './time';

export interface Seen {
	/** The last day (since 1970) on which it mattered. */
	day: number;
	value: string;
	changes: number;
	detail?: string;
}

export interface Note {
	hash: string;
	/** It is kept at least until the floor has passed this time. */
	time: number;
	value?: string;
	changes?: number;
	/** What else a rule keeps of the record. It plays no part in an `event_id`. */
	detail?: string;
}

/** The records that share all that is noted of them. */
export type SeenGroup = [
	day: number,
	value: string,
	changes: number,
	packedHashes: string,
	detail?: string,
];

const MAX_ENTRIES = 60_000;

/** What a trigger has seen: the events it emitted, or the values it compares with. */
export class SeenRecords {
	private readonly entries = new Map<string, Seen>();

	/** `packed` lasts until something changes, which at most polls nothing does. */
	constructor(private packed: SeenGroup[] | undefined) {
		for (const [day, value, changes, hashes, detail] of packed ?? []) {
			const entry = { day, value, changes, detail };
			for (const hash of unpackHashes(hashes)) this.entries.set(hash, entry);
		}
	}

	readonly recall = (hash: string): Readonly<Seen> | undefined => this.entries.get(hash);

	note({ hash, time, value = '', changes = 0, detail }: Note): void {
		const before = this.entries.get(hash);
		const day = Math.max(dayNumber(time), before?.day ?? 0);
		const isSame =
			before?.value === value && before.changes === changes && before.detail === detail;
		if (isSame && before.day === day) return;
		this.entries.set(hash, { day, value, changes, detail });
		this.packed = undefined;
	}

	/**
	 * Forgets what is older than `floor`, and returns the floor that now holds. Too many entries
	 * raise it, but never beyond `ceiling`, where events may still be waiting to be found.
	 */
	forget(floor: number, ceiling: number): number {
		let raised = floor;
		if (this.entries.size > MAX_ENTRIES) {
			const days = [...this.entries.values()].map(({ day }) => day).sort((a, b) => b - a);
			const lastToGo = days[MAX_ENTRIES] ?? 0;
			raised = Math.max(floor, Math.min((lastToGo + 1) * DAY_MS, ceiling));
		}
		const firstKept = dayNumber(raised);
		if (this.pack().some(([day]) => day < firstKept)) {
			for (const [hash, { day }] of this.entries) if (day < firstKept) this.entries.delete(hash);
			this.packed = undefined;
		}
		return raised;
	}

	pack(): SeenGroup[] {
		if (this.packed) return this.packed;
		const groups = new Map<string, SeenGroup>();
		for (const [hash, { day, value, changes, detail }] of this.entries) {
			const name = `${day} ${changes} ${value} ${detail}`;
			const group = groups.get(name);
			if (group) group[3] += hash;
			else
				groups.set(
					name,
					detail ? [day, value, changes, hash, detail] : [day, value, changes, hash],
				);
		}
		return (this.packed = [...groups.values()]);
	}
}
