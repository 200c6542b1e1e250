import type { Collection } from '../fields/common';
import { options } from '../fields/common';
import type { Field } from '../fields/field';
import { field, fields } from '../fields/field';
import type { Person } from '../model/records/people';
import { parseDate, parseRangeStart } from '../values/dates';
import { InvalidValue } from '../values/invalidValue';
import { wholeNumberBetween } from '../values/numbers';

export const DEFAULT_MAX_REQUESTS = 30;

const maxRequests = field({
	displayName: 'Max Requests per Poll',
	name: 'maxRequests',
	type: 'number',
	typeOptions: { minValue: 5, maxValue: 80 },
	default: 30,
	description:
		'Where there is more to read, the next poll carries on. A higher number shortens the delay and leaves less of the rate limit to other triggers.',
	wire: { parse: wholeNumberBetween(5, 80) },
});

const afterLongPause = field({
	displayName: 'After a Long Pause',
	name: 'afterLongPause',
	type: 'options',
	noDataExpression: true,
	options: [
		{ name: 'Ask', value: 'ask', description: 'Refuse to be switched on until you have chosen' },
		{ name: 'Catch Up', value: 'catchUp', description: 'Emit all that happened meanwhile' },
		{ name: 'Start From Now', value: 'startFromNow', description: 'Leave all of that out' },
	],
	default: 'ask',
	description:
		'What to do when the workflow is switched on after more than 7 days. After a shorter pause it always catches up.',
});

/** An earlier year is a slip, and each month of bookings costs a request. */
const EARLIEST_START = '2000-01-01';

function parseStart(value: unknown): number {
	// The date picker can add a time, such as the present one for today.
	const start = Date.parse(parseRangeStart(parseDate(value)));
	if (start > Date.now()) {
		throw new InvalidValue('is in the future', 'Choose an earlier day, or remove the option.');
	}
	if (start < Date.parse(EARLIEST_START)) {
		throw new InvalidValue('is before the year 2000', 'Check the year.');
	}
	return start;
}

/** For an event that its record dates. */
export const startFrom = field({
	displayName: 'Start From',
	name: 'startFrom',
	type: 'dateTime',
	noDataExpression: true,
	default: '',
	description:
		'First emit the events since this day, oldest first and up to 500 a poll. Choosing another day starts again from there, also with events that were emitted before.',
	wire: { parse: parseStart },
});

export function triggerOptions<const F extends Field[]>(
	...others: F
): Collection<[typeof afterLongPause, typeof maxRequests, ...F]> {
	return options(afterLongPause, maxRequests, ...others);
}

/** They are no event's own, so they play no part in what a trigger emits or saves once it is published. */
export const testFields = fields(
	{
		displayName: 'Live Test',
		name: 'liveTest',
		type: 'boolean',
		noDataExpression: true,
		default: false,
		description:
			'Whether a run that you start in the editor writes for real and shows real emails and phone numbers. A published workflow always does.',
	},
	{
		displayName:
			"When you try this workflow in the editor, Practice nodes store nothing, and patients' and leads' emails and phone numbers are replaced by ones that reach nobody. Other nodes run as usual.",
		name: 'testNotice',
		type: 'notice',
		default: '',
		displayOptions: { show: { liveTest: [false] } },
	},
	{
		displayName:
			'When you try this workflow in the editor, it changes real records and can contact real patients. If you pin this test event, it keeps their real emails and phone numbers.',
		name: 'liveTestNotice',
		type: 'notice',
		default: '',
		displayOptions: { show: { liveTest: [true] } },
	},
);

export const includeNew = field({
	displayName: 'Include New Records',
	name: 'includeNew',
	type: 'boolean',
	default: false,
	description:
		'Whether to also fire, with no previous value, for a new record that already matches when it is first seen',
});

export const excludeCreatedByApi = field({
	displayName: 'Leave Out Those Created by the API',
	name: 'excludeCreatedByApi',
	type: 'boolean',
	default: false,
	description: 'Whether to ignore records that a workflow or another integration created',
});

export function passesCreationFilter(
	record: Person,
	settings: { excludeCreatedByApi?: boolean },
): boolean {
	return !settings.excludeCreatedByApi || record.creation_source !== 'api';
}

/** Whether a value passes a filter that names one value or several. One that is not set passes all. */
export function isWanted(value: unknown, filter: unknown): boolean {
	return filter === undefined || [filter].flat().some((each) => each === value);
}

export function isExcluded(value: unknown, filter: unknown): boolean {
	return filter !== undefined && isWanted(value, filter);
}
