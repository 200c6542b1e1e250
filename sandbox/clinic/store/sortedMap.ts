const CHUNK_SIZE = 512;

export type Entry<V> = readonly [key: string, value: V];

/** The first position in `items` that `isBefore` does not hold for. */
function bisect<T>(items: readonly T[], isBefore: (item: T) => boolean): number {
	let low = 0;
	let high = items.length;
	while (low < high) {
		const middle = (low + high) >>> 1;
		if (isBefore(items[middle] as T)) low = middle + 1;
		else high = middle;
	}
	return low;
}

/** Entries in key order, kept in chunks so that a write moves only a few of them. */
export class SortedMap<V> {
	private readonly chunks: Entry<V>[][] = [];

	/** Adds a key that is not yet present. */
	add(key: string, value: V): void {
		const position = Math.min(this.chunkOf(key), this.chunks.length - 1);
		const chunk = this.chunks[position];
		if (!chunk) {
			this.chunks.push([[key, value]]);
			return;
		}
		chunk.splice(this.placeOf(key, chunk), 0, [key, value]);
		if (chunk.length > CHUNK_SIZE)
			this.chunks.splice(position + 1, 0, chunk.splice(CHUNK_SIZE / 2));
	}

	delete(key: string): void {
		const position = this.chunkOf(key);
		const chunk = this.chunks[position] ?? [];
		const place = this.placeOf(key, chunk);
		if (chunk[place]?.[0] !== key) return;
		chunk.splice(place, 1);
		if (chunk.length === 0) this.chunks.splice(position, 1);
	}

	first(): Entry<V> | undefined {
		return this.chunks[0]?.[0];
	}

	*from(key: string): Generator<Entry<V>> {
		for (let position = this.chunkOf(key); position < this.chunks.length; position++) {
			const chunk = this.chunks[position] ?? [];
			for (let place = this.placeOf(key, chunk); place < chunk.length; place++) {
				yield chunk[place] as Entry<V>;
			}
		}
	}

	private chunkOf(key: string): number {
		return bisect(this.chunks, (chunk) => (chunk.at(-1)?.[0] ?? '') < key);
	}

	private placeOf(key: string, chunk: Entry<V>[]): number {
		return bisect(chunk, ([other]) => other < key);
	}
}

/** Pads a whole number so that it sorts as text. */
export const sortable = (value: number): string => String(value).padStart(16, '0');
