import type { Account } from '../../api/account';
import { DAY_MS } from '../../api/windows';
import { Budget } from './budget';
import { Reader } from './reader';

const readers = new Map<string, { value: Reader; usedAt: number }>();
const budgets = new Map<string, { value: Budget; usedAt: number }>();

function use<T>(store: Map<string, { value: T; usedAt: number }>, key: string, make: () => T): T {
	const value = store.get(key)?.value ?? make();
	store.set(key, { value, usedAt: Date.now() });
	return value;
}

/** Drops what nobody has used since a time. Losing a reader loses nothing. */
export function forgetReaders(unusedSince: number): void {
	for (const store of [readers, budgets]) {
		for (const [key, { usedAt }] of store) if (usedAt < unusedSince) store.delete(key);
	}
}

/** Credentials share a reader only if they are the same in all that decides what they may read. */
export function readerFor({ fingerprint }: Account, list: string): Reader {
	for (const each of readers.values())
		if (each.value.subscribers.size > 0) each.usedAt = Date.now();
	forgetReaders(Date.now() - DAY_MS);
	return use(readers, `${fingerprint} ${list}`, () => new Reader(list));
}

export function budgetFor({ clientKey }: Account): Budget {
	return use(budgets, clientKey, () => new Budget());
}
