export interface Random {
	/** From 0 up to, but not including, 1. */
	next(): number;
	/** A whole number from `min` to `max`, both included. */
	int(min: number, max: number): number;
	pick<T>(items: readonly T[]): T;
	chance(probability: number): boolean;
	/** A reordered copy. */
	shuffle<T>(items: readonly T[]): T[];
}

/** The same seed gives the same draws on every machine, so a failure can be replayed. */
export function seededRandom(seed: number): Random {
	let counter = seed >>> 0;

	// A counter through MurmurHash3's finaliser, so that neighbouring seeds share no pattern.
	function next(): number {
		counter = (counter + 0x9e3779b9) >>> 0;
		let bits = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
		bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
		return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
	}

	function int(min: number, max: number): number {
		return min + Math.floor(next() * (max - min + 1));
	}

	return {
		next,
		int,
		pick<T>(items: readonly T[]): T {
			if (items.length === 0) throw new Error('There is nothing to pick from');
			return items[int(0, items.length - 1)] as T;
		},
		chance: (probability) => next() < probability,
		shuffle: (items) =>
			items
				.map((item) => ({ item, rank: next() }))
				.sort((a, b) => a.rank - b.rank)
				.map(({ item }) => item),
	};
}
