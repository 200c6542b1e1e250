import type { IDataObject } from 'n8n-workflow';

import { Failure } from '../api/failure';
import { recordOf, stringOf } from '../api/json';
import type { Endpoint } from './operation';

type Bound = [key: string, label: string];

/**
 * For a record whose fields are all optional: a blank row must not make a blank record, whatever
 * fixed fields go with it. Extra Fields count, since they stand in for a wrongly inferred name.
 */
export function checkHasOneOf(...keys: string[]): NonNullable<Endpoint['check']> {
	return (values, { extraFields }) => {
		if ([...keys, ...Object.keys(recordOf(extraFields))].some((key) => key in values)) return;
		throw new Failure(
			'There is nothing to store, because its main fields are empty',
			"Fill in the fields under 'Details', and check that their expressions find the input's columns.",
		);
	};
}

export const checkNamesSomeone = checkHasOneOf(
	'first_name',
	'last_name',
	'email',
	'mobile',
	'phone',
	'nhs_number',
);

/** Dates, times and timestamps in the API's forms all sort as text. */
function compare(values: IDataObject, [startKey]: Bound, [endKey]: Bound): number | undefined {
	const [start, end] = [stringOf(values[startKey]), stringOf(values[endKey])];
	if (!start || !end) return undefined;
	return Number(end > start) - Number(end < start);
}

export function checkAfter(values: IDataObject, start: Bound, end: Bound): void {
	if ((compare(values, start, end) ?? 1) > 0) return;
	throw new Failure(`'${end[1]}' is not after '${start[1]}'`, 'Correct one of the two.');
}

export function checkNotBefore(values: IDataObject, start: Bound, end: Bound): void {
	if ((compare(values, start, end) ?? 0) >= 0) return;
	throw new Failure(`'${end[1]}' is before '${start[1]}'`, 'Correct one of the two.');
}

export function checkDateRange(values: IDataObject): void {
	checkNotBefore(values, ['start_date', 'Start Date'], ['end_date', 'End Date']);
}
