import type { IDataObject } from 'n8n-workflow';

import type { ApiClient, ApiResponse } from '../../shared/api/client';
import { rivalWrites } from '../../shared/jobs/rivals';
import { identifyPatients } from '../../shared/jobs/rows/patients';
import type { Group } from '../../shared/jobs/rows/row';
import { groupRows, indexRows } from '../../shared/jobs/rows/row';
import type { PlannedRecord, PlannedWrite } from '../../shared/jobs/rows/writes';
import { UNCONFIRMED } from '../../shared/jobs/rows/writes';
import { API } from '../../shared/model/api';
import type { CreatedMany, ResultItem, TestResult } from '../../shared/model/records/documents';
import { resultLock } from '../resultLock';
import { filedResults } from './filed';
import type { LabRow } from './items';
import { findingKey, readItem, testKey, testName } from './items';

/** A row, and what it would file for whom. */
interface Line {
	row: LabRow;
	item: ResultItem;
	patientId?: string;
}

type Report = Group<Line>;

interface PlannedReport extends PlannedRecord {
	report: Report;
}

const REPORT_MARK = ' (report ';
const DEFAULT_TITLE = 'Laboratory results';

function open(lines: Line[]): Line[] {
	return lines.filter(({ row }) => row.isOpen);
}

function panelOf({ row }: Line): string {
	return row.values.title?.toLowerCase() ?? '';
}

function reportKey(line: Line): string | undefined {
	const { row, item, patientId } = line;
	if (row.values.report) return row.values.report.toLowerCase();
	return patientId && JSON.stringify([patientId, panelOf(line), item.observed_at]);
}

/** A report's number ends its result's title, since the API does not give a description back. */
function titleEnding({ row }: Line): string {
	return row.values.report ? `${REPORT_MARK}${row.values.report})` : '';
}

/** Whether a result is the line's report. Unknown unless both have a number. */
function isSameReport(line: Line, { title }: TestResult): boolean | undefined {
	if (!line.row.values.report || !title?.includes(REPORT_MARK)) return undefined;
	return title.toLowerCase().endsWith(titleEnding(line).toLowerCase());
}

function checkOnePatient(report: Report): void {
	const patients = groupRows(report, ({ patientId }) => patientId);
	if (patients.length < 2) return;
	for (const lines of patients) {
		const [other] = patients.find((each) => each !== lines) ?? lines;
		for (const { row } of lines) {
			row.end('conflict', `The same report is for another patient in ${other.row.nameFor(row)}.`);
		}
	}
}

function skipRepeats(lines: Line[]): void {
	const key = (line: Line): string =>
		JSON.stringify([reportKey(line), panelOf(line), testKey(line.item)]);
	for (const sameTest of groupRows(lines, key)) {
		const earlier = new Map<string, LabRow>();
		for (const { row, item } of sameTest) {
			const first = earlier.get(findingKey(item));
			if (first) row.end('skipped', `The row repeats ${first.nameFor(row)}.`);
			else {
				// After a correction, a return to an earlier finding is news.
				if (item.status === 'corrected') earlier.clear();
				earlier.set(findingKey(item), row);
			}
		}
	}
}

/** Whether a correction to another finding was filed after every item that has this one. */
function isOverruled(
	finding: ResultItem,
	filed: Array<{ result: TestResult; item: ResultItem }>,
): boolean {
	const agrees = ({ item }: { item: ResultItem }): boolean =>
		findingKey(item) === findingKey(finding);
	const same = filed.filter(agrees);
	return filed.some(
		(other) =>
			other.item.status === 'corrected' &&
			same.every(
				({ result }) =>
					result.id !== other.result.id &&
					Date.parse(result.created_at ?? '') <= Date.parse(other.result.created_at ?? ''),
			),
	);
}

/** `lines` are those of one patient. Only the `due` among them are ended. */
function compareWithFiled(lines: Line[], results: TestResult[], due: Set<Line>): void {
	const filed = results.flatMap((result) =>
		(result.test_result_items ?? []).map((item) => ({ result, item, isInSheet: false })),
	);
	const byTest = indexRows(filed, ({ item }) => testKey(item));
	const byFinding = indexRows(filed, ({ item }) => testName(item) + findingKey(item));
	// Two samples of one day can have the same test, and only their reports tell them apart.
	const filedLike = (line: Line): typeof filed =>
		(byTest.get(testKey(line.item)) ?? []).filter(
			({ result }) =>
				isSameReport(line, result) !== false &&
				(result.title ?? '').toLowerCase().includes(panelOf(line)),
		);
	const isFiledElsewhere = (line: Line): boolean =>
		(byFinding.get(testName(line.item) + findingKey(line.item)) ?? []).some(
			({ result, isInSheet }) => !isInSheet && isSameReport(line, result),
		);

	for (const line of lines) {
		const same = filedLike(line).filter(({ item }) => findingKey(item) === findingKey(line.item));
		for (const each of same) each.isInSheet = true;
		if (!same[0] || !due.has(line)) continue;
		line.row.ids.test_result_id = same[0].result.id;
		// It may be an old sheet or a second correction, and only a person can tell which.
		if (line.item.status === 'corrected' && isOverruled(line.item, filedLike(line))) {
			line.row.end(
				'found',
				'This result is filed, but was later corrected to another. If this one is right after all, file it again by hand.',
			);
		} else line.row.end('found');
	}
	for (const line of lines) {
		// A correction, or the end of a pending test, is filed beside what it replaces.
		if (!due.has(line) || !line.row.isOpen || line.item.status === 'corrected') continue;
		if (filedLike(line).some(({ item, isInSheet }) => !isInSheet && item.status !== 'pending')) {
			line.row.end(
				'conflict',
				'This test is already filed for that time with another result. To file this one too, give the row the status Corrected.',
			);
		} else if (isFiledElsewhere(line)) {
			line.row.end(
				'conflict',
				'This report already has this result, under another time or panel. To file this one too, give the row the status Corrected.',
			);
		}
	}
}

