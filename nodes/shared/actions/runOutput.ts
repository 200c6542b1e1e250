import type { INodeExecutionData } from 'n8n-workflow';

import { Failure } from '../api/failure';
import { nodeError } from '../api/nodeError';
import { hasPlainErrors, plainText } from '../api/plainErrors';
import { withLabels } from '../fields/labels';
import type { Call, Outcome } from '../jobs/call';
import type { InputItem } from '../jobs/inputItem';
import type { NodeRun } from './nodeRun';
import { outputsFailures } from './onError';

export interface ItemResult {
	item: InputItem;
	/** Absent where the item failed its local checks. */
	call?: Call;
	outcomes: Outcome[];
}

/** What a reader must know before sending a failed item again. */
const STATES_OF_WRITE = {
	written: {
		full: 'The write itself went through, so do not send this item again.',
		plain: 'It was stored all the same, so do not send it again.',
	},
	unconfirmed: {
		full: 'This item is unconfirmed: the API may have stored it, so check before sending it in a new run.',
		plain: 'It may have been stored, so check before you try again.',
	},
};

function countOf(written: number): string {
	return written === 1 ? '1 item was written' : `${written} items were written`;
}

function isWritten({ call }: ItemResult): boolean {
	return call?.write.state === 'written';
}

/** Only a request's first failure is thrown, and the rest of its items must not pass for written. */
function otherFailures(together: ItemResult[]): string {
	const failed = together.filter(({ outcomes }) =>
		outcomes.some((each) => each instanceof Failure),
	);
	const others = failed.slice(1);
	if (others.length > 0 && failed.length === together.length && !failed.some(isWritten)) {
		return ' Every item of its batch failed.';
	}
	const listed = (start: string, some: ItemResult[]): string =>
		some.length > 0 ? ` ${start}: ${some.map(({ item }) => item.index + 1).join(', ')}.` : '';
	const [stored, unstored] = [others.filter(isWritten), others.filter((each) => !isWritten(each))];
	return (
		listed('These items failed too', unstored) +
		listed('These items also have an error but were written, so do not send them again', stored)
	);
}

function otherProblems(bad: Array<{ item: InputItem; failure: Failure }>): string {
	const numbers = new Map<string, number[]>();
	for (const { item, failure } of bad) {
		const known = numbers.get(failure.message) ?? [];
		known.push(item.index + 1);
		numbers.set(failure.message, known);
	}
	const problems = [...numbers].map(
		([message, items]) =>
			`${message} (${items.length > 1 ? 'items' : 'item'} ${items.join(', ')}).`,
	);
	return problems.length > 0 ? ` Also correct these: ${problems.join(' ')}` : '';
}

/** Turns the results of one node run into n8n's items, or into the error that stops the workflow. */
export class RunOutput {
	private written = 0;

	constructor(private readonly run: NodeRun) {}

	items(results: ItemResult[]): INodeExecutionData[] {
		this.written += results.filter(isWritten).length;
		return results.flatMap((result) =>
			result.outcomes.map((outcome) => ({
				...(outcome instanceof Failure
					? this.failed(withLabels(outcome, this.run.operation.fields), result, results)
					: outcome),
				pairedItem: { item: result.item.index },
			})),
		);
	}

	/** Names every item that failed its checks, so that all can be corrected at once. */
	stopIfAnyIsBad(prepared: ItemResult[]): void {
		const bad = prepared.flatMap(({ item, outcomes: [failure] }) =>
			failure instanceof Failure ? [{ item, failure }] : [],
		);
		const [first, ...others] = bad;
		if (!first || outputsFailures(this.run.context)) return;

		this.written = prepared.filter(isWritten).length;
		const description = first.failure.description + otherProblems(others);
		this.items([{ item: first.item, outcomes: [first.failure.with({ description })] }]);
	}

	private failed(
		failure: Failure,
		{ item, call }: ItemResult,
		together: ItemResult[],
	): INodeExecutionData {
		const { context, node, isWrite } = this.run;
		const state = this.stateOfWrite(failure, call);
		const description = [state?.full, failure.description].join(' ').trim();
		const place = `item ${item.index + 1}`;

		if (outputsFailures(context) && failure.kind !== 'canceled') {
			// Any key beside `error` sends the item to the success output on n8n 1.x, or overwrites
			// one of the input's own on the error output.
			const message = `${failure.message} (${place})`;
			const error = hasPlainErrors(node)
				? [plainText(failure), state?.plain].join(' ').trim()
				: failure.with({ message, description }).fullText;
			return { json: { error } };
		}
		const progress = isWrite ? `; ${countOf(this.written)}` : '';
		const stop = failure.with({
			message: `${failure.message} (${place}${progress})`,
			description: description + otherFailures(together),
		});
		throw nodeError(node, stop, item.index);
	}

	private stateOfWrite(
		failure: Failure,
		call: Call | undefined,
	): { full: string; plain: string } | undefined {
		if (call?.write.state === 'written') return STATES_OF_WRITE.written;
		return this.run.isWrite && failure.outcomeUnknown ? STATES_OF_WRITE.unconfirmed : undefined;
	}
}
