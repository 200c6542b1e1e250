import type { IDataObject } from 'n8n-workflow';

import type { Field } from '../../fields/field';
import { apiKey, childrenOf } from '../../fields/field';
import { BinaryReference } from '../../fields/files';
import { labelOfKey, sentFields } from '../../fields/labels';
import { recordNames } from '../../lookup/recordNames';
import type { PathIds } from '../../model/endpoint';
import { isRecord, recordOf, stringOf } from '../../model/json';
import { ownerIds } from '../../model/owners';
import { named, owned } from '../../model/records/common';
import { londonTime, writtenDay } from '../../values/dates';
import { isId } from '../../values/ids';
import { storedE164 } from '../../values/phones';
import { htmlToText } from '../../values/text';
import type { Call } from '../call';

const EMPTY = '(empty)';
const MAX_TEXT_LENGTH = 200;
const LEADING_WORDS = 3;
const DAY_SECONDS = 86_400;
const PHONE_KEY = /(mobile|phone)(_number)?$/;
const TIMESTAMP = /^\d{4}-\d\d-\d\dT\S+$/;
const COUNTRY_OF_NUMBER = '_country_dial_code';

/** No email or phone number is cut in two, since a test run conceals them by their look. */
function shortened(line: string): string {
	if (line.length <= MAX_TEXT_LENGTH) return line;
	return `${line.slice(0, MAX_TEXT_LENGTH).replace(/[\d ().+-]*\S*$/, '')}…`;
}

/** Two long texts from a few words before they part, and never from within a phone number. */
function fromFirstDifference(texts: string[]): string[] {
	if (texts.every(({ length }) => length <= MAX_TEXT_LENGTH)) return texts;
	const [one = [], other] = texts.map((text) => text.split(' '));
	if (!other) return texts;
	const parting = [...one, null].findIndex((word, at) => word !== other[at]);
	const from = one.findLastIndex((word, at) => at <= parting - LEADING_WORDS && !/\d/.test(word));
	return from > 0 ? [one, other].map((words) => `… ${words.slice(from).join(' ')}`) : texts;
}

function textOf(text: string, key: string, field?: Field): string {
	if (TIMESTAMP.test(text)) return londonTime(text) ?? text;
	if (/^\d\d:\d\d:00$/.test(text)) return text.slice(0, 5);
	if (/(status|_type|_reason|_method)$|^sex$/.test(key) && /^[a-z_]+$/.test(text))
		return labelOfKey(text);
	if (key.endsWith('interval_in_seconds')) return `Every ${Number(text) / DAY_SECONDS} Days`;
	const isHtml = field?.wire?.html ?? key.startsWith('information_for');
	return writtenDay(text) ?? (isHtml ? htmlToText(text) : text).replace(/\s+/g, ' ').trim();
}

/** What the editor showed when the record was picked from a list, up to its first detail. */
function pickedName(parameter: unknown, id: string): string | undefined {
	if (typeof parameter !== 'object' || parameter === null) return undefined;
	const { value, cachedResultName } = recordOf(parameter);
	if (value === id) return stringOf(cachedResultName)?.split(' · ')[0];
	return Object.values(parameter)
		.map((each) => pickedName(each, id))
		.find(Boolean);
}

/** The record that a reply holds whole where a request has its id, as `clinician` for `clinician_id`. */
function embedded(record: IDataObject, key: string): unknown {
	const name = key.replace(/_id$/, '');
	if (name === key) return undefined;
	const several = record[`${name}s`];
	return Array.isArray(several) ? (several[0] ?? null) : record[name];
}

function valueIn(record: IDataObject, key: string): unknown {
	const held = embedded(record, key);
	return key in record ? record[key] : held && recordOf(held).id;
}

function numberIn(record: IDataObject, key: string): string | null {
	return PHONE_KEY.test(key) ? storedE164(record[key], record[key + COUNTRY_OF_NUMBER]) : null;
}

/** The API may write a time or a phone number in another way than it was given. */
function comparable(record: IDataObject, key: string): unknown {
	const value = valueIn(record, key);
	if (typeof value === 'string' && TIMESTAMP.test(value)) return Date.parse(value);
	return numberIn(record, key) ?? JSON.stringify(value);
}

