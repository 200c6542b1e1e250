import { digest } from '../values/digest';

const HASH_LENGTH = 8;

/** 48 bits. Against 60,000 others, a new record collides about once in five billion times. */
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