/** Part of a report could pass for all of it, so one bad row holds back the others. */
function holdBackIfPartial(report: Report): void {
	const bad = report.find(({ row }) => row.outcome === 'rejected' || row.outcome === 'conflict');
	for (const { row } of report) {
		if (bad && row.isOpen) {
			row.end('rejected', `The report waits until ${bad.row.nameFor(row)} is corrected.`);
		}
	}
}

function bodyOf(report: Report, shared: IDataObject): IDataObject {
	const panels = new Set(report.flatMap(({ row }) => row.values.title ?? []));
	const [first] = report;
	const { row, patientId } = first;
	const name = [...panels].join(', ') || (report.length === 1 && row.values.test) || DEFAULT_TITLE;
	return {
		...shared,
		patient_id: patientId,
		title: name + titleEnding(first),
		test_result_items: report.map(({ item }) => item),
	};
}

function plannedReport(report: Report, shared: IDataObject): PlannedReport {
	const rows = report.map(({ row }) => row);
	return { report, rows, body: bodyOf(report, shared), locks: [resultLock(report[0].patientId)] };
}

function finishBatch({ body }: ApiResponse<CreatedMany>, sent: PlannedReport[]): void {
	sent.forEach(({ report }, position) => {
		const reply = body.items?.find((item, index) => (item.position ?? index) === position);
		for (const { row } of report) {
			if (reply?.status === 'succeeded') row.ids.test_result_id = reply.test_result?.id;
			else row.end('rejected', 'The API did not confirm this report.', UNCONFIRMED);
		}
	});
}

/** `shared` holds the fields that every result gets. */
export async function planResults(
	api: ApiClient,
	rows: LabRow[],
	shared: IDataObject,
): Promise<PlannedWrite[]> {
	const items = rows.map(readItem);
	const patients = await identifyPatients(api, rows, { identifiers: 2 });
	const lines = rows.map((row, at): Line => ({
		row,
		item: items[at] ?? {},
		patientId: patients.get(row)?.id,
	}));
	const reports = groupRows(lines, reportKey);
	reports.forEach(checkOnePatient);

	skipRepeats(open(lines));
	const byPatient = indexRows(open(lines), ({ patientId }) => patientId);
	const earliest = open(lines).reduce(
		(first, { item }) => Math.min(first, Date.parse(item.observed_at ?? '')),
		Infinity,
	);
	const readAt = Date.now();
	const filed = await filedResults(api, [...byPatient.keys()], earliest);
	for (const [id, own] of byPatient) compareWithFiled(own, filed.get(id) ?? [], new Set(own));
	reports.forEach(holdBackIfPartial);

	async function lastCheck(batch: PlannedReport[]): Promise<void> {
		const due = new Set(batch.flatMap(({ report }) => report));
		const ids = [...new Set([...due].flatMap(({ patientId }) => patientId ?? []))];
		const rivals = new Set(
			(await rivalWrites(api, ids.map(resultLock), readAt)).map(({ lock }) => lock),
		);
		const changed = ids.filter((id) => rivals.has(resultLock(id)));
		// Others wait for these locks, so one list of the newest is better than a request for each.
		const recent = await filedResults(api, changed, readAt, 1);
		for (const id of changed) {
			const results = [...(recent.get(id) ?? []), ...(filed.get(id) ?? [])];
			compareWithFiled(byPatient.get(id) ?? [], results, due);
		}
		for (const planned of batch) {
			holdBackIfPartial(planned.report);
			const [first, ...others] = open(planned.report);
			if (first) Object.assign(planned, plannedReport([first, ...others], shared));
		}
	}
	const write: PlannedWrite<CreatedMany, PlannedReport> = {
		endpoint: API.testResults.createMany,
		outcome: 'created',
		isBatch: true,
		records: groupRows(open(lines), reportKey).map((report) => plannedReport(report, shared)),
		lastCheck,
		finish: finishBatch,
	};
	return [write];
}
