import type { ImportRow } from '../../shared/jobs/rows/row';
import type { ResultItem } from '../../shared/model/records/documents';
import { joinMoments } from '../../shared/sheets/timeColumns';
import { parseRangeStart } from '../../shared/values/dates';
import { InvalidValue } from '../../shared/values/invalidValue';
import { observationOf } from '../observations';
import type { LabValues } from './layout';

export type LabRow = ImportRow<LabValues>;

function agreed<T>(one: T | undefined, other: T | undefined, about: string): T | undefined {
	if (one === undefined || other === undefined || one === other) return one ?? other;
	throw new InvalidValue(`contradicts the row's ${about}`, 'Correct one of them.');
}

function readTime(row: LabRow): string | undefined {
	const { collected, time } = row.values;
	if (!row.canRead('collected', 'time')) return undefined;
	// Without it, the same finding on another day could not be told from a second upload.
	return row.attempt('The time of collection', () => parseRangeStart(joinMoments(collected, time)));
}

function readFinding(row: LabRow): ResultItem | undefined {
	const { result, units, isAbnormal, range, lowerBound, upperBound, status } = row.values;
	if (result === undefined && status !== 'pending' && row.canRead('result')) {
		row.end('rejected', 'The result is empty. Fill it in, or give the row the status Pending.');
	}
	return row.attempt('The result', () => {
		const found = result === undefined ? {} : observationOf(result, units);
		return {
			...found,
			observation_value_units: agreed(found.observation_value_units, units, 'units'),
			is_abnormal: agreed(found.is_abnormal, isAbnormal, 'flag'),
			reference_range_lower_bound: range?.lower ?? lowerBound,
			reference_range_upper_bound: range?.upper ?? upperBound,
		};
	});
}

/** The row as an item of a result, with whatever of it could be read. */
export function readItem(row: LabRow): ResultItem {
	const {
		test,
		code,
		range,
		lowerBound = -Infinity,
		upperBound = Infinity,
		status,
		notes,
	} = row.values;
	if (!test && !code && row.canRead('test', 'code')) row.end('rejected', 'The test is not named.');
	if (lowerBound > upperBound)
		row.end('rejected', 'The reference range has its higher bound first.');
	const remarks = [notes, range?.text && `Reference range: ${range.text}`].filter(Boolean);
	return {
		observation_name: test,
		observation_code: code,
		...readFinding(row),
		observed_at: readTime(row),
		status,
		notes: remarks.join('\n') || undefined,
	};
}

function lowerCase(text: string | null | undefined): string {
	return text?.trim().toLowerCase() ?? '';
}

export function testName({ observation_name, observation_code }: ResultItem): string {
	return lowerCase(observation_name || observation_code);
}

/** The same for two items that report one test at one time. */
export function testKey(item: ResultItem): string {
	return `${Date.parse(item.observed_at ?? '')} ${testName(item)}`;
}

/** The same for two items that say the same. */
export function findingKey(item: ResultItem): string {
	return JSON.stringify([
		item.observation_value ?? null,
		item.observation_value_precision ?? '=',
		lowerCase(item.observation_text),
		lowerCase(item.observation_value_units),
		item.is_abnormal ?? false,
		item.status === 'pending',
	]);
}
