import { groupRows, indexRows } from '../../shared/jobs/rows/row';
import { ownerIds } from '../../shared/model/owners';
import type { ResultItem, TestResult } from '../../shared/model/records/documents';
import { findingKey, isCanceled, remarksOf, testKey, testName } from './items';
import type { Line } from './reports';
import { numberIn, numberOf, oldestFirst, panelOf } from './reports';

interface FiledItem {
	result: TestResult;
	item: ResultItem;
	/** A row of the sheet has its value. */
	isInSheet: boolean;
}

const AS_CORRECTION = 'To file this one too, give the row the status Corrected.';

/** Whether a filed item says all that a row does. Only a correction takes a remark back. */
function says(filed: ResultItem, own: ResultItem): boolean {
	const remarks = remarksOf(filed);
	const isSilent = (remark: unknown): boolean => remark === undefined && own.status !== 'corrected';
	return (
		findingKey(filed) === findingKey(own) &&
		remarksOf(own).every(
			(remark, at) => isSilent(remark) || (remark ?? false) === (remarks[at] ?? false),
		)
	);
}

/** Whether a correction that says something else was filed after every item that says this. */
function isOverruled(same: FiledItem[], filed: FiledItem[]): boolean {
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

function endIfFiled({ row, item }: Line, filed: FiledItem[]): void {
	const same = filed.filter((each) => says(each.item, item));
	if (!same[0]) return;
	row.ids.test_result_id = same[0].result.id;
	// It may be an old sheet or a second correction, and only a person can tell which.
	if (item.status === 'corrected' && isOverruled(same, filed)) {
		row.end(
			'found',
			'This result is filed, but was later corrected to another. If this one is right after all, file it again by hand.',
		);
	} else row.end('found');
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
	const findingIn = (number: string | undefined, item: ResultItem): string | undefined =>
		number && JSON.stringify([number, testName(item), findingKey(item)]);
	const byFinding = indexRows(filed, ({ result, item }) => findingIn(numberIn(result), item));
	// Two samples of one day can have the same test, and only their reports tell them apart.
	const filedLike = (line: Line): FiledItem[] =>
		(byTest.get(testKey(line.item)) ?? []).filter(({ result }) => {
			const [own, its] = [numberOf(line), numberIn(result)];
			return (
				(!own || !its || own === its) && (result.title ?? '').toLowerCase().includes(panelOf(line))
			);
		});

	for (const line of lines.filter(({ row }) => !isCanceled(row))) {
		const like = filedLike(line);
		line.filedIn = [
			...like.map(({ result }) => result),
			...(byNumber.get(numberOf(line) ?? '') ?? []),
		];
		for (const each of like) each.isInSheet ||= findingKey(each.item) === findingKey(line.item);
		if (due.has(line)) endIfFiled(line, like);
	}
	for (const line of lines.filter((each) => due.has(each) && each.row.isOpen)) {
		const { row, item } = line;
		const like = filedLike(line);
		const latest = like.at(-1);
		if (isCanceled(row)) endIfWithdrawn(line, like);
		// A correction, or the end of a pending test, is filed beside what it replaces.
		else if (item.status === 'corrected') continue;
		else if (latest && findingKey(latest.item) === findingKey(item)) {
			// Only its comment, range or flag is new, which laboratories seldom mark as a correction.
			if (item.status !== 'pending') item.status = 'corrected';
		} else if (like.some((each) => !each.isInSheet && each.item.status !== 'pending')) {
			row.end(
				'conflict',
				`This test is already filed for that time with another result. ${AS_CORRECTION}`,
			);
		} else if (
			byFinding.get(findingIn(numberOf(line), item) ?? '')?.some((each) => !each.isInSheet)
		) {
			row.end(
				'conflict',
				`This report already has this result, under another time or panel. ${AS_CORRECTION}`,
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
