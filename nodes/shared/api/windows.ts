import { timestamp } from '../values/dates';

export const DAY_MS = 86_400_000;

export type Window = [from: string, to: string];

/** Whether the API takes a window of exactly its limit is not known, as across a change of the clocks. */
export function windowMs(days: number): number {
	return days * DAY_MS - 2 * 3_600_000;
}

/**
 * Inclusive windows within a limit of `days`. Neighbours share their border so that no fraction of a
 * second falls between them; a record on the border is listed twice.
 */
export function timeWindows(from: string, to: string, days: number): Window[] {
	const windows: Window[] = [];
	const last = Date.parse(to);
	let start = Date.parse(from);
	do {
		const end = Math.min(start + windowMs(days), last);
		windows.push([timestamp(start), timestamp(end)]);
		start = end;
	} while (start < last);
	return windows;
}

/** The same windows, as the filters of a list of bookings. */
export function startWindows(
	from: string,
	to: string,
	days: number,
): Array<{ start_time_from: string; start_time_to: string }> {
	return timeWindows(from, to, days).map(([start_time_from, start_time_to]) => ({
		start_time_from,
		start_time_to,
	}));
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
