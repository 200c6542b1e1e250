import type { ImportRow } from '../../shared/jobs/rows/row';
import type { ResultItem } from '../../shared/model/records/documents';
import { joinMoments } from '../../shared/sheets/timeColumns';
import { rangeStartIn } from '../../shared/values/dates';
import { InvalidValue } from '../../shared/values/invalidValue';
import { differsFromNorm, findFlag, soundsAbnormal } from '../../shared/values/labResults';
import { htmlToText } from '../../shared/values/text';
import { observationOf } from '../observations';
import type { LabValues } from './layout';

export type LabRow = ImportRow<LabValues>;

function agreed<T>(one: T | undefined, other: T | undefined, about: string): T | undefined {
	if (one === undefined || other === undefined || one === other) return one ?? other;
	throw new InvalidValue(`contradicts the row's ${about}`, 'Correct one of them.');
}

/** Clocks differ, and a laboratory may round a time up. */
const FUTURE_ALLOWED_MS = 15 * 60_000;

function readTime(row: LabRow): string | undefined {
	const { collected, time, zone } = row.values;
	if (!row.canRead('collected', 'time', 'zone')) return undefined;
	// Without it, the same finding on another day could not be told from a second upload.
	return row.attempt('The time of collection', () => {
		const at = rangeStartIn(...joinMoments(collected, time, zone));
		if (Date.parse(at) <= Date.now() + FUTURE_ALLOWED_MS) return at;
		throw new InvalidValue('is in the future', 'Check the date.');
	});
}

function withComparator(result: string, comparator = ''): string {
	const own = /^[<>≤≥]=?/.exec(result)?.[0].replace('<=', '≤').replace('>=', '≥');
	if (!comparator || !/^[<>≤≥=\d.+-]/.test(result)) return result;
	agreed(own, comparator, 'comparator');
	return own ? result : comparator + result;
}

/** Several columns may give one result: as a number, as it was reported, and in words. */
function observationIn({ result = [], comparator, units }: Partial<LabValues>): ResultItem {
	return result.reduce<ResultItem>((known, written) => {
		const next = observationOf(withComparator(written, comparator), units);
		agreed(known.observation_value, next.observation_value, 'other result');
		agreed(known.observation_value_precision, next.observation_value_precision, 'other result');
		const texts = new Map(
			[next, known].flatMap(({ observation_text: text }) =>
				text ? [[lowerCase(text), text]] : [],
			),
		);
		return {
			...known,
			...next,
			...(texts.size > 0 && { observation_text: [...texts.values()].reverse().join(', ') }),
		};
	}, {});
}

function readFinding(row: LabRow): ResultItem | undefined {
	const { result, units, isAbnormal, interpretation, status } = row.values;
	if (result === undefined && status !== 'pending' && row.canRead('result')) {
		row.end('rejected', 'The result is empty. Fill it in, or give the row the status Pending.');
	}
	return row.attempt('The result', () => {
		const found = observationIn(row.values);
		// A number beside "≥60" is only its bound.
		if (/^([≤≥]|[<>]=)/.test(found.observation_text ?? '')) delete found.observation_value;
		const words = [
			interpretation,
			found.observation_value === undefined ? '' : found.observation_text,
		];
		const interpreted =
			words.some((text) => soundsAbnormal(text ?? '')) || findFlag(interpretation ?? '');
		return {
			...found,
			observation_value_units: agreed(found.observation_value_units, units, 'units'),
			is_abnormal: agreed(found.is_abnormal, interpreted || (isAbnormal ?? interpreted), 'flag'),
		};
	});
}

/** A range that the API's bounds cannot hold is kept in words. So is one in other units. */
function rangeOf(
	{ range, lowerBound, upperBound }: Partial<LabValues>,
	units?: string | null,
): { bounds: ResultItem; words?: string } {
	const isInOtherUnits = range?.units && units && lowerCase(range.units) !== lowerCase(units);
	if (isInOtherUnits) return { bounds: {}, words: range.written };
	const bounds = {
		reference_range_lower_bound: range?.lower ?? lowerBound,
		reference_range_upper_bound: range?.upper ?? upperBound,
	};
	return { bounds, words: range?.text };
}

/** The API's bounds are within the range, where 14 is outside "<14". */
function isOnExcludedBound(finding: ResultItem, bounds: ResultItem, range = ''): true | undefined {
	const { observation_value: value, observation_value_precision: precision } = finding;
	const bound = bounds.reference_range_upper_bound ?? bounds.reference_range_lower_bound;
	const isExact = value !== undefined && (precision ?? '=') === '=';
	return (isExact && value === bound && /^\W?[<>](?!=)/.test(range)) || undefined;
}

/** The row as an item of a result, with whatever of it could be read. */
export function readItem(row: LabRow): ResultItem {
	const {
		test,
		code,
		range,
		lowerBound = -Infinity,
		upperBound = Infinity,
		interpretation,
		status,
		notes,
	} = row.values;
	if (!test && !code && row.canRead('test', 'code')) row.end('rejected', 'The test is not named.');
	if (lowerBound > upperBound)
		row.end('rejected', 'The reference range has its higher bound first.');
	const finding = readFinding(row) ?? {};
	const { bounds, words } = rangeOf(row.values, finding.observation_value_units);
	const { observation_text: text, is_abnormal: flag } = finding;
	const remarks = [
		notes,
		interpretation && findFlag(interpretation) === undefined && `Interpretation: ${interpretation}`,
		words && `Reference range: ${words}`,
	];
	return {
		observation_name: test,
		observation_code: code,
		...finding,
		is_abnormal:
			flag ??
			(text && words
				? differsFromNorm(text, words)
				: isOnExcludedBound(finding, bounds, range?.written)),
		...bounds,
		observed_at: readTime(row),
		status,
		notes: remarks.filter(Boolean).join('\n') || undefined,
	};
}

export function isCanceled({ values }: LabRow): boolean {
	return values.isCanceled === true || values.status === 'canceled';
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

/** The same for two items that have the same value. */
export function findingKey(item: ResultItem): string {
	return JSON.stringify([
		item.observation_value ?? null,
		item.observation_value_precision ?? '=',
		lowerCase(item.observation_text),
		lowerCase(item.observation_value_units),
		item.status === 'pending',
	]);
}

/** For each of `remarksOf`, the fields that can give it. */
export const REMARK_FIELDS: Array<Array<keyof LabValues>> = [
	['isAbnormal', 'interpretation'],
	['range', 'lowerBound'],
	['range', 'upperBound'],
	['notes'],
];

/** What an item says about its value. The API may tidy a comment, so only its words count. */
export function remarksOf(item: ResultItem): unknown[] {
	return [
		item.is_abnormal,
		item.reference_range_lower_bound,
		item.reference_range_upper_bound,
		lowerCase(htmlToText(item.notes ?? '')).replace(/\s/g, '') || undefined,
	].map((remark) => remark ?? undefined);
}
