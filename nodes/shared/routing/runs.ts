import type { IExecuteFunctions, IExecuteSingleFunctions, INodeExecutionData } from 'n8n-workflow';

import { Failure, settle } from '../api/failure';
import { planBatches } from './batches';
import type { Call } from './call';
import type { RowResult } from './report';
import { Report } from './report';
import type { Row } from './row';
import { allRows, singleRow } from './row';
import type { Session } from './session';

const CONCURRENT_READS = 4;

async function runRow(session: Session, row: Row): Promise<RowResult> {
	const call = await settle(async () => await session.prepare(row));
	if (call instanceof Failure) return { row, outcomes: [call] };
	const outcomes = await settle(async () => await session.operation.run(call));
	return { row, call, outcomes: [outcomes].flat() };
}

/** Every item is checked before the first batch goes, so that a bad sheet is not half stored. */
async function runBatches(session: Session, rows: Row[]): Promise<INodeExecutionData[]> {
	const report = new Report(session);
	const byRow: INodeExecutionData[] = [];
	const finish = (results: RowResult[]): void => {
		for (const item of report.items(results))
			byRow[(item.pairedItem as { item: number }).item] = item;
	};

	const calls: Call[] = [];
	for (const row of rows) {
		const call = await settle(async () => await session.prepare(row));
		if (call instanceof Failure) finish([{ row, outcomes: [call] }]);
		else calls.push(call);
	}
	for (const batch of planBatches(calls)) {
		const outcomes = (await session.operation.runBatch?.(batch)) ?? [];
		finish(
			batch.map((call, at) => ({ row: call.row, call, outcomes: outcomes.slice(at, at + 1) })),
		);
	}
	return byRow;
}

/** All of a node's items in one loop: in input order, and no further than a failure that stops it. */
export async function runInOrder(
	context: IExecuteFunctions,
	session: Session,
): Promise<INodeExecutionData[]> {
	const rows = allRows(context);
	if (session.operation.runBatch) return await runBatches(session, rows);

	const report = new Report(session);
	const items: INodeExecutionData[] = [];
	for (const row of rows) {
		await session.pauseBetweenBatches(row);
		items.push(...report.items([await runRow(session, row)]));
	}
	return items;
}

/** n8n's routing engine starts all items at once. This lets them go a few at a time, as they came. */
export class RoutedRun {
	private readonly report: Report;
	private readonly waiting: Array<() => void> = [];
	private unfinished = 0;
	private stop?: Error;

	constructor(private readonly session: Session) {
		this.report = new Report(session);
	}

	get isFinished(): boolean {
		return this.unfinished === 0;
	}

	async submit(context: IExecuteSingleFunctions): Promise<INodeExecutionData[]> {
		const width = this.session.operation.method === 'GET' ? CONCURRENT_READS : 1;
		if (++this.unfinished > width) await new Promise<void>((go) => this.waiting.push(go));
		return await this.take(singleRow(context))
			.catch((error: Error) => {
				this.stop ??= error;
				throw error;
			})
			.finally(() => {
				this.unfinished--;
				this.waiting.shift()?.();
			});
	}

	private async take(row: Row): Promise<INodeExecutionData[]> {
		if (this.stop) throw this.stop;
		return this.report.items([await runRow(this.session, row)]);
	}
}
