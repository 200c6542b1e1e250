import type { IDataObject, INodeExecutionData } from 'n8n-workflow';

import type { RunContext } from '../../jobs/inputItem';
import type { ImportRow, RowOutcome } from '../../jobs/rows/row';
import { groupRows, OUTCOMES } from '../../jobs/rows/row';
import type { PlannedWrite } from '../../jobs/rows/writes';
import { correctionsWorkbook } from '../../sheets/corrections';
import { correctionsToShow } from '../testRun';

const XLSX_TYPE = 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet';

export function itemOf<Values>(
	row: ImportRow<Values>,
	itemIndex: number,
	extras?: IDataObject,
): INodeExecutionData {
	const { entry, outcome, problems, ids } = row;
	return {
		json: {
			sheet: entry.sheet,
			row: entry.row,
			outcome,
			problems,
			...ids,
			...(row.wasReplayed && { was_replayed: true }),
			cells: entry.cells,
			ignored_columns: entry.ignoredColumns,
			...extras,
		},
		pairedItem: { item: entry.itemIndex ?? itemIndex },
	};
}

/** The rows by their outcome, and the records that they made: a test result may have many rows. */
export function totalsOf<Values>(
	rows: Array<ImportRow<Values>>,
	writes: PlannedWrite[],
): IDataObject {
	const recordOf = new Map<unknown, unknown>(
		writes.flatMap(({ records }) =>
			records.flatMap((record) => record.rows.map((row) => [row, record] as const)),
		),
	);
	const ended = (wanted: RowOutcome): Array<ImportRow<Values>> =>
		rows.filter(({ outcome }) => outcome === wanted);
	// A row that an earlier try stored is in no write, and has its record's ID.
	const records = (outcome: RowOutcome): number =>
		new Set(ended(outcome).map((row) => recordOf.get(row) ?? JSON.stringify(row.ids))).size;
	return {
		rows: rows.length,
		...Object.fromEntries(OUTCOMES.map((outcome) => [outcome, ended(outcome).length])),
		records_created: records('created'),
		records_updated: records('updated'),
	};
}

/** Such as "10 created, 2 rejected". */
export function tally<Values>(rows: Array<ImportRow<Values>>): string {
	return groupRows(rows, ({ outcome }) => outcome)
		.map((group) => `${group.length} ${group[0].outcome}`)
		.join(', ');
}

/** A skipped row is left out: it was hidden, say, and would not be in the new sheet. */
export async function correctionsOf<Values>(
	context: RunContext,
	rows: Array<ImportRow<Values>>,
	binaryField: string,
): Promise<INodeExecutionData['binary']> {
	const corrections = rows
		.filter(
			({ outcome, problems }) =>
				problems.length > 0 && outcome !== 'skipped' && outcome !== 'updated',
		)
		.map(({ entry, problems }) => ({ ...entry, problems }));
	if (corrections.length === 0) return undefined;
	const bytes = correctionsWorkbook(await correctionsToShow(context, corrections));
	return {
		[binaryField]: await context.helpers.prepareBinaryData(
			bytes,
			'rows-to-correct.xlsx',
			XLSX_TYPE,
		),
	};
}
