export const DAY_MS = 86_400_000;

/** The longest spans that the API lists at once. */
export const BOOKING_WINDOW_DAYS = 30;
export const PATIENT_BOOKING_WINDOW_DAYS = 90;
export const DIARY_WINDOW_DAYS = 45;

export type Window = [from: string, to: string];

/** `YYYY-MM-DDTHH:MM:SSZ`, the only form that the API's filters take. */
export function timestamp(epochMs: number): string {
	return `${new Date(epochMs).toISOString().slice(0, 19)}Z`;
}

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
