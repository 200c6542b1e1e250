import { createHash } from 'node:crypto';
import type { IDataObject } from 'n8n-workflow';
import { ExpressionParser } from 'n8n-workflow';

import { Failure, settle } from '../../api/failure';
import type { Field } from '../../fields/field';
import { BinaryReference } from '../../fields/files';
import { readFields } from '../../fields/readFields';
import { isRecord, recordOf } from '../../model/json';
import type { InputItem, RunContext } from '../inputItem';
import { filesIn } from './content';
import { frozen, lastingPartsOf } from './expressions';

/** Evaluates parameters as if the clock stood still and chance always fell the same way. */
class FrozenParameters {
	/** All else that the changing expressions read, since a stopped clock takes only one branch. */
	readonly reads: unknown[] = [];

	constructor(private readonly evaluate: (expression: string) => Promise<unknown>) {}

	/** `given` is a parameter as the node holds it, and `actual` what n8n made of that. */
	async of(given: unknown, actual: unknown): Promise<unknown> {
		if (typeof given === 'string' && given.startsWith('=')) {
			return await this.ofExpression(given.slice(1), actual);
		}
		if (!isRecord(actual) && !Array.isArray(actual)) return actual;
		const entries: Array<[string, unknown]> = [];
		for (const [name, value] of Object.entries(actual)) {
			entries.push([name, await this.of((given as IDataObject | undefined)?.[name], value)]);
		}
		return Array.isArray(actual) ? entries.map(([, value]) => value) : Object.fromEntries(entries);
	}

	private async ofExpression(expression: string, actual: unknown): Promise<unknown> {
		const chunks = ExpressionParser.splitExpression(expression);
		const changing = chunks.filter(({ type, text }) => type === 'code' && frozen(text) !== text);
		if (changing.length === 0) return actual;
		for (const chunk of changing) {
			for (const code of lastingPartsOf(chunk.text) ?? []) {
				this.reads.push(await this.evaluate(`{{ ${code} }}`));
			}
			chunk.text = frozen(chunk.text);
		}
		const text = await this.evaluate(ExpressionParser.joinExpression(chunks));
		if (text !== null) return text;
		// What cannot be evaluated so is known by its wording, and by what its other parts give.
		for (const { type, text } of chunks) {
			if (type === 'code') this.reads.push(await this.evaluate(`{{${text}}}`));
		}
		return expression;
	}
}

/** What tells the rows under one 'Idempotency Key' apart: all that they store but the clock and chance. */
export async function keyedRow(
	context: RunContext,
	item: InputItem,
	fields: Field[],
	values: IDataObject,
): Promise<unknown> {
	const frozenParameters = new FrozenParameters(async (expression) => {
		const result = await settle(() => context.evaluateExpression(expression, item.index));
		return result instanceof Failure ? null : (result ?? null);
	});
	const given = context.getNode().parameters;
	const parameters: Record<string, unknown> = {};
	for (const { name } of fields) {
		parameters[name] = await frozenParameters.of(given[name], item.parameter(name));
	}
	const reading = await settle(() => readFields(fields, ({ name }) => parameters[name]));
	const stored =
		reading instanceof Failure
			? parameters
			: [
					// Only `values` has the ids of what was given By Name.
					{ ...values, ...reading.values, ...recordOf(reading.settings.extraFields) },
					reading.names.map(({ name }) => name),
				];

	const files: string[] = [];
	for (const name of filesIn(values)) {
		const file = await item.buffer(name);
		files.push(createHash('sha256').update(file).digest('hex'));
	}
	// A file is known by its bytes: the binary field that it came in is not stored.
	const withoutFieldNames = JSON.stringify(stored, (_key, value: unknown) =>
		value instanceof BinaryReference ? 'file' : value,
	);
	return [withoutFieldNames, frozenParameters.reads, files];
}
