import { badField, badFilter, notFound } from '../errors';
import { envelope } from '../http/lists';
import { created, noContent, ok, route, target } from '../http/route';
import * as is from '../http/rules';
import { bookingsDuring } from '../practice/bookings';
import * as diary from '../practice/diary';
import type { Practice } from '../practice/practice';
import type { AvailabilityPeriod } from '../store/rows';
import type { Fields } from '../store/table';
import { daysBetween, londonDate } from '../time';
import { agendaItemView, periodView, slotView } from '../views/scheduling';
import * as field from './fields';

type Period = Fields<AvailabilityPeriod>;

const LONGEST_RANGE_DAYS = 45;
const DATES = { start_date: is.date, end_date: is.date };
const SLOT_OF = { clinician_id: is.uuid, service_variant_id: is.uuid };
const TYPE = { availability_type: is.oneOf(['availability', 'unavailability']) };

const PERIOD = {
	...TYPE,
	clinician_id: field.optionalId,
	room_id: field.optionalId,
	service_variant_ids: is.arrayOf(is.uuid),
	start_time: field.optionalTimestamp,
	end_time: field.optionalTimestamp,
	is_active: is.boolean,
	is_recurring: is.boolean,
	notes: field.optionalText,
	recurring_strategy: field.optionalChoice(['simple', 'advanced']),
	recurring_interval_in_seconds: is.nullable(is.integer(86_400, 366 * 86_400)),
	recurring_nth_day_in_month: is.nullable(is.integer(1, 5)),
	recurring_day_number_of_week: is.nullable(is.integer(1, 7)),
	recurring_start_date: field.optionalDate,
	recurring_end_date: field.optionalDate,
	recurring_start_time: is.nullable(is.clockTime),
	recurring_end_time: is.nullable(is.clockTime),
	recurring_dates_to_skip: is.arrayOf(is.date),
};

function checkOrder(period: Period, start: keyof Period, end: keyof Period): void {
	const [from, to] = [period[start], period[end]];
	if (from && to && to <= from) throw badField(end, `must be after ${start}`);
}

/** The period as it will be stored, if its fields go together. */
function settled(practice: Practice, period: Period): Period {
	if (!period.clinician_id && !period.room_id) {
		throw badField('clinician_id', 'or room_id is required', 'required');
	}
	if (!period.is_recurring) {
		field.requireFields(period, ['start_time', 'end_time'], 'unless is_recurring is true');
		checkOrder(period, 'start_time', 'end_time');
		return { ...period, ...diary.NO_RECURRENCE };
	}
	field.requireFields(
		period,
		['recurring_strategy', 'recurring_start_date', 'recurring_start_time', 'recurring_end_time'],
		'for a recurring period',
	);
	field.requireFields(
		period,
		period.recurring_strategy === 'simple'
			? ['recurring_interval_in_seconds']
			: ['recurring_nth_day_in_month', 'recurring_day_number_of_week'],
		'for this recurring_strategy',
	);
	checkOrder(period, 'recurring_start_date', 'recurring_end_date');
	checkOrder(period, 'recurring_start_time', 'recurring_end_time');
	const today = londonDate(practice.now());
	const recurring_dates_to_skip = period.recurring_dates_to_skip.filter((date) => date >= today);
	return { ...period, start_time: null, end_time: null, recurring_dates_to_skip };
}

function checkDiaryQuery(practice: Practice, query: diary.DiaryQuery): void {
	const days = daysBetween(query.start_date, query.end_date) + 1;
	const longest = Math.min(LONGEST_RANGE_DAYS, practice.settings.quirks.longestWindowDays);
	if (days < 1 || days > longest) {
		throw badFilter('end_date', `must make a range of 1 to ${longest} days`);
	}
	practice.checkReferences(query);
}

export const availabilityRoutes = [
	route(
		'POST /v1/availability_periods',
		'availability_periods.create',
		{ body: is.object(TYPE, PERIOD) },
		({ practice, body }) => {
			const period = settled(practice, { ...diary.BLANK_PERIOD, ...body });
			return created(periodView(practice.data.availabilityPeriods.insert(period), practice));
		},
	),
	route(
		'PATCH /v1/availability_periods/:id',
		'availability_periods.update',
		{ body: is.object({}, PERIOD) },
		(call) => {
			const { practice, params, body } = call;
			const period = settled(practice, { ...target(call, 'availabilityPeriods'), ...body });
			const changes = { ...period, updated_at: undefined };
			return ok(periodView(practice.data.availabilityPeriods.update(params.id, changes), practice));
		},
	),
	route('DELETE /v1/availability_periods/:id', 'availability_periods.delete', {}, (call) => {
		call.practice.data.availabilityPeriods.remove(target(call, 'availabilityPeriods').id);
		return noContent();
	}),
	route(
		'GET /v1/availability_slots',
		'availability_slots.read',
		{ query: is.object({ ...SLOT_OF, ...DATES }, {}) },
		({ practice, path, query }) => {
			checkDiaryQuery(practice, query);
			const variant = practice.data.serviceVariants.need(query.service_variant_id);
			const slots = diary
				.freeSlots(practice, variant, query)
				.map((slot) => slotView(slot, variant));
			return envelope(path, slots);
		},
	),
	route(
		'GET /v1/next_availability_slot',
		'availability_slots.read',
		{ query: is.object(SLOT_OF, { from_date: is.date }) },
		({ practice, query }) => {
			practice.checkReferences(query);
			const variant = practice.data.serviceVariants.need(query.service_variant_id);
			const from = query.from_date ?? londonDate(practice.now());
			const slot = diary.nextFreeSlot(practice, variant, query.clinician_id, from);
			if (!slot) throw notFound('There is no free slot within 8 months');
			return ok(slotView(slot, variant));
		},
	),
	route(
		'GET /v1/clinician_agenda',
		'clinician_agenda.read',
		{ query: is.object({ 'clinician_ids[]': is.uuid, ...DATES }, {}) },
		({ practice, path, query: { 'clinician_ids[]': clinician_id, ...dates } }) => {
			const query = { clinician_id, ...dates };
			checkDiaryQuery(practice, query);
			const { start, end } = diary.wholeDays(query);
			const items = [
				...diary.occurrences(practice, query),
				...bookingsDuring(practice, clinician_id, start, end),
			]
				.map((item) => agendaItemView(item, practice))
				.sort((a, b) => a.start_time.localeCompare(b.start_time));
			return envelope(path, items);
		},
	),
];
