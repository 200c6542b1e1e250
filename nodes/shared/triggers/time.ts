import { DAY_MS } from '../api/windows';

export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
/** The server tells its time to the second. */
export const CLOCK_GRAIN_MS = 1000;

/** Epoch milliseconds, or NaN, which fails every comparison, where the API gave no time. */
export function timeOf(value: unknown): number {
	return typeof value === 'string' ? Date.parse(value) : NaN;
}

/** The latest of the times that are known. */
export function latest(...times: number[]): number {
	const known = times.filter(Number.isFinite);
	return known.length > 0 ? Math.max(...known) : NaN;
}

export function dayNumber(time: number): number {
	return Math.floor(time / DAY_MS);
}
