import { SortedMap, type Entry } from './sortedMap';

/** What a row is sorted by; null leaves the row out. The function's identity names the index. */
export type Index<T> = (row: T) => string | null;

/** The rows whose index value lies between `from` and `to`, inclusive. */
export interface Range<T> {
	index?: Index<T>;
	from?: string;
	to?: string;
}

interface BuiltIndex<T> {
	entries: SortedMap<T>;
	keyById: Map<string, string>;
}

const everyRow = (): string => '';
const fieldIndexes = new Map<PropertyKey, Index<never>>();

export function byField<T>(field: keyof T): Index<T> {
	const index = fieldIndexes.get(field) ?? ((row: T) => row[field] as string | null);
	fieldIndexes.set(field, index);
	return index as Index<T>;
}

export const equalTo = <T>(index: Index<T>, value: string): Range<T> => ({
	index,
	from: value,
	to: value,
});

/** Rows with sorted indexes, each built on first use and kept up to date from then on. */
export class IndexedRows<T extends { id: string }> {
	readonly byId = new Map<string, T>();
	private readonly indexes = new Map<Index<T>, BuiltIndex<T>>();

	/** `rankOf` breaks ties between rows with the same index value. */
	constructor(private readonly rankOf: (id: string) => string) {}

	put(row: T): void {
		this.unindex(row.id);
		this.byId.set(row.id, row);
		for (const [index, built] of this.indexes) this.enter(row, index, built);
	}

	remove(id: string): void {
		this.unindex(id);
		this.byId.delete(id);
	}

	/** A row's place in an index. */
	keyOf(id: string, index: Index<T> = everyRow): string | undefined {
		return this.built(index).keyById.get(id);
	}

	*scan({ index = everyRow, from = '', to = '\uffff' }: Range<T>, after = ''): Generator<Entry<T>> {
		const end = `${to}\u0001`;
		for (const entry of this.built(index).entries.from(after > from ? after : from)) {
			if (entry[0] >= end) return;
			if (entry[0] !== after) yield entry;
		}
	}

	private built(index: Index<T>): BuiltIndex<T> {
		let built = this.indexes.get(index);
		if (!built) {
			built = { entries: new SortedMap(), keyById: new Map() };
			this.indexes.set(index, built);
			for (const row of this.byId.values()) this.enter(row, index, built);
		}
		return built;
	}

	private enter(row: T, index: Index<T>, { entries, keyById }: BuiltIndex<T>): void {
		const value = index(row);
		if (value === null) return;
		const key = `${value}\u0000${this.rankOf(row.id)}`;
		entries.add(key, row);
		keyById.set(row.id, key);
	}

	private unindex(id: string): void {
		for (const { entries, keyById } of this.indexes.values()) {
			const key = keyById.get(id);
			if (key !== undefined) entries.delete(key);
			keyById.delete(id);
		}
	}
}
