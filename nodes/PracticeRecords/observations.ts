import type { ResultItem } from '../shared/model/records/documents';
import { InvalidValue } from '../shared/values/invalidValue';
import { parseReferenceRange, parseResultValue } from '../shared/values/labResults';
import { parseNumber } from '../shared/values/numbers';
import { isBlank } from '../shared/values/text';

type Observation = Pick<
	ResultItem,
	| 'observation_value'
	| 'observation_value_precision'
	| 'observation_value_units'
	| 'observation_text'
	| 'is_abnormal'
>;

type Bounds = Pick<ResultItem, 'reference_range_lower_bound' | 'reference_range_upper_bound'>;

/** A result as a laboratory writes it, in the API's fields. Those that it does not state are absent. */
export function observationOf(written: unknown, statedUnits?: string): Observation {
	const { value, precision, units, isAbnormal, text } = parseResultValue(written, statedUnits);
	if (value === undefined) return { observation_text: text };
	// Units that are given twice need agree only in their letters.
	const isRestated = units?.toLowerCase() === statedUnits?.toLowerCase();
	return {
		observation_value: value,
		...(precision && { observation_value_precision: precision }),
		...(units && !isRestated && { observation_value_units: units }),
		...(isAbnormal !== undefined && { is_abnormal: isAbnormal }),
	};
}

export function boundsOf(range: unknown): Bounds {
	const { lower, upper, text } = parseReferenceRange(range);
	if (text !== undefined) {
		throw new InvalidValue('has no bounds', 'Write it like 3.5-5.3 or <30, or put it into Notes.');
	}
	return {
		...(lower !== undefined && { reference_range_lower_bound: lower }),
		...(upper !== undefined && { reference_range_upper_bound: upper }),
	};
}

export function upperBoundOf(given: unknown, lower?: unknown): Bounds {
	const upper = parseNumber(given);
	if (isBlank(lower) || parseNumber(lower) <= upper) return { reference_range_upper_bound: upper };
	throw new InvalidValue("is below 'Reference Range From'", 'Swap the two.');
}
