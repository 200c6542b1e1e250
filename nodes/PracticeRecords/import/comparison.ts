import { groupRows, indexRows } from '../../shared/jobs/rows/row';
import { ownerIds } from '../../shared/model/owners';
import type { ResultItem, TestResult } from '../../shared/model/records/documents';
import { londonTime } from '../../shared/values/dates';
import { findingKey, isCanceled, REMARK_FIELDS, remarksOf, testKey, testName } from './items';
import type { Line } from './reports';
import { numberIn, numberOf, oldestFirst, panelOf } from './reports';

interface FiledItem {
	result: TestResult;
	item: ResultItem;
	/** A row of the sheet has its value. */
	isInSheet: boolean;
	/** A row of the sheet says all that it does. */
	isSaid?: boolean;
}

const AS_CORRECTION = 'To file this one too, give the row the status Corrected.';

/** Whether a filed item says all that a row does. A sheet with no column for a remark takes none back. */
function says(filed: ResultItem, { row, item }: Line): boolean {
	const remarks = remarksOf(filed);
	const hasColumn = (at: number): boolean =>
		row.entry.fields.some((field) => REMARK_FIELDS[at]?.includes(field));
	return (
		findingKey(filed) === findingKey(item) &&
		remarksOf(item).every(
			(remark, at) =>
				(remark === undefined && !hasColumn(at)) || (remark ?? false) === (remarks[at] ?? false),
		)
	);
}

/** Whether a correction that says something else was filed after every item that says this. */
function isOverruled(same: FiledItem[], filed: FiledItem[]): boolean {
	return filed.some(
		(other) =>
			other.item.status === 'corrected' &&
			!other.isSaid &&
			same.every(
				({ result }) =>
					result.id !== other.result.id &&
					Date.parse(result.created_at ?? '') <= Date.parse(other.result.created_at ?? ''),
			),
	);
}

function endIfFiled(line: Line, filed: FiledItem[]): void {
	const { row } = line;
	const same = filed.filter((each) => says(each.item, line));
	if (!same[0]) return;
	row.ids.test_result_id = same[0].result.id;
	// It may be an old sheet or a second correction, and only a person can tell which.
	if (isOverruled(same, filed)) {
		row.end(
			'found',
			'This result is filed, but was later corrected to another. If this one is right after all, file it again by hand.',
		);
	} else row.end('found');
}

function findingOfDay(item: ResultItem): string {
	const [day] = londonTime(item.observed_at)?.split(',') ?? [];
	return JSON.stringify([day, testName(item), findingKey(item)]);
}

function isInTheWay({ item, isInSheet }: FiledItem): boolean {
	return !isInSheet && item.status !== 'pending';
}

/** An import withdraws nothing, so it says where the record still shows the result. */
function endIfWithdrawn({ row }: Line, filed: FiledItem[]): void {
	const standing = filed.findLast(({ isInSheet }) => !isInSheet);
	if (!standing) return;
	row.ids.test_result_id = standing.result.id;
	row.end('conflict', 'The result is canceled in the sheet, but is filed. Withdraw it by hand.');
}

/** `lines` and `results` are those of one patient. Only the `due` lines are ended. */
export function compareWithFiled(lines: Line[], results: TestResult[], due: Set<Line>): void {
	const filed = oldestFirst(results).flatMap((result) =>
		(result.test_result_items ?? []).map((item): FiledItem => ({ result, item, isInSheet: false })),
	);
	const byNumber = indexRows(results, numberIn);
	const byTest = indexRows(filed, ({ item }) => testKey(item));
	const inReport = (number: string | undefined, key: string): string =>
		JSON.stringify([number ?? '', key]);
	const byReportedTest = indexRows(filed, ({ result, item }) =>
		inReport(numberIn(result), testKey(item)),
	);
	const byReportedName = indexRows(filed, ({ result, item }) =>
		inReport(numberIn(result), testName(item)),
	);
	// Two samples of one day can have the same test, and only their reports tell them apart.
	const filedLike = (line: Line): FiledItem[] => {
		const [number, key] = [numberOf(line), testKey(line.item)];
		const like = number
			? [undefined, number].flatMap((each) => byReportedTest.get(inReport(each, key)) ?? [])
			: (byTest.get(key) ?? []);
		return like.filter(({ result }) => (result.title ?? '').toLowerCase().includes(panelOf(line)));
	};
	const isFiledElsewhere = (line: Line): boolean =>
		Boolean(numberOf(line)) &&
		(byReportedName.get(inReport(numberOf(line), testName(line.item))) ?? []).some(isInTheWay);

	const byFindingOfDay = indexRows(filed, ({ item }) => findingOfDay(item));
	// With no number, only the same finding on the same day points to a corrected time or panel.
	const mayBeFiledElsewhere = (line: Line): boolean =>
		!numberOf(line) &&
		filed.length > 0 &&
		(byFindingOfDay.get(findingOfDay(line.item)) ?? []).some(isInTheWay);

	const compared = lines.map((line) => ({ line, like: filedLike(line) }));
	const wanted = compared.filter(({ line }) => !isCanceled(line.row));
	for (const { line, like } of wanted) {
		line.filedIn = [
			...like.map(({ result }) => result),
			...(byNumber.get(numberOf(line) ?? '') ?? []),
		];
		for (const each of like) {
			each.isInSheet ||= findingKey(each.item) === findingKey(line.item);
			each.isSaid ||= says(each.item, line);
		}
	}
	for (const { line, like } of wanted) if (due.has(line)) endIfFiled(line, like);
	for (const { line, like } of compared) {
		const { row, item } = line;
		if (!due.has(line) || !row.isOpen) continue;
		const latest = like.at(-1);
		if (isCanceled(row)) endIfWithdrawn(line, like);
		// A correction, or the end of a pending test, is filed beside what it replaces.
		else if (item.status === 'corrected') continue;
		else if (latest && findingKey(latest.item) === findingKey(item)) {
			// Only its comment, range or flag is new, which laboratories seldom mark as a correction.
			if (item.status !== 'pending') item.status = 'corrected';
		} else if (like.some(isInTheWay)) {
			row.end(
				'conflict',
				`This test is already filed for that time with another result. ${AS_CORRECTION}`,
			);
		} else if (isFiledElsewhere(line)) {
			row.end(
				'conflict',
				`This report already has this test, under another time or panel. ${AS_CORRECTION}`,
			);
		} else if (mayBeFiledElsewhere(line)) {
			row.end(
				'conflict',
				'This result is already filed on that day, under another time or panel. If this row corrects it, give it the status Corrected. If it is a further sample, add a row for the filed one.',
			);
		}
	}
}

/** One of the two records has someone else's result. */
export function endIfOnAnotherRecord(lines: Line[], results: TestResult[]): void {
	const byNumber = indexRows(results, numberIn);
	for (const report of groupRows(lines, numberOf)) {
		const owners = (byNumber.get(numberOf(report[0]) ?? '') ?? []).flatMap((result) =>
			ownerIds(result, 'patient'),
		);
		for (const { row, patientId } of report) {
			if (!row.isOpen || owners.every((id) => id === patientId)) continue;
			row.end(
				'conflict',
				"This report is already on another patient's record. If it was misfiled, take it off that record by hand. If two laboratories use the same number, add the laboratory's name to it.",
			);
		}
	}
}
