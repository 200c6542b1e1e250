import type { IDataObject } from 'n8n-workflow';

import { Failure } from '../shared/api/failure';
import type { Field } from '../shared/fields/field';
import { checkAfter } from '../shared/routing/checks';
import { findChoice, parseKnownChoice } from '../shared/values/choices';
import { parseClockTime } from '../shared/values/clockTimes';
import { parseDate } from '../shared/values/dates';
import { wholeNumberBetween } from '../shared/values/numbers';
import { parseList, tidy } from '../shared/values/text';

const WEEK_SECONDS = 604_800;

const weekdays = [
	{ name: 'Monday', value: '1' },
	{ name: 'Tuesday', value: '2' },
	{ name: 'Wednesday', value: '3' },
	{ name: 'Thursday', value: '4' },
	{ name: 'Friday', value: '5' },
	{ name: 'Saturday', value: '6' },
	{ name: 'Sunday', value: '7' },
];

function parseWeekday(value: unknown): number {
	const abbreviations = weekdays.map(({ name, value }) => ({ name: name.slice(0, 3), value }));
	return Number(findChoice(tidy(value), abbreviations) ?? parseKnownChoice(value, weekdays));
}

function weekdayOf(date: string): number {
	return new Date(date).getUTCDay() || 7;
}

export const recurrence: Field = {
	displayName: 'Recurrence',
	name: 'recurrence',
	type: 'fixedCollection',
	placeholder: 'Add recurrence',
	default: {},
	options: [
		{
			displayName: 'Rule',
			name: 'rule',
			// eslint-disable-next-line n8n-nodes-base/node-param-fixed-collection-type-unsorted-items -- in the order in which a rule is spoken
			values: [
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
					displayName: 'Interval (Seconds)',
					name: 'recurringIntervalInSeconds',
					type: 'number',
					default: WEEK_SECONDS,
					hint: '604800 is every week, and 1209600 every two weeks',
					displayOptions: { show: { recurringStrategy: ['simple'] } },
					wire: { parse: wholeNumberBetween(1) },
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
			],
		},
	],
};

export const datesToSkip: Field = {
	displayName: 'Dates to Skip',
	name: 'recurringDatesToSkip',
	type: 'string',
	default: '',
	placeholder: 'e.g. 24/12/2027, 31/12/2027',
	description: 'Days on which a recurring period does not happen. They replace any that it had.',
	wire: { parse: (dates) => parseList(dates, parseDate) },
};

const NEEDED: Array<[key: string, label: string]> = [
	['recurring_start_date', 'First Date'],
	['recurring_start_time', 'From'],
	['recurring_end_time', 'Until'],
];

function checkComplete(values: IDataObject): void {
	const byStrategy: [string, string] =
		values.recurring_strategy === 'advanced'
			? ['recurring_nth_day_in_month', 'Week of the Month']
			: ['recurring_interval_in_seconds', 'Interval (Seconds)'];
	const missing = [...NEEDED, byStrategy].find(([key]) => !values[key]);
	if (missing) throw new Failure(`'${missing[1]}' in 'Recurrence' is empty`, 'Give it a value.');
}

/** Checks a rule, and adds what follows from it. */
export function checkRecurrence(values: IDataObject): void {
	if (!values.recurring_strategy) return;
	if (values.is_recurring === false || values.start_time || values.end_time) {
		throw new Failure(
			"The period has a 'Recurrence' as well as the fields of a single period",
			"Remove the recurrence, or else 'Start Time', 'End Time' and 'Recurring'.",
		);
	}
	checkComplete(values);
	checkAfter(values, ['recurring_start_date', 'First Date'], ['recurring_end_date', 'Last Date']);
	checkAfter(values, ['recurring_start_time', 'From'], ['recurring_end_time', 'Until']);

	const weekday = weekdayOf(values.recurring_start_date as string);
	if ((values.recurring_day_number_of_week ??= weekday) !== weekday) {
		throw new Failure(
			"'First Date' in 'Recurrence' does not fall on its 'Weekday'",
			'Correct one of the two.',
		);
	}
	values.is_recurring = true;
}
