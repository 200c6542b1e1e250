import { timestamp } from '../values/dates';

export const DAY_MS = 86_400_000;

export type Window = [from: string, to: string];

/**
 * Inclusive windows at most `days` apart. Neighbours share their border so that no fraction of a
 * second falls between them; a record on the border is listed twice.
 */
export function timeWindows(from: string, to: string, days: number): Window[] {
	const windows: Window[] = [];
	const last = Date.parse(to);
	let start = Date.parse(from);
	do {
		const end = Math.min(start + days * DAY_MS, last);
		windows.push([timestamp(start), timestamp(end)]);
		start = end;
	} while (start < last);
	return windows;
}

/** Inclusive windows of at most `days` calendar days each. */
export function dayWindows(from: string, to: string, days: number): Window[] {
	const day = (epochMs: number): string => timestamp(epochMs).slice(0, 10);
	const windows: Window[] = [];
	const last = Date.parse(to);
	for (let start = Date.parse(from); start <= last; start += days * DAY_MS) {
		windows.push([day(start), day(Math.min(start + (days - 1) * DAY_MS, last))]);
	}
	return windows;
}
