import { DateTime } from 'luxon';

import { checkNotBefore } from '../../shared/actions/checks';
import { Failure } from '../../shared/api/failure';
import { CLINIC_ZONE } from '../../shared/values/dates';
import type { Span } from '../../shared/verdicts/diary';

/** `YYYY-MM-DD`, both included. */
export interface Days {
	from: string;
	to: string;
}

/** Whole days at the practice. */
export type Period = Days & Span;

const LONGEST_YEARS = 5;

export function midnight(day: string): DateTime {
	return DateTime.fromISO(day, { zone: CLINIC_ZONE, locale: 'en-US' });
}

export function checkDays(days: Days): void {
	checkNotBefore(days, ['from', 'From'], ['to', 'To']);
	if (midnight(days.to) <= midnight(days.from).plus({ years: LONGEST_YEARS })) return;
	throw new Failure(
		`The period is longer than ${LONGEST_YEARS} years`,
		"Check the years in 'From' and 'To', or give the node one input item for each part.",
	);
}

export function periodOf({ from, to }: Days): Period {
	const [first, after] = [midnight(from), midnight(to).plus({ days: 1 })];
	return { from, to, start: first.toMillis(), end: after.toMillis() };
}

export function isWithin(time: number, { start, end }: Span): boolean {
	return time >= start && time < end;
}
