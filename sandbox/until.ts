import { setTimeout as sleep } from 'node:timers/promises';

type Falsy = false | undefined | null | 0 | '';

const LONGEST_RESPITE_MS = 4000;

/** Looks again and again until `look` gives something truthy, and returns that. */
export async function until<T>(
	what: string,
	look: () => T | Falsy | Promise<T | Falsy>,
	timeoutMs = 120_000,
): Promise<T> {
	const deadline = Date.now() + timeoutMs;
	for (let pause = 25; Date.now() < deadline; pause = Math.min(pause * 1.5, 500)) {
		const start = Date.now();
		const found = await look();
		if (found) return found;
		// A slow answer means a busy server, and each look makes it busier.
		const respite = Math.min(4 * (Date.now() - start), LONGEST_RESPITE_MS);
		await sleep(pause + respite);
	}
	throw new Error(`Waited ${timeoutMs / 1000} s in vain for ${what}`);
}
