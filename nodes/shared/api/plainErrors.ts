import type { INode, INodeProperties } from 'n8n-workflow';

import type { Failure } from './failure';

/** It is on the node's Settings tab, where On Error is. */
export const plainErrors: INodeProperties = {
	displayName: 'Plain Error Text',
	name: 'plainErrors',
	type: 'boolean',
	default: false,
	noDataExpression: true,
	isNodeSetting: true,
	description:
		"Whether the error of an item that continues is worded for staff and callers, with no item number and no advice about this node's settings",
};

export function hasPlainErrors({ parameters }: INode): boolean {
	return parameters[plainErrors.name] === true;
}

function plainAdvice({ kind, status }: Failure): string {
	if (kind === 'unavailable' || kind === 'throttled') return ' Try again later.';
	const isSetUpWrong = kind === 'malformed' || kind === 'bug' || status === 401 || status === 403;
	return isSetUpWrong ? ' Tell whoever looks after this workflow.' : '';
}

/** For someone who has no editor. A description is written for the builder, so none is passed on. */
export function plainText(failure: Failure): string {
	const happened = failure.message
		.replace(/(?<=\b(the|this) )API\b/gi, 'practice software')
		.replace(/ \(HTTP \d+\)/g, '');
	return failure.plain ?? `${happened}.${plainAdvice(failure)}`;
}

/** The failure as one text, for whoever reads this node's errors. */
export function errorText(node: INode, failure: Failure): string {
	return hasPlainErrors(node) ? plainText(failure) : failure.fullText;
}
