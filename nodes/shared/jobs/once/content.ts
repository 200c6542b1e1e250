import type { IExecuteFunctions } from 'n8n-workflow';

import { Failure, settle } from '../../api/failure';

/** What gives another value at each try. */
const CHANGEABLE = /\$now|\$today|\$execution|\bDate(Time)?\s*[.(]|random/i;

/** A value of an input item, such as `$json.name` or `$('Sheet').item.json['Due date']`. */
const INPUT_VALUE =
	/(\$json|(\$input|\$\(('[^']*'|"[^"]*")\))\.item\.json)(\??\.[\p{L}\d_$]+(?![\p{L}\d_$(])|(\?\.)?\[('[^']*'|"[^"]*"|\d+)\])*/gu;

/** The expression itself, or else the input values that it reads. */
function lastingParts(expression: string): string[] {
	if (!CHANGEABLE.test(expression)) return [expression];
	return (expression.match(INPUT_VALUE) ?? []).map((value) => `{{ ${value} }}`);
}

function expressionsIn(parameter: unknown): string[] {
	if (typeof parameter === 'object') return Object.values(parameter ?? {}).flatMap(expressionsIn);
	const isExpression = typeof parameter === 'string' && parameter.startsWith('=');
	return (isExpression && parameter.match(/\{\{.*?\}\}(?!\})/gs)) || [];
}

/**
 * What tells an item from others and is the same at each try: its values or, where some come from
 * the clock or from chance, all else that the node's expressions read.
 */
export async function lastingContent(
	context: IExecuteFunctions,
	itemIndex: number,
	values: unknown,
): Promise<unknown> {
	const expressions = expressionsIn(context.getNode().parameters);
	if (!expressions.some((expression) => CHANGEABLE.test(expression))) return values;

	const results = expressions.flatMap(lastingParts).map(async (expression) => {
		const result = await settle(() => context.evaluateExpression(expression, itemIndex));
		return result instanceof Failure ? null : result;
	});
	return await Promise.all(results);
}
