import type { IDataObject } from 'n8n-workflow';

import type { Entry } from '../../sheets/entries';
import { problemOf } from '../../sheets/entries';

export const OUTCOMES = ['created', 'found', 'updated', 'conflict', 'rejected', 'skipped'] as const;
export type RowOutcome = (typeof OUTCOMES)[number];

/** A row of a sheet on its way to an outcome. */
export class ImportRow<Values = unknown> {
	readonly problems: string[];
	/** The ids of the records that it stands for, as they become known. */
	readonly ids: IDataObject = {};
	/** Absent while the row may still be stored. */
	outcome?: RowOutcome;
	/** Its outcome is that of an earlier try. */
	wasReplayed = false;

	constructor(readonly entry: Entry<Values>) {
		this.problems = [...entry.problems];
		if (entry.isSkipped) this.outcome = 'skipped';
		else if (entry.problems.length > 0) this.outcome = 'rejected';
	}

	get values(): Partial<Values> {
		return this.entry.values;
	}

	get isOpen(): boolean {
		return this.outcome === undefined;
	}

	/** What `read` gives. If it refuses, the row is rejected with a sentence about `subject`. */
	attempt<T>(subject: string, read: () => T): T | undefined {
		try {
			return read();
		} catch (error) {
			this.end('rejected', problemOf(subject, error));
			return undefined;
		}
	}

	/** For reading a row whose faults are no problem, such as a canceled one. Nobody sees the copy. */
	scratchCopy(): ImportRow<Values> {
		return new ImportRow(this.entry);
	}

	/** Whether each of these cells is either blank or readable. */
	canRead(...fields: Array<keyof Values>): boolean {
		return !fields.some((field) => this.entry.unreadable.includes(field));
	}

	/** The first outcome stands. Later problems are added, so that one upload shows them all. */
	end(outcome: RowOutcome, ...problems: string[]): void {
		this.outcome ??= outcome;
		this.problems.push(...problems);
	}

	/** How a problem of `other` refers to this row. */
	nameFor(other: ImportRow<Values>): string {
		const { row, sheet } = this.entry;
		return sheet === other.entry.sheet ? `row ${row}` : `row ${row} of the sheet "${sheet}"`;
	}
}

export type Group<Row> = [Row, ...Row[]];

type KeyOf<Row, Key = string> = (row: Row) => Key | undefined;

/** Rows by their key, in the order given. A row with no key is left out. */
export function indexRows<Row, Key = string>(
	rows: Row[],
	keyOf: KeyOf<Row, Key>,
): Map<Key, Group<Row>> {
	const groups = new Map<Key, Group<Row>>();
	for (const row of rows) {
		const key = keyOf(row);
		if (key !== undefined && !groups.get(key)?.push(row)) groups.set(key, [row]);
	}
	return groups;
}

export function groupRows<Row>(rows: Row[], keyOf: KeyOf<Row>): Array<Group<Row>> {
	return [...indexRows(rows, keyOf).values()];
}

/** Ends rows that cannot all be right. Each is told of another. */
export function endAsConflict<Values>(
	rivals: Array<{ row: ImportRow<Values> }>,
	problem: (otherRow: string) => string,
): void {
	for (const { row } of rivals) {
		const other = rivals.find((each) => each.row !== row)?.row ?? row;
		row.end('conflict', problem(other.nameFor(row)));
	}
}
