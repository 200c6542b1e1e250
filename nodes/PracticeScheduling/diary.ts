import { dayWindows, DIARY_WINDOW_DAYS } from '../shared/api/windows';
import type { Field } from '../shared/fields/field';
import { checkDateRange } from '../shared/routing/checks';
import type { ListEndpoint } from '../shared/routing/reads';
import { parseDate } from '../shared/values/dates';

export const dateRange: Field[] = [
	{
		displayName: 'Start Date',
		name: 'startDate',
		type: 'dateTime',
		required: true,
		default: '',
		wire: { parse: parseDate },
	},
	{
		displayName: 'End Date',
		name: 'endDate',
		type: 'dateTime',
		required: true,
		default: '',
		description: 'This day is included',
		wire: { parse: parseDate },
	},
];

/** What the lists of a clinician's slots and agenda have in common. */
export const diaryList: Omit<ListEndpoint, 'path'> = {
	grade: 'reported',
	unpaged: true,
	check: checkDateRange,
	split: (query) =>
		dayWindows(query.start_date as string, query.end_date as string, DIARY_WINDOW_DAYS).map(
			([from, to]) => ({ ...query, start_date: from, end_date: to }),
		),
};
