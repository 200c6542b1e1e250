import type { IExecuteFunctions } from 'n8n-workflow';
import { ExpressionParser } from 'n8n-workflow';

import { Failure, settle } from '../../api/failure';
import { BinaryReference } from '../../fields/files';
import { lastingPartsOf } from './expressions';

function expressionsIn(parameter: unknown): string[] {
	if (typeof parameter === 'object') return Object.values(parameter ?? {}).flatMap(expressionsIn);
	if (typeof parameter !== 'string' || !parameter.startsWith('=')) return [];
	return ExpressionParser.splitExpression(parameter).flatMap(({ type, text }) =>
		type === 'code' ? text : [],
	);
}

/** The binary fields that these values refer to. */
export function filesIn(values: unknown): string[] {
	if (values instanceof BinaryReference) return [values.propertyName];
	return typeof values === 'object' ? Object.values(values ?? {}).flatMap(filesIn) : [];
}

/** What tells a node's items apart, and is the same at each try. */
export class LastingContent {
	/** Only where some of the node's values come from the clock or from chance. */
	private readonly expressions?: string[];

	constructor(private readonly context: IExecuteFunctions) {
		const all = expressionsIn(context.getNode().parameters);
		const parts = all.map(lastingPartsOf);
		if (parts.some(Boolean)) this.expressions = all.flatMap((code, at) => parts[at] ?? code);
	}

	get hasChangingValues(): boolean {
		return this.expressions !== undefined;
	}

	/** The item's values, or else its files' names and all that the node reads that lasts. */
	async of(itemIndex: number, values: unknown): Promise<unknown> {
		const { context, expressions } = this;
		if (!expressions) return values;
		const results = expressions.map(async (code) => {
			const result = await settle(() => context.evaluateExpression(`{{ ${code} }}`, itemIndex));
			return result instanceof Failure ? null : result;
		});
		const files = filesIn(values).map((name) => {
			const { fileName, fileSize } = context.helpers.assertBinaryData(itemIndex, name);
			return [fileName, fileSize];
		});
		return [...(await Promise.all(results)), ...files];
	}
}
