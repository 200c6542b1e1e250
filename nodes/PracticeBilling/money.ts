import type { GenericValue, IDataObject } from 'n8n-workflow';

import { majorUnits } from '../shared/values/numbers';

/** Each amount as the API gives it, in minor units, and beside it in major units. */
export function amounts<R>(record: R, ...keys: Array<keyof R & string>): IDataObject {
	return Object.fromEntries(
		keys.flatMap((key): Array<[string, GenericValue]> => [
			[key, (record[key] as GenericValue) ?? null],
			[`${key}_major`, majorUnits(record[key])],
		]),
	);
}
