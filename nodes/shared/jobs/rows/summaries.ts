import type { IDataObject } from 'n8n-workflow';

import type { Call } from '../call';
import type { UnsentWrite } from '../summary';
import { expectSummary, summaryOf } from '../summary';
import type { ImportRow } from './row';
import type { PlannedRecord, PlannedWrite } from './writes';

function withoutWrite({ outcome, problems }: Pick<ImportRow, 'outcome' | 'problems'>): string {
	if (outcome === 'skipped') return 'Would skip this row.';
	if (outcome !== 'found') return 'Would not import this row.';
	return problems.length > 0
		? 'Would change nothing. The practice already has this record, and what differs would not be stored.'
		: 'Would change nothing, because the practice already has what this row holds.';
}

/** A record in a batch is a test result, and each of its rows is one of its items, in order. */
function shareOfEachRow({ endpoint, isBatch }: PlannedWrite, record: PlannedRecord): UnsentWrite[] {
	const { ids, body, rows } = record;
	if (!isBatch) return rows.map(() => ({ endpoint, ids, body }));
	return (body.test_result_items as IDataObject[]).map((item) => ({
		endpoint,
		body: { ...body, test_result_items: [item] },
	}));
}

/** The summary of each row of a dry run, once its writes have been rehearsed. */
export async function summariesOf<Values>(
	call: Call<object>,
	rows: Array<ImportRow<Values>>,
	writes: PlannedWrite[],
): Promise<string[]> {
	const unsent = new Map<unknown, UnsentWrite | undefined>();
	for (const write of writes) {
		for (const record of write.records) {
			const shares = shareOfEachRow(write, record).map((share) => ({
				...share,
				body: { ...share.body, ...(call.settings.extraFields as IDataObject) },
			}));
			record.rows.forEach((row, at) => unsent.set(row, shares[at]));
			for (const { ids, body } of shares) expectSummary(call, { ...body, ...ids });
		}
	}
	const summaries: string[] = [];
	for (const row of rows) {
		const write = (row.outcome === 'created' || row.outcome === 'updated') && unsent.get(row);
		summaries.push(
			write ? await summaryOf(call, write) : [withoutWrite(row), ...row.problems].join(' '),
		);
	}
	return summaries;
}
