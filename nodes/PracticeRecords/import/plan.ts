import type { IDataObject } from 'n8n-workflow';

import type { ApiClient, ApiResponse } from '../../shared/api/client';
import { rivalWrites } from '../../shared/jobs/rivals';
import { identifyPatients } from '../../shared/jobs/rows/patients';
import { endAsConflict, groupRows, indexRows } from '../../shared/jobs/rows/row';
import type { PlannedRecord, PlannedWrite } from '../../shared/jobs/rows/writes';
import { UNCONFIRMED } from '../../shared/jobs/rows/writes';
import { API } from '../../shared/model/api';
import type { CreatedMany } from '../../shared/model/records/documents';
import { resultLock } from '../resultLock';
import { compareWithFiled, endIfOnAnotherRecord } from './comparison';
import { filedResults, resultsSince } from './filed';
import type { LabRow } from './items';
import { findingKey, isCanceled, readItem, remarksOf, testKey } from './items';
import { holdBackForStrays, holdBackIfPartial } from './partialReports';
import type { Line, Report } from './reports';
import { numberOf, panelOf, reportKey, resultOf } from './reports';

interface PlannedReport extends PlannedRecord {
	/** The lines that are still to be filed. */
	report: Report;
	whole: Report;
}

const HOUR_MS = 3_600_000;

function open(lines: Line[]): Line[] {
	return lines.filter(({ row }) => row.isOpen);
}

function checkBorn({ row, item }: Line, born?: string | null): void {
	// A day alone is London's midnight, which in summer is the day before in UTC.
	if (born && Date.parse(item.observed_at ?? '') < Date.parse(born) - HOUR_MS)
		row.end('rejected', "The time of collection is before the patient's birth. Check the date.");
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

function byTest(lines: Line[]): Report[] {
	return groupRows(lines, (line) =>
		JSON.stringify([reportKey(line), panelOf(line), testKey(line.item)]),
	);
}

function skipRepeats(lines: Line[]): void {
	for (const sameTest of byTest(lines)) {
		const earlier = new Map<string, LabRow>();
		for (const { row, item } of sameTest) {
			const content = JSON.stringify([findingKey(item), remarksOf(item)]);
			const first = earlier.get(content);
			if (first) row.end('skipped', `The row repeats ${first.nameFor(row)}.`);
			else {
				// After a correction, a return to an earlier finding is news.
				if (item.status === 'corrected') earlier.clear();
				earlier.set(content, row);
			}
		}
	}
}

/** Rows about one test of one report, of which nothing says which is the last word. */
function endContradictions(lines: Line[]): void {
	for (const sameTest of byTest(lines.filter(({ patientId }) => patientId))) {
		const canceled = new Map(
			sameTest.filter(({ row }) => isCanceled(row)).map(({ item, row }) => [findingKey(item), row]),
		);
		const standing = sameTest.filter(({ row }) => !isCanceled(row));
		for (const { row, item } of standing) {
			const other = canceled.get(findingKey(item))?.nameFor(row);
			if (other)
				row.end('conflict', `This result is canceled in ${other}. Keep the row that is right.`);
		}
		const numbers = standing.filter(
			({ item }) => item.observation_value !== undefined && (item.status ?? 'final') === 'final',
		);
		if (numberOf(sameTest[0]) && groupRows(numbers, ({ item }) => findingKey(item)).length > 1)
			endAsConflict(
				numbers,
				(other) =>
					`This report has another value for the test in ${other}. Give the right one the status Corrected.`,
			);
	}
}

/** Nothing, where no line of the report is left to file. */
function planReport(whole: Report, shared: IDataObject): PlannedReport[] {
	const [first, ...others] = open(whole);
	if (!first) return [];
	const report: Report = [first, ...others];
	const rows = report.map(({ row }) => row);
	const body = { ...shared, ...resultOf(report, whole) };
	return [{ report, whole, rows, body, locks: [resultLock(first.patientId)] }];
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
	const copies = new Map(rows.filter(isCanceled).map((row) => [row, row.scratchCopy()]));
	const read = (row: LabRow): LabRow => copies.get(row) ?? row;
	const lines = rows.map((row): Line => ({ row, item: readItem(read(row)) }));
	const patients = await identifyPatients(api, rows.map(read), { identifiers: 2 });
	for (const line of lines) {
		const patient = patients.get(read(line.row));
		line.patientId = patient?.id;
		if (!copies.has(line.row)) checkBorn(line, patient?.date_of_birth);
	}
	const wanted = lines.filter(({ row }) => !copies.has(row));
	const reports = groupRows(wanted, reportKey);
	reports.forEach(checkOnePatient);
	skipRepeats(open(wanted));
	endContradictions(open(lines));

	const sought = open(lines).filter(({ patientId, item }) => patientId && item.observed_at);
	const byPatient = indexRows(sought, ({ patientId }) => patientId);
	const earliest = sought.reduce(
		(first, { item }) => Math.min(first, Date.parse(item.observed_at ?? '')),
		Infinity,
	);
	const readAt = Date.now();
	// Only the whole practice's results show on whose record a report's number is.
	const everyones = sought.some(numberOf) ? await resultsSince(api, earliest) : undefined;
	const filed = await filedResults(api, [...byPatient.keys()], earliest, { everyones });
	for (const [id, own] of byPatient) compareWithFiled(own, filed.get(id) ?? [], new Set(own));
	endIfOnAnotherRecord(wanted, everyones ?? []);
	for (const row of copies.keys())
		if (row.isOpen)
			row.end(
				'skipped',
				`${row.entry.quotes.isCanceled ?? row.entry.quotes.status}, so the result is not filed.`,
			);
	reports.forEach(holdBackIfPartial);
	holdBackForStrays(reports, wanted);

	async function lastCheck(batch: PlannedReport[]): Promise<void> {
		const due = new Set(batch.flatMap(({ report }) => report));
		const ids = [...new Set([...due].flatMap(({ patientId }) => patientId ?? []))];
		const rivals = new Set(
			(await rivalWrites(api, ids.map(resultLock), readAt)).map(({ lock }) => lock),
		);
		const changed = ids.filter((id) => rivals.has(resultLock(id)));
		// Others wait for these locks, so one list of the newest is better than a request for each.
		const recent = await filedResults(api, changed, readAt, { fewPatients: 1 });
		for (const id of changed) {
			const results = [...(recent.get(id) ?? []), ...(filed.get(id) ?? [])];
			compareWithFiled(byPatient.get(id) ?? [], results, due);
		}
		for (const planned of batch) {
			holdBackIfPartial(planned.report);
			Object.assign(planned, ...planReport(planned.whole, shared));
		}
	}
	const write: PlannedWrite<CreatedMany, PlannedReport> = {
		endpoint: API.testResults.createMany,
		outcome: 'created',
		isBatch: true,
		records: reports.flatMap((report) => planReport(report, shared)),
		lastCheck,
		finish: finishBatch,
	};
	return [write];
}
