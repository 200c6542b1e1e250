import { createHash } from 'node:crypto';

/** A hash of the parts that keeps their borders: ("ab", "c") differs from ("a", "bc"). */
export function digest(...parts: unknown[]): string {
	return createHash('sha256').update(JSON.stringify(parts)).digest('hex');
}
