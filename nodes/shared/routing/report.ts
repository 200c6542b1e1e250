import type { INodeExecutionData } from 'n8n-workflow';
import { NodeApiError, NodeOperationError } from 'n8n-workflow';

import { Failure } from '../api/failure';
import type { Call } from './call';
import type { Outcome } from './operation';
import type { Row } from './row';
import type { Session } from './session';

export interface RowResult {
	row: Row;
	/** Absent where the item failed its local checks. */
	call?: Call;
	outcomes: Outcome[];
}

function countOf(written: number): string {
	return written === 1 ? '1 item was written' : `${written} items were written`;
}

/** Only a batch's first failure is thrown, and the rest of it must not pass for written. */
function otherFailures(batch: RowResult[]): string {
	const failed = batch.filter(({ outcomes }) => outcomes.some((each) => each instanceof Failure));
	const others = failed.slice(1).map(({ row }) => row.index + 1);
	if (others.length === 0) return '';
	if (failed.length === batch.length) return ' Every item of its batch failed.';
	return ` These items failed too: ${others.join(', ')}.`;
}

/** Turns the results of one node run into n8n's items, or into the error that stops the workflow. */
export class Report {
	private written = 0;

	constructor(private readonly session: Session) {}

	items(results: RowResult[]): INodeExecutionData[] {
		this.written += results.filter(({ call }) => call?.written).length;
		return results.flatMap((result) =>
			result.outcomes.map((outcome) => ({
				...(outcome instanceof Failure ? this.failed(outcome, result, results) : outcome),
				pairedItem: { item: result.row.index },
			})),
		);
	}

	private failed(
		failure: Failure,
		{ row, call }: RowResult,
		batch: RowResult[],
	): INodeExecutionData {
		const { context, node } = this.session;
		const description = [this.stateOfWrite(failure, call), failure.description].join(' ').trim();
		const item = `item ${row.index + 1}`;

		if (context.continueOnFail() && failure.kind !== 'canceled') {
			// Any key beside `error` sends the item to the success output on n8n 1.x, or overwrites
			// one of the input's own on the error output.
			const message = `${failure.message} (${item})`;
			return { json: { error: failure.with({ message, description }).fullText } };
		}
		const progress = this.isWrite ? `; ${countOf(this.written)}` : '';
		const message = `${failure.message} (${item}${progress})`;
		const details = { description: description + otherFailures(batch), itemIndex: row.index };
		if (failure.status === undefined) throw new NodeOperationError(node, message, details);
		throw new NodeApiError(node, {}, { ...details, message, httpCode: String(failure.status) });
	}

	private get isWrite(): boolean {
		return this.session.operation.method !== 'GET';
	}

	private stateOfWrite(failure: Failure, call: Call | undefined): string {
		if (call?.written) return 'The write itself went through, so do not send this item again.';
		if (!this.isWrite || !failure.outcomeUnknown) return '';
		return 'This item is unconfirmed: the API may have stored it, so check before sending it in a new run.';
	}
}
