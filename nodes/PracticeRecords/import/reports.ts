import type { IDataObject } from 'n8n-workflow';

import type { Group } from '../../shared/jobs/rows/row';
import type { ResultItem, TestResult } from '../../shared/model/records/documents';
import { RESULT_ITEM_KEYS } from '../../shared/model/records/documents';
import type { LabRow } from './items';
import { testKey, testName } from './items';

/** A row, and what it would file for whom. */
export interface Line {
	row: LabRow;
	item: ResultItem;
	patientId?: string;
	/** The patient's results that hold its test or its report already. */
	filedIn?: TestResult[];
}

/** The lines that become one result. */
export type Report = Group<Line>;

const REPORT_MARK = ' (report ';
const CORRECTION_MARK = 'Correction: ';
const DEFAULT_TITLE = 'Laboratory results';

export function panelOf({ row }: Line): string {
	return row.values.title?.toLowerCase() ?? '';
}

export function numberOf({ row }: Line): string | undefined {
	return row.values.report?.toLowerCase();
}

export function reportKey(line: Line): string | undefined {
	const { item, patientId } = line;
	return (
		numberOf(line) ?? (patientId && JSON.stringify([patientId, panelOf(line), item.observed_at]))
	);
}

/** A report's number ends its result's title, since the API does not give a description back. */
export function numberIn({ title }: TestResult): string | undefined {
	const at = title?.lastIndexOf(REPORT_MARK) ?? -1;
	return at < 0 ? undefined : title?.slice(at + REPORT_MARK.length, -1).toLowerCase();
}

/** Results of one second are told apart by their titles. */
export function oldestFirst(results: TestResult[]): TestResult[] {
	const rank = ({ created_at, title }: TestResult): number =>
		Date.parse(created_at ?? '') + Number(title?.startsWith(CORRECTION_MARK) ?? 0);
	return results.toSorted((one, other) => rank(one) - rank(other));
}

/** The latest of each filed item that the new ones leave standing, as it can be sent again. */
function restOfPanel(items: ResultItem[], filedIn: TestResult[]): IDataObject[] {
	const filed = oldestFirst(filedIn).flatMap((result) => result.test_result_items ?? []);
	const latest = new Map(filed.map((item) => [testKey(item), item]));
	// An item whose time is corrected has only its name in common with the one that it replaces.
	const retimed = new Set(items.filter((item) => !latest.has(testKey(item))).map(testName));
	for (const item of items) latest.delete(testKey(item));
	return [...latest.values()]
		.filter((item) => !retimed.has(testName(item)))
		.map((item) =>
			Object.fromEntries(RESULT_ITEM_KEYS.map((key) => [key, item[key] ?? undefined])),
		);
}

/**
 * The result that files the `due` lines of a report, with their items first. A correction is read
 * in place of what it corrects, so it carries the whole panel.
 */
export function resultOf(due: Report, whole: Line[]): IDataObject {
	const [{ row, patientId }] = due;
	const own = due.map(({ item }) => item);
	const isCorrection = due.some(
		({ item, filedIn }) => item.status === 'corrected' && filedIn?.length,
	);
	const filedIn = new Set(whole.flatMap((line) => line.filedIn ?? []));
	const items = [...own, ...(isCorrection ? restOfPanel(own, [...filedIn]) : [])];
	const panels = new Set(
		(isCorrection ? whole : due).flatMap((line) => line.row.values.title ?? []),
	);
	const name = [...panels].join(', ') || (items.length === 1 && row.values.test) || DEFAULT_TITLE;
	const number = row.values.report ? `${REPORT_MARK}${row.values.report})` : '';
	return {
		patient_id: patientId,
		title: (isCorrection ? CORRECTION_MARK : '') + name + number,
		test_result_items: items,
	};
}
