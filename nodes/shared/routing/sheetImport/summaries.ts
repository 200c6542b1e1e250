import type { IDataObject } from 'n8n-workflow';

import type { Call } from '../operation';
import type { UnsentWrite } from '../summary';
import { expectSummary, summaryOf } from '../summary';
import type { ImportRow } from './row';
import type { PlannedWrite } from './writes';

const WITHOUT_WRITE: Record<string, string | undefined> = {
	found: 'Would change nothing, because the practice already has what this row holds.',
	skipped: 'Would skip this row.',
};

/** A batch holds test results, and each of its rows is one item of one of them, in order. */
function shareOfEachRow({ request, rows, isBatch }: PlannedWrite): UnsentWrite[] {
	if (!isBatch) return rows.map(() => request);
	return (request.body?.items as IDataObject[]).flatMap((result) =>
		(result.test_result_items as IDataObject[]).map((item) => ({
			...request,
			body: { ...result, test_result_items: [item] },
		})),
	);
}

/** The summary of each row of a dry run, once its writes have been rehearsed. */
export async function summariesOf<Values>(
	call: Call<object>,
	rows: Array<ImportRow<Values>>,
	writes: PlannedWrite[],
): Promise<string[]> {
	const unsent = new Map<unknown, UnsentWrite | undefined>();
	for (const write of writes) {
		const shares = shareOfEachRow(write).map((share) => ({
			...share,
			body: { ...share.body, ...(call.settings.extraFields as IDataObject) },
		}));
		write.rows.forEach((row, at) => unsent.set(row, shares[at]));
		for (const { ids, body } of shares) expectSummary(call, { ...body, ...ids });
	}
	const summaries: string[] = [];
	for (const row of rows) {
		const write = (row.outcome === 'created' || row.outcome === 'updated') && unsent.get(row);
		const verdict = WITHOUT_WRITE[row.outcome ?? ''] ?? 'Would not import this row.';
		summaries.push(write ? await summaryOf(call, write) : [verdict, ...row.problems].join(' '));
	}
	return summaries;
}
