import { namesOf } from '../../shared/jobs/rows/patients';
import { givenKeys, NUMBERS } from '../../shared/verdicts/patientDetails';
import { testName } from './items';
import type { Line, Report } from './reports';
import { numberOf, panelOf } from './reports';

// Part of a report could pass for all of it, so one bad row holds back the others.

function isBad({ row }: Line): boolean {
	return row.outcome === 'rejected' || row.outcome === 'conflict';
}

function holdBack(report: Report, bad: Line | undefined): void {
	for (const { row } of report) {
		if (bad && row.isOpen) {
			row.end('rejected', `The report waits until ${bad.row.nameFor(row)} is corrected.`);
		}
	}
}

export function holdBackIfPartial(report: Report): void {
	holdBack(report, report.find(isBad));
}

/** Each thing that could be read of whose the row is. */
function identifiersOf({ row: { values } }: Line): string[] {
	const keys = givenKeys({ ...values, fullName: undefined, ...namesOf(values) });
	return (['wholeName', 'dateOfBirth', ...NUMBERS] as const).flatMap((trait) =>
		keys(trait).map((key) => `${trait} ${key}`),
	);
}

function placeKey(line: Line, whose: string, time?: string | null): string {
	return JSON.stringify([panelOf(line), whose, time ?? null]);
}

/** The bad rows that fit no report, under each place where theirs may be and then by test. */
function indexStrays(lines: Line[]): Map<string, Map<string, Line>> {
	const strays = new Map<string, Map<string, Line>>();
	let above: string[] = [];
	for (const line of lines) {
		const { patientId, item } = line;
		const own = patientId ? [patientId] : identifiersOf(line);
		// A sheet may name the patient only in a report's first row.
		if (own.length > 0) above = own;
		const isPlaced = numberOf(line) ?? (patientId && item.observed_at);
		if (isPlaced || !isBad(line) || !testName(item)) continue;
		for (const key of above.map((whose) => placeKey(line, whose, item.observed_at)))
			strays.set(key, (strays.get(key) ?? new Map<string, Line>()).set(testName(item), line));
	}
	return strays;
}

/** A row whose patient or time is unknown may be of any report that fits the rest and lacks its test. */
export function holdBackForStrays(reports: Report[], lines: Line[]): void {
	const strays = indexStrays(lines);
	if (strays.size === 0) return;
	for (const report of reports) {
		const tests = new Set(report.map(({ item }) => testName(item)));
		const places = report.flatMap((line) =>
			[line.patientId ?? [], identifiersOf(line)]
				.flat()
				.flatMap((whose) => [placeKey(line, whose, line.item.observed_at), placeKey(line, whose)]),
		);
		const candidates = [...new Set(places)].flatMap((key) => [...(strays.get(key) ?? [])]);
		holdBack(report, candidates.find(([test]) => !tests.has(test))?.[1]);
	}
}
