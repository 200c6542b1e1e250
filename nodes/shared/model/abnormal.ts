import type { ResultItem, TestResult } from './records/documents';

/** A value such as "<5" is outside only where every number that it allows would be. */
export function isOutsideRange(item: ResultItem): boolean {
	const { observation_value: value, observation_value_precision: precision } = item;
	if (typeof value !== 'number') return false;
	const lower = item.reference_range_lower_bound ?? -Infinity;
	const upper = item.reference_range_upper_bound ?? Infinity;
	if (precision === '<') return value <= lower;
	if (precision === '>') return value >= upper;
	return value < lower || value > upper;
}

/** The laboratory's flag decides. Where it set none, the range does. */
export function isAbnormal(item: ResultItem): boolean {
	return item.is_abnormal ?? isOutsideRange(item);
}

export function hasAbnormalItem({ test_result_items }: TestResult): boolean {
	return (test_result_items ?? []).some(isAbnormal);
}
