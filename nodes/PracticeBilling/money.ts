import type { IDataObject } from 'n8n-workflow';

import { majorUnits } from '../shared/values/numbers';

/** Each amount as the API gives it, in minor units, and beside it in major units. */
export function amounts(record: IDataObject, ...keys: string[]): IDataObject {
	return Object.fromEntries(
		keys.flatMap((key) => [
			[key, record[key] ?? null],
			[`${key}_major`, majorUnits(record[key])],
		]),
	);
}
