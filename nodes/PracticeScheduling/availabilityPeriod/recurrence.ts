import { DateTime } from 'luxon';
import type { IDataObject } from 'n8n-workflow';

import { checkAfter } from '../../shared/actions/checks';
import { Failure } from '../../shared/api/failure';
import { field, fields } from '../../shared/fields/field';
import type { ValuesOf } from '../../shared/fields/valueTypes';
import type { Call } from '../../shared/jobs/call';
import { parseKnownChoice } from '../../shared/values/choices';
import { parseClockTime } from '../../shared/values/clockTimes';
import { londonToday, parseDate } from '../../shared/values/dates';
import { CLINIC_ZONE } from '../../shared/values/moments';
import { wholeNumberBetween } from '../../shared/values/numbers';
import { parseList, tidy } from '../../shared/values/text';
import type { Span } from '../../shared/verdicts/diary';
import { epochMs } from '../diary';
import { parseWeekday, weekdays } from '../weekdays';

const WEEK_SECONDS = 604_800;
const DAY_SECONDS = 86_400;

const intervals = [
	{ name: 'Every Day', value: DAY_SECONDS },
	{ name: 'Every Week', value: WEEK_SECONDS },
	{ name: 'Every Second Week', value: 2 * WEEK_SECONDS },
	{ name: 'Every Third Week', value: 3 * WEEK_SECONDS },
	{ name: 'Every Fourth Week', value: 4 * WEEK_SECONDS },
];

/** An expression may give any whole number of days, in seconds. A bare 2 would repeat every two seconds. */
function parseInterval(value: unknown): number {
	const seconds = Number(tidy(value));
	if (seconds > 0 && seconds % DAY_SECONDS === 0) return seconds;
	const choices = intervals.map(({ name, value }) => ({ name, value: String(value) }));
	return Number(parseKnownChoice(value, choices));
}

// In the order in which a rule is spoken.
const ruleFields = fields(
	{
		displayName: 'Repeats',
		name: 'recurringStrategy',
		type: 'options',
		noDataExpression: true,
		options: [
			{ name: 'At a Fixed Interval', value: 'simple', description: 'Such as every week' },
			{
				name: 'On a Weekday of Each Month',
				value: 'advanced',
				description: 'Such as the second Thursday',
			},
		],
		default: 'simple',
	},
	{
		displayName: 'Interval',
		name: 'recurringIntervalInSeconds',
		type: 'options',
		options: intervals,
		default: WEEK_SECONDS,
		displayOptions: { show: { recurringStrategy: ['simple'] } },
		wire: { parse: parseInterval },
	},
	{
		displayName: 'Week of the Month',
		name: 'recurringNthDayInMonth',
		type: 'number',
		typeOptions: { minValue: 1, maxValue: 5 },
		default: 1,
		hint: '2 with Thursday is the second Thursday',
		displayOptions: { show: { recurringStrategy: ['advanced'] } },
		wire: { parse: wholeNumberBetween(1, 5) },
	},
	{
		displayName: 'Weekday',
		name: 'recurringDayNumberOfWeek',
		type: 'options',
		options: [{ name: 'That of the First Date', value: '' }, ...weekdays],
		default: '',
		wire: { parse: parseWeekday },
	},
	{
		displayName: 'First Date',
		name: 'recurringStartDate',
		type: 'dateTime',
		default: '',
		wire: { parse: parseDate },
	},
	{
		displayName: 'Last Date',
		name: 'recurringEndDate',
		type: 'dateTime',
		default: '',
		description: 'Leave it empty for no end',
		wire: { parse: parseDate, clearable: true },
	},
	{
		displayName: 'From',
		name: 'recurringStartTime',
		type: 'string',
		default: '',
		placeholder: 'e.g. 09:00',
		description: 'The time of day at the practice',
		wire: { parse: parseClockTime },
	},
	{
		displayName: 'Until',
		name: 'recurringEndTime',
		type: 'string',
		default: '',
		placeholder: 'e.g. 5pm',
		description: 'The time of day at the practice',
		wire: { parse: parseClockTime },
	},
);

