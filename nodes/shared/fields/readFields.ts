import type { IDataObject, INode, INodeTypeDescription } from 'n8n-workflow';
import { NodeHelpers } from 'n8n-workflow';

import type { Sender } from '../api/client';
import { Failure } from '../api/failure';
import type { Narrowing } from '../lookup/byName';
import type { ByName } from '../lookup/picker';
import { isRecord, recordOf } from '../model/json';
import type { Choice } from '../values/choices';
import { parseBoolean, parseChoice, parseKnownChoice } from '../values/choices';
import { parseInstant } from '../values/dates';
import { parseId, parseListedId } from '../values/ids';
import { InvalidValue } from '../values/invalidValue';
import { parseName } from '../values/names';
import { parseNumber } from '../values/numbers';
import {
	escapeMarkup,
	isBlank,
	parseJsonObject,
	parseLine,
	parseList,
	parseText,
	textToHtml,
} from '../values/text';
import type { Field, FieldGroup } from './field';
import { apiKey, childrenOf } from './field';

/** A locator that was given By Name. */
export interface GivenName {
	parameter: string;
	name: string;
	isNarrowed: boolean;
	/** Looks the name up, and stores the id as if that had been given. */
	resolve(api: Sender, narrowing: Narrowing): Promise<void>;
}

export interface Reading {
	/** What goes to the API, under the API's names. */
	values: IDataObject;
	/** The `local` fields, under their parameter names. */
	settings: IDataObject;
	/** These fields are missing from the above until `resolveNames` has run. */
	names: GivenName[];
}

interface Target extends Reading {
	htmlFields: Field[];
}

interface Place {
	siblings: Record<string, unknown>;
	/** Completes the field's name in a message. */
	where: string;
	isFilter?: boolean;
}

function emptyTarget(): Target {
	return { values: {}, settings: {}, names: [], htmlFields: [] };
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
			return field.picker ? parseListedId(value) : parseId(value);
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
			throw new InvalidValue(
				`contradicts another field about "${name}"`,
				'Keep only one of the two.',
			);
		}
		destination[name] = entry as IDataObject[string];
	}
	if (wire.html) target.htmlFields.push(field);
}

function checkMayBeBlank(field: Field, { isFilter }: Place): void {
	const foundBy = field.wire?.foundBy;
	const ifFound = foundBy
		? ` If it comes from ${foundBy}, that found no single match: switch on its 'Fail Unless Found', or pass on only the items whose match is "found".`
		: '';
	if (field.wire?.identifies || (isFilter && field.type === 'resourceLocator')) {
		throw new InvalidValue(
			'is empty, and without it the result would cover everyone',
			`Give it a value, or remove the filter.${ifFound}`,
		);
	}
	if (field.required) throw new InvalidValue('is empty', `Give it a value.${ifFound}`);
	if (field.wire?.neverBlank) {
		throw new InvalidValue('is empty', `Give it a value, or remove it from the node.${ifFound}`);
	}
}

function named(error: unknown, { displayName, type, wire }: Field, { where }: Place): unknown {
	if (!(error instanceof InvalidValue)) return error;
	const advice = [type === 'dateTime' ? error.dateBoxAdvice : error.advice, wire?.advice];
	return new Failure(`'${displayName}'${where} ${error.message}`, advice.filter(Boolean).join(' '));
}

/** A blank name is refused even in an optional field: it comes from a cell that was not filled. */
function noteName(target: Target, field: Field, byName: ByName, raw: unknown, place: Place): void {
	if (isBlank(raw)) {
		throw new InvalidValue('has no name to look for', 'Give a name, or remove the field.');
	}
	const name = parseName(raw);
	target.names.push({
		parameter: field.name,
		name,
		isNarrowed: byName.isNarrowed ?? false,
		async resolve(api, narrowing) {
			const { id } = await byName.find(api, name, narrowing).catch((error: unknown) => {
				throw named(error, field, place);
			});
			readValue(target, field, id, place);
		},
	});
}

function readValue(target: Target, field: Field, raw: unknown, place: Place): void {
	const isLocator = field.type === 'resourceLocator' && isRecord(raw) && 'mode' in raw;
	const value = isLocator ? raw.value : raw;
	const byName = isLocator && raw.mode === 'name' && field.picker?.byName;
	if (isBlank(value) && field.wire?.mayHaveNoName) return;
	try {
		if (byName) noteName(target, field, byName, value, place);
		else if (!isBlank(value)) store(target, field, value, place);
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
		const part = emptyTarget();
		readChildren(part, field, entry, ` in entry ${index + 1} of '${field.displayName}'`);
		target.names.push(...part.names);
		return Object.keys(part.values).length + part.names.length > 0 ? [part.values] : [];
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
	// Of a node's description, n8n reads only the name here, to tell whether it is an AI tool.
	const description = { name: node.type } as INodeTypeDescription;
	return fields.filter((field) =>
		NodeHelpers.displayParameter(node.parameters, field, node, description),
	);
}

/** Checks and converts the fields' values, or fails naming the first that cannot be sent. */
export function readFields(fields: Field[], parameter: (field: Field) => unknown): Reading {
	const target = emptyTarget();
	const siblings = Object.fromEntries(fields.map((field) => [field.name, parameter(field)]));
	for (const field of fields)
		readField(target, field, siblings[field.name], { siblings, where: '' });

	const { values, settings, names, htmlFields } = target;
	if (settings.textFormat !== 'html') {
		for (const field of htmlFields) {
			const escape = field.wire?.html === true ? textToHtml : escapeMarkup;
			values[apiKey(field)] = escape(values[apiKey(field)] as string);
		}
	}
	return { values, settings, names };
}
