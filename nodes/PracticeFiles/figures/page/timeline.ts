import { DAY_MS } from '../../../shared/api/windows';
import type { Visit } from '../diary';
import type { Period } from '../period';
import { isWithin, midnight } from '../period';
import type { Column } from './charts';

/** Each gives about 31 columns at most. */
const STEPS = [
	{ upToDays: 31, unit: 'day', format: 'ccc d' },
	{ upToDays: 184, unit: 'week', format: 'd LLL' },
	{ upToDays: 915, unit: 'month', format: 'LLL yyyy' },
	{ upToDays: Infinity, unit: 'quarter', format: 'LLL yyyy' },
] as const;

/** The visits and no-shows of each day, week, month or quarter. */
export function timelineOf(visits: Visit[], period: Period): { unit: string; columns: Column[] } {
	const days = Math.round((period.end - period.start) / DAY_MS);
	const { unit, format } = STEPS.find(({ upToDays }) => days <= upToDays) ?? STEPS[3];
	const columns: Column[] = [];
	for (let first = midnight(period.from); first.toMillis() < period.end;) {
		const next = first.startOf(unit).plus({ [unit]: 1 });
		const span = { start: first.toMillis(), end: next.toMillis() };
		const within = visits.filter(({ start }) => isWithin(start, span));
		const marked = within.filter(({ isNoShow }) => isNoShow).length;
		columns.push({ label: first.toFormat(format), total: within.length, marked });
		first = next;
	}
	return { unit, columns };
}
