import { DateTime } from 'luxon';

export const ZONE = 'Europe/London';
export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Milliseconds since the epoch, an ISO timestamp or a Date. */
export type Instant = number | string | Date;

export const toMillis = (instant: Instant): number => new Date(instant).getTime();

/** Whole seconds, so that ties are common and timestamps sort as text. */
export const stamp = (instant: Instant): string =>
	`${new Date(instant).toISOString().slice(0, 19)}Z`;

export const addDays = (date: string, days: number): string =>
	stamp(toMillis(date) + days * DAY).slice(0, 10);

export const daysBetween = (from: string, to: string): number =>
	(toMillis(to) - toMillis(from)) / DAY;

/** 1 for Monday to 7 for Sunday. */
export const weekdayOf = (date: string): number => new Date(date).getUTCDay() || 7;

export const londonDate = (instant: Instant): string =>
	DateTime.fromMillis(toMillis(instant), { zone: ZONE }).toISODate() ?? '';

export const londonTime = (date: string, clockTime = '00:00'): number =>
	DateTime.fromISO(`${date}T${clockTime}`, { zone: ZONE }).toMillis();