export const recurrence = field({
	displayName: 'Recurrence',
	name: 'recurrence',
	type: 'fixedCollection',
	placeholder: 'Add recurrence',
	default: {},
	options: [
		{
			displayName: 'Rule',
			name: 'rule',
			values: ruleFields,
		},
	],
});

export const datesToSkip = field({
	displayName: 'Dates to Skip',
	name: 'recurringDatesToSkip',
	type: 'string',
	default: '',
	placeholder: 'e.g. 24/12/2027, 31/12/2027',
	description: 'Days on which a recurring period does not happen. They replace any that it had.',
	wire: { parse: (dates) => parseList(dates, parseDate) },
});

export type Rule = Partial<ValuesOf<[...typeof ruleFields, typeof datesToSkip]>>;
type Period = Rule & { is_recurring?: boolean; start_time?: string; end_time?: string };
type Needed = [key: keyof Rule, label: string];

const NEEDED: Needed[] = [
	['recurring_start_date', 'First Date'],
	['recurring_start_time', 'From'],
	['recurring_end_time', 'Until'],
];

function checkComplete(rule: Rule): void {
	const byStrategy: Needed =
		rule.recurring_strategy === 'advanced'
			? ['recurring_nth_day_in_month', 'Week of the Month']
			: ['recurring_interval_in_seconds', 'Interval'];
	const missing = [...NEEDED, byStrategy].find(([key]) => !rule[key]);
	if (missing) throw new Failure(`'${missing[1]}' in 'Recurrence' is empty`, 'Give it a value.');
}

function firstWeekday({ recurring_start_date = '' }: Rule): number {
	return DateTime.fromISO(recurring_start_date, { zone: CLINIC_ZONE }).weekday;
}

export function checkRecurrence(period: Period): void {
	if (!period.recurring_strategy) return;
	if (period.is_recurring === false || period.start_time || period.end_time) {
		throw new Failure(
			"The period has a 'Recurrence' as well as the fields of a single period",
			"Remove the recurrence, or else 'Start Time', 'End Time' and 'Recurring'.",
		);
	}
	checkComplete(period);
	checkAfter(period, ['recurring_start_date', 'First Date'], ['recurring_end_date', 'Last Date']);
	checkAfter(period, ['recurring_start_time', 'From'], ['recurring_end_time', 'Until']);

	const weekday = firstWeekday(period);
	if ((period.recurring_day_number_of_week ?? weekday) !== weekday) {
		throw new Failure(
			"'First Date' in 'Recurrence' does not fall on its 'Weekday'",
			'Correct one of the two.',
		);
	}
}

/** What follows from a rule that has passed its check. */
export function completeRecurrence({ values }: Call<Rule>): IDataObject {
	if (!values.recurring_strategy) return {};
	return { recurring_day_number_of_week: firstWeekday(values), is_recurring: true };
}

/** The times of a rule that has passed its check, over so many days from its first that is not past. */
export function occurrences(rule: Rule, days: number): Span[] {
	const { recurring_start_date: firstDate = '', recurring_end_date: lastDate } = rule;
	const dayAt = (date: string): DateTime => DateTime.fromISO(date, { zone: 'utc' });
	const first = dayAt(firstDate);
	const isDue = (day: DateTime): boolean =>
		rule.recurring_strategy === 'advanced'
			? day.weekday === first.weekday && Math.ceil(day.day / 7) === rule.recurring_nth_day_in_month
			: day.diff(first).as('seconds') % (rule.recurring_interval_in_seconds ?? 0) === 0;
	const from = DateTime.max(first, dayAt(londonToday()));
	return Array.from({ length: days }, (_, later) => from.plus({ days: later }))
		.filter(isDue)
		.map((day) => day.toISODate() ?? '')
		.filter((date) => date <= (lastDate ?? date) && !rule.recurring_dates_to_skip?.includes(date))
		.map((date) => ({
			start: epochMs(`${date}T${rule.recurring_start_time}`),
			end: epochMs(`${date}T${rule.recurring_end_time}`),
		}));
}