/** The keys that are worth a mention, with the patient first. */
function keysToShow(values: IDataObject): string[] {
	const isImplied = (key: string): boolean =>
		key === 'assignee_type' ||
		(key === 'observation_value_precision' && 'observation_value' in values) ||
		(key === 'filename' && 'file_base64' in values) ||
		(key.endsWith(COUNTRY_OF_NUMBER) && key.replace(COUNTRY_OF_NUMBER, '') in values);
	return [...new Set(['patient_id', ...Object.keys(values)])].filter(
		(key) => values[key] !== undefined && !isImplied(key),
	);
}

const knownFields = new WeakMap<Field[], Map<string, Field>>();

/** Of several fields for one key, one with a list of choices has the best words for a value. */
function fieldsByKey(fields: Field[]): Map<string, Field> {
	const known = knownFields.get(fields);
	if (known) return known;
	const byKey = new Map<string, Field>();
	for (const field of sentFields(fields)) {
		const earlier = byKey.get(apiKey(field));
		if (!earlier || (field.options && !earlier.options)) byKey.set(apiKey(field), field);
	}
	knownFields.set(fields, byKey);
	return byKey;
}

/** Puts the values of one write into the editor's words. */
export class Wording {
	private readonly ids: PathIds;

	/** `values` and the `stored` record say whose a record is, without which some cannot be read. */
	constructor(
		private readonly call: Call<object>,
		values: IDataObject,
		stored?: object,
	) {
		const [patient_id] = [values, stored].flatMap((each) => ownerIds(owned(each) ?? {}, 'patient'));
		const list_id = stringOf(values.list_id);
		this.ids = { ...(patient_id && { patient_id }), ...(list_id && { list_id }) };
	}

	async name(key: string, id: string, holder: IDataObject = {}): Promise<string> {
		const { api, context } = this.call;
		const held = named(embedded(holder, key)) ?? undefined;
		const name = await recordNames(api).name(key, id, this.ids, held?.id === id ? held : undefined);
		return (
			name || (pickedName(context.getNode().parameters, id) ?? `ID ${id} (name not available)`)
		);
	}

	label(key: string, fields = this.call.operation.fields): string {
		if (key === 'file_base64') return 'File';
		const label = this.fieldFor(key, fields)?.displayName.replace(/ (\(Optional\)|IDs)$/, '');
		return label ?? labelOfKey(key.replace(/^is_|_id$/, ''));
	}

	/** Such as "Title: Bloods". Given the record as it is, only what differs: "Title: Blood → Bloods". */
	async details(
		values: IDataObject,
		before?: IDataObject,
		fields = this.call.operation.fields,
	): Promise<string[]> {
		const details: string[] = [];
		for (const key of keysToShow(values)) {
			if (before && comparable(before, key) === comparable(values, key)) continue;
			const field = this.fieldFor(key, fields);
			const texts = before ? [await this.value(before, key, field)] : [];
			texts.push(await this.value(values, key, field));
			const isNested = Array.isArray(values[key]) || isRecord(values[key]);
			const shown = isNested ? texts : fromFirstDifference(texts).map(shortened);
			details.push(`${this.label(key, fields)}: ${shown.join(' → ')}`);
		}
		return details;
	}

	private fieldFor(key: string, fields: Field[]): Field | undefined {
		return fieldsByKey(fields).get(key);
	}

	private async value(record: IDataObject, key: string, field?: Field): Promise<string> {
		const value = valueIn(record, key);
		if (value === undefined) return '(not known)';
		if (value instanceof BinaryReference) return stringOf(record.filename) ?? value.propertyName;
		if (value && PHONE_KEY.test(key)) {
			// In any other form, a test run might not know it for a phone number.
			return numberIn(record, key) ?? '(not a valid number)';
		}
		const entries: string[] = [];
		for (const entry of [value].flat()) entries.push(await this.entry(entry, key, record, field));
		const precision = key === 'observation_value' && stringOf(record.observation_value_precision);
		return (precision && precision !== '=' ? precision : '') + entries.join(', ') || EMPTY;
	}

	private async entry(
		value: unknown,
		key: string,
		holder: IDataObject,
		field?: Field,
	): Promise<string> {
		if (value === null) return '';
		if (typeof value === 'boolean') return value ? 'Yes' : 'No';
		if (isRecord(value)) {
			return `(${(await this.details(value, undefined, field ? childrenOf(field) : [])).join(', ')})`;
		}
		const text = typeof value === 'string' ? value : JSON.stringify(value);
		if (/_ids?$/.test(key) && isId(text))
			return await this.name(key.replace(/s$/, ''), text, holder);
		const choice = field?.options?.find(
			(option) => 'value' in option && String(option.value) === text,
		);
		return choice?.name ?? textOf(text, key, field);
	}
}
