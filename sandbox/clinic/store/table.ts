import { randomUUID } from 'node:crypto';
import { notFound } from '../errors';
import type { ListOrder } from '../options';
import { stamp, toMillis, type Instant } from '../time';
import { byField, equalTo, IndexedRows, type Range } from './indexedRows';
import { sortable } from './sortedMap';

export interface Row {
	id: string;
	created_at: string;
	updated_at: string;
}

/** `visibleAt` is when lists start to show the record or change; a read by id shows it at once. */
export type Overrides<T> = Partial<T> & { visibleAt?: Instant };
export type Fields<T> = Omit<T, keyof Row>;

export const newRow = (at: Instant): Row => ({
	id: randomUUID(),
	created_at: stamp(at),
	updated_at: stamp(at),
});

const MOST_ROWS = 1e9;

const isTimestamp = (field: string): boolean =>
	field.endsWith('_at') || field === 'start_time' || field === 'end_time';

function assign<T extends object>(row: T, changes: object): T {
	for (const [field, value] of Object.entries(changes) as [string, unknown][]) {
		if (value === undefined || field === 'visibleAt') continue;
		(row as Record<string, unknown>)[field] =
			value !== null && isTimestamp(field) ? stamp(value as Instant) : value;
	}
	return row;
}

/** One kind of record, both as it is and as lists show it, which may lag behind. */
export class Table<T extends Row> {
	private readonly current: IndexedRows<T>;
	private readonly shown: IndexedRows<T>;
	private readonly lateVersions = new Map<string, { at: number; row: T }[]>();
	private readonly creationOrder = new Map<string, number>();

	constructor(
		private readonly noun: string,
		private readonly now: () => number,
		order: ListOrder,
	) {
		const rankOf = (id: string): string => {
			// Ids are random, so their order is stable and says nothing about age.
			if (order === 'none') return id;
			const position = this.creationOrder.get(id) ?? 0;
			return sortable(order === 'oldestFirst' ? position : MOST_ROWS - position);
		};
		this.current = new IndexedRows(rankOf);
		this.shown = new IndexedRows(rankOf);
	}

	get size(): number {
		return this.current.byId.size;
	}

	/** Counts removed rows too, so that a number made from it is never given twice. */
	get everInserted(): number {
		return this.creationOrder.size;
	}

	all(): T[] {
		return [...this.current.byId.values()];
	}

	get(id: string | null | undefined): T | undefined {
		return id ? this.current.byId.get(id) : undefined;
	}

	/** The row, or a 404 that names the parameter which referred to it. */
	need(id: string, param = 'id'): T {
		const row = this.get(id);
		if (!row) throw notFound(`No such ${this.noun}: ${id}`, param);
		return row;
	}

	within(range: Range<T>): T[] {
		return Array.from(this.current.scan(range), ([, row]) => row);
	}

	where(field: keyof T, value: string): T[] {
		return this.within(equalTo(byField(field), value));
	}

	insert(fields: Fields<T>, overrides: Overrides<T> = {}): T {
		const base = newRow(overrides.created_at ?? this.now());
		const row = assign(assign(base, fields), overrides) as T;
		if (this.get(row.id)) throw new Error(`There is already a ${this.noun} with the id ${row.id}`);
		this.creationOrder.set(row.id, this.creationOrder.size);
		this.publish(row, overrides.visibleAt);
		return row;
	}

	update(id: string, changes: Overrides<T>): T {
		const row = this.need(id);
		if (changes.visibleAt !== undefined) {
			const previous = this.lateVersions.get(id)?.at(-1);
			if (previous) previous.row = { ...row };
			else this.shown.put({ ...row });
		}
		assign(row, { ...changes, updated_at: changes.updated_at ?? this.now() });
		this.publish(row, changes.visibleAt);
		return row;
	}

	remove(id: string): void {
		this.current.remove(id);
		this.shown.remove(id);
		this.lateVersions.delete(id);
	}

	/** The rows as lists show them now. */
	listed(): IndexedRows<T> {
		const now = this.now();
		for (const [id, versions] of this.lateVersions) {
			const due = versions.splice(0, versions.findLastIndex(({ at }) => at <= now) + 1).at(-1);
			if (due) this.shown.put(due.row);
			if (versions.length === 0) this.lateVersions.delete(id);
		}
		return this.shown;
	}

	private publish(row: T, visibleAt: Instant | undefined): void {
		this.current.put(row);
		if (visibleAt === undefined) {
			this.lateVersions.delete(row.id);
			this.shown.put(row);
		} else {
			const earlier = this.lateVersions.get(row.id) ?? [];
			this.lateVersions.set(row.id, [...earlier, { at: toMillis(visibleAt), row }]);
		}
	}
}
