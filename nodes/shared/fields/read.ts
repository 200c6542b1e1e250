import type { IDataObject, INode } from 'n8n-workflow';
import { NodeHelpers } from 'n8n-workflow';

import { Failure } from '../api/failure';
import { isRecord, recordOf } from '../api/json';
import type { Choice } from '../values/choices';
import { parseBoolean, parseChoice, parseKnownChoice } from '../values/choices';
import { parseInstant } from '../values/dates';
import { parseId } from '../values/ids';
import { parseNumber } from '../values/numbers';
import { Refusal } from '../values/refusal';
import {
	isBlank,
	parseJsonObject,
	parseLine,
	parseList,
	parseText,
	textToHtml,
} from '../values/text';
import type { Field, FieldGroup } from './field';
import { apiKey, childrenOf } from './field';

export interface Reading {
	/** What goes to the API, under the API's names. */
	values: IDataObject;
	/** The `local` fields, under their parameter names. */
	settings: IDataObject;
}

interface Target extends Reading {
	htmlKeys: string[];
}

interface Place {
	siblings: Record<string, unknown>;
	/** Completes the field's name in a message. */
	where: string;
	isFilter?: boolean;
}

function choicesOf({ options = [] }: Field): Choice[] {
	return options.flatMap((option) =>
		'value' in option ? [{ name: option.name, value: String(option.value) }] : [],
	);
}

function parseByType(field: Field, value: unknown): unknown {
	const choose = (entry: unknown): string =>
		(field.noDataExpression ? parseKnownChoice : parseChoice)(entry, choicesOf(field));
	switch (field.type) {
		case 'boolean':
			return parseBoolean(value);
		case 'number':
			return parseNumber(value);
		case 'dateTime':
			return parseInstant(value);
		case 'resourceLocator':
			return parseId(value);
		case 'options':
			return choose(value);
		case 'multiOptions':
			return parseList(value, choose);
		case 'json':
			return parseJsonObject(value);
		default:
			return field.typeOptions?.rows ? parseText(value) : parseLine(value);
	}
}

function store(target: Target, field: Field, value: unknown, { siblings }: Place): void {
	const { wire = {} } = field;
	const key = wire.local ? field.name : apiKey(field);
	const parsed = wire.expand?.(value, siblings) ?? {
		[key]: wire.parse ? wire.parse(value) : parseByType(field, value),
	};
	const destination = wire.local ? target.settings : target.values;
	for (const [name, entry] of Object.entries(parsed)) {
		if (name in destination && destination[name] !== entry) {
			throw new Refusal(`contradicts another field about "${name}"`, 'Keep only one of the two.');
		}
		destination[name] = entry as IDataObject[string];
	}
	if (wire.html) target.htmlKeys.push(key);
}

function checkMayBeBlank(field: Field, { isFilter }: Place): void {
	if (field.wire?.identifies || (isFilter && field.type === 'resourceLocator')) {
		throw new Refusal(
			'is empty, and without it the result would cover everyone',
			'Give it a value, or remove the filter.',
		);
	}
	if (field.required) throw new Refusal('is empty', 'Give it a value.');
}

function named(error: unknown, { displayName }: Field, { where }: Place): unknown {
	if (!(error instanceof Refusal)) return error;
	return new Failure(`'${displayName}'${where} ${error.message}`, error.advice);
}

function readValue(target: Target, field: Field, raw: unknown, place: Place): void {
	const value =
		field.type === 'resourceLocator' && isRecord(raw) && 'mode' in raw ? raw.value : raw;
	try {
		if (!isBlank(value)) store(target, field, value, place);
		else if (field.wire?.blankIsDefault) store(target, field, field.default, place);
		else checkMayBeBlank(field, place);
	} catch (error) {
		throw named(error, field, place);
	}
}

/** Only the fields that the user added are present, even where they resolve to nothing. */
function readChildren(target: Target, field: Field, raw: unknown, where: string): void {
	if (!isRecord(raw) && !isBlank(raw)) {
		throw new Failure(
			`'${field.displayName}' is not a set of fields`,
			'Fill in its fields one by one.',
		);
	}
	const siblings = recordOf(raw);
	const place = { siblings, where, isFilter: field.name === 'filters' };
	for (const child of childrenOf(field)) {
		if (child.name in siblings) readField(target, child, siblings[child.name], place);
	}
}

/** A repeating sub-form becomes an array. The fields of a single one join its neighbours. */
function readSubForm(target: Target, field: Field, raw: unknown): void {
	const [group] = field.options as FieldGroup[];
	const content = recordOf(raw)[group?.name ?? ''];
	if (!field.typeOptions?.multipleValues) {
		readChildren(target, field, content, ` in '${field.displayName}'`);
		return;
	}
	const entries = [content ?? []].flat().flatMap((entry, index) => {
		const part: Target = { values: {}, settings: {}, htmlKeys: [] };
		readChildren(part, field, entry, ` in entry ${index + 1} of '${field.displayName}'`);
		return Object.keys(part.values).length > 0 ? [part.values] : [];
	});
	if (entries.length > 0) target.values[apiKey(field)] = entries;
}

function readField(target: Target, field: Field, raw: unknown, place: Place): void {
	if (field.type === 'collection') readChildren(target, field, raw, place.where);
	else if (field.type === 'fixedCollection') readSubForm(target, field, raw);
	else if (field.type !== 'notice') readValue(target, field, raw, place);
}

/** The fields that the editor shows for the node's current choices. */
export function visibleFields(node: INode, fields: Field[]): Field[] {
	return fields.filter((field) => NodeHelpers.displayParameter(node.parameters, field, node, null));
}

/** Checks and converts the fields' values, or fails naming the first that cannot be sent. */
export function readFields(fields: Field[], parameter: (field: Field) => unknown): Reading {
	const target: Target = { values: {}, settings: {}, htmlKeys: [] };
	const siblings = Object.fromEntries(fields.map((field) => [field.name, parameter(field)]));
	for (const field of fields)
		readField(target, field, siblings[field.name], { siblings, where: '' });

	const { values, settings, htmlKeys } = target;
	if (settings.textFormat !== 'html') {
		for (const key of htmlKeys) values[key] = textToHtml(values[key] as string);
	}
	return { values, settings };
}
