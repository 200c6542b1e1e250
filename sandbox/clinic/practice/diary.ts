import type { AvailabilityPeriod, ServiceVariant } from '../store/rows';
import type { Fields } from '../store/table';
import { addDays, DAY, daysBetween, londonTime, MINUTE, toMillis, weekdayOf } from '../time';
import { bookingsDuring } from './bookings';
import type { Practice } from './practice';

export interface Span {
	start: number;
	end: number;
}

export interface Occurrence extends Span {
	period: AvailabilityPeriod;
}

export const NO_RECURRENCE = {
	recurring_strategy: null,
	recurring_interval_in_seconds: null,
	recurring_nth_day_in_month: null,
	recurring_day_number_of_week: null,
	recurring_start_date: null,
	recurring_end_date: null,
	recurring_start_time: null,
	recurring_end_time: null,
	recurring_dates_to_skip: [],
};

export const BLANK_PERIOD: Fields<AvailabilityPeriod> = {
	availability_type: 'availability',
	clinician_id: null,
	room_id: null,
	service_variant_ids: [],
	start_time: null,
	end_time: null,
	is_active: true,
	is_recurring: false,
	notes: null,
	...NO_RECURRENCE,
};

const overlap = (a: Span, b: Span): boolean => a.start < b.end && b.start < a.end;

export const spanOf = (row: { start_time: string | null; end_time: string | null }): Span => ({
	start: toMillis(row.start_time ?? 0),
	end: toMillis(row.end_time ?? row.start_time ?? 0),
});

function recursOn(period: AvailabilityPeriod, date: string): boolean {
	const first = period.recurring_start_date ?? date;
	if (date < first || date > (period.recurring_end_date ?? date)) return false;
	if (period.recurring_dates_to_skip.includes(date)) return false;
	if (period.recurring_strategy === 'simple') {
		const intervalMs = (period.recurring_interval_in_seconds ?? 0) * 1000;
		return (daysBetween(first, date) * DAY) % intervalMs === 0;
	}
	return (
		weekdayOf(date) === period.recurring_day_number_of_week &&
		Math.ceil(Number(date.slice(8)) / 7) === period.recurring_nth_day_in_month
	);
}

function spansOf(period: AvailabilityPeriod, dates: string[]): Span[] {
	if (!period.is_recurring) return [spanOf(period)];
	return dates
		.filter((date) => recursOn(period, date))
		.map((date) => ({
			start: londonTime(date, period.recurring_start_time ?? undefined),
			end: londonTime(date, period.recurring_end_time ?? undefined),
		}));
}

export interface DiaryQuery {
	clinician_id: string;
	start_date: string;
	end_date: string;
}

export const wholeDays = ({ start_date, end_date }: DiaryQuery): Span => ({
	start: londonTime(start_date),
	end: londonTime(addDays(end_date, 1)),
});

/** Each time that a clinician's active periods occur on the given days. */
export function occurrences({ data }: Practice, query: DiaryQuery): Occurrence[] {
	const length = daysBetween(query.start_date, query.end_date) + 1;
	const dates = Array.from({ length }, (_, day) => addDays(query.start_date, day));
	const days = wholeDays(query);
	return data.availabilityPeriods
		.where('clinician_id', query.clinician_id)
		.filter(({ is_active }) => is_active)
		.flatMap((period) => spansOf(period, dates).map((span) => ({ ...span, period })))
		.filter((occurrence) => overlap(occurrence, days));
}

/** Availability cut into lengths of the service, less the past, bookings and unavailability. */
export function freeSlots(
	practice: Practice,
	variant: ServiceVariant,
	query: DiaryQuery,
): Occurrence[] {
	const lengthMs = practice.data.services.need(variant.service_id).duration_minutes * MINUTE;
	const days = wholeDays(query);
	const earliest = Math.max(days.start, practice.now());
	const all = occurrences(practice, query);
	const taken: Span[] = [
		...all.filter(({ period }) => period.availability_type === 'unavailability'),
		...bookingsDuring(practice, query.clinician_id, days.start, days.end + lengthMs).map(spanOf),
	];
	const slots = new Map<number, Occurrence>();
	for (const { period, ...open } of all) {
		if (!period.service_variant_ids.includes(variant.id)) continue;
		const latest = Math.min(open.end - lengthMs, days.end - 1);
		for (let start = open.start; start <= latest; start += lengthMs) {
			const slot = { start, end: start + lengthMs, period };
			if (start >= earliest && !taken.some((span) => overlap(span, slot))) slots.set(start, slot);
		}
	}
	return [...slots.values()].sort((a, b) => a.start - b.start);
}

const SEARCH_MONTHS = 8;

export function nextFreeSlot(
	practice: Practice,
	variant: ServiceVariant,
	clinician_id: string,
	fromDate: string,
): Occurrence | undefined {
	for (let day = 0; day < SEARCH_MONTHS * 30; day += 10) {
		const days = { start_date: addDays(fromDate, day), end_date: addDays(fromDate, day + 9) };
		const [slot] = freeSlots(practice, variant, { clinician_id, ...days });
		if (slot) return slot;
	}
	return undefined;
}
