import type { Collection } from '../fields/common';
import { options } from '../fields/common';
import type { Field } from '../fields/field';
import { field } from '../fields/field';
import type { Person } from '../model/records/people';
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

export function triggerOptions<const F extends Field[]>(
	...fields: F
): Collection<[typeof maxRequests, ...F]> {
	return options(maxRequests, ...fields);
}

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
