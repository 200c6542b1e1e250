/** Puts a value last in a map that holds so many at most, and drops the least recent to make room. */
export function keepRecent<T>(store: Map<string, T>, most: number, key: string, value: T): T {
	store.delete(key);
	store.set(key, value);
	const [leastRecent] = store.keys();
	if (store.size > most && leastRecent !== undefined) store.delete(leastRecent);
	return value;
}
