import type { INode } from 'n8n-workflow';
import { NodeApiError, NodeOperationError } from 'n8n-workflow';

import type { Failure } from './failure';

/** n8n files an execution under Canceled, not Error, if its error's message has that word in lower case. */
function messageOf({ kind, message }: Failure): string {
	return kind === 'canceled' ? message : message.replaceAll('canceled', 'Canceled');
}

/** A failure as n8n shows and saves it. */
export function nodeError(node: INode, failure: Failure, itemIndex?: number): Error {
	const { description, status, bugStack } = failure;
	const message = messageOf(failure);
	const details = { description, itemIndex };
	if (status === undefined && !bugStack) return new NodeOperationError(node, message, details);

	// n8n's routing engine rebuilds any other kind of error, and would drop a bug's stack.
	const error = new NodeApiError(node, {}, { ...details, message, httpCode: status?.toString() });
	// n8n takes a warning for the user's mistake, and leaves it out of its error reports.
	return bugStack ? Object.assign(error, { stack: bugStack, level: 'error' }) : error;
}
