import { Failure } from '../api/failure';
import type { Field } from '../fields/field';
import { childrenOf } from '../fields/field';
import type { Endpoint } from '../model/endpoint';
import { idNames } from '../model/endpoint';
import { stringOf } from '../model/json';
import type { Patient } from '../model/records/people';

type Bound<Values> = [key: keyof Values, label: string];

/**
 * For a record whose fields are all optional: a blank row must not make a blank record, whatever
 * fixed fields go with it. Extra Fields count, since they stand in for a wrongly inferred name.
 */
export function checkHasOneOf<Values extends object>(
	...keys: Array<keyof Values>
): (values: Values, settings: { extraFields?: object }) => void {
	return (values, { extraFields = {} }) => {
		if ([...keys, ...Object.keys(extraFields)].some((key) => key in values)) return;
		throw new Failure(
			'There is nothing to store, because its main fields are empty',
			"Fill in the fields under 'Details', and check that their expressions find the input's columns.",
		);
	};
}

export const checkNamesSomeone = checkHasOneOf<{ [Key in keyof Patient]?: unknown }>(
	'first_name',
	'last_name',
	'email',
	'mobile',
	'phone',
	'nhs_number',
);

/** An empty value changes nothing, so an update whose expressions all miss would pass for done. */
export function checkChangesSomething(
	{ endpoint, fields }: { endpoint: Endpoint; fields: Field[] },
	values: object,
): void {
	if (endpoint.method !== 'PATCH') return;
	const ids = idNames(endpoint);
	if (Object.keys(values).some((key) => !ids.includes(key))) return;
	const canClear = fields.flatMap(childrenOf).some(({ name }) => name === 'fieldsToClear');
	const clearing = canClear
		? " An empty value changes nothing: to erase one, choose it under 'Fields to Clear'."
		: '';
	throw new Failure(
		'There is nothing to change',
		`Add a field under 'Update Fields', and check that its expression finds the input's column.${clearing}`,
	);
}

/** Dates, times and timestamps in the API's forms all sort as text. */
function compare<V>(values: V, [startKey]: Bound<V>, [endKey]: Bound<V>): number | undefined {
	const [start, end] = [stringOf(values[startKey]), stringOf(values[endKey])];
	if (!start || !end) return undefined;
	return Number(end > start) - Number(end < start);
}

export function checkAfter<V>(values: V, start: Bound<V>, end: Bound<V>): void {
	if ((compare(values, start, end) ?? 1) > 0) return;
	throw new Failure(`'${end[1]}' is not after '${start[1]}'`, 'Correct one of the two.');
}

export function checkNotBefore<V>(values: V, start: Bound<V>, end: Bound<V>): void {
	if ((compare(values, start, end) ?? 0) >= 0) return;
	throw new Failure(`'${end[1]}' is before '${start[1]}'`, 'Correct one of the two.');
}

export function checkDateRange(values: { start_date?: string; end_date?: string }): void {
	checkNotBefore(values, ['start_date', 'Start Date'], ['end_date', 'End Date']);
}
