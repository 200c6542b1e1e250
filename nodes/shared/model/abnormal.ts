import type { ResultItem, TestResult } from './records/documents';

/** The API has no precision for these, so "≥60" is filed as text. */
const INCLUSIVE_BOUND = /^(?:(≥|>=)|≤|<=) ?(\d+(?:\.\d+)?)$/;

/** The least and the most that an item's value can be. A quantity such as "<5" is not negative. */
function spanOf(item: ResultItem): [least: number, most: number] | undefined {
	const { observation_value: value, observation_value_precision: precision } = item;
	if (typeof value === 'number') {
		if (precision === '<') return [value > 0 ? 0 : -Infinity, value];
		return [value, precision === '>' ? Infinity : value];
	}
	const [, isLeast, bound] = INCLUSIVE_BOUND.exec(item.observation_text ?? '') ?? [];
	if (!bound) return undefined;
	return isLeast ? [Number(bound), Infinity] : [0, Number(bound)];
}

/** Null where there is no range, or where a value such as "<5" may lie on either side of it. */
export function isOutsideRange(item: ResultItem): boolean | null {
	const lower = item.reference_range_lower_bound ?? -Infinity;
	const upper = item.reference_range_upper_bound ?? Infinity;
	const span = spanOf(item);
	if (!span || (lower === -Infinity && upper === Infinity)) return null;
	const [least, most] = span;
	const precision = item.observation_value_precision;
	if (most < lower || (precision === '<' && most === lower)) return true;
	if (least > upper || (precision === '>' && least === upper)) return true;
	return least >= lower && most <= upper ? false : null;
}

/** The laboratory's flag decides. Where it set none, the range does. */
export function isAbnormal(item: ResultItem): boolean | null {
	return item.is_abnormal ?? isOutsideRange(item);
}

/** False only where every item is known to be normal. A result that is only a file has none. */
export function hasAbnormalItem({ test_result_items }: TestResult): boolean | null {
	const verdicts = (test_result_items ?? []).map(isAbnormal);
	if (verdicts.includes(true)) return true;
	return verdicts.length === 0 || verdicts.includes(null) ? null : false;
}

/** Whether someone should look now. An item that is pending is judged when it has its finding. */
export function mayBeAbnormal({ test_result_items: items }: TestResult): boolean {
	return !items?.length || items.some((item) => isAbnormal(item) ?? item.status !== 'pending');
}
