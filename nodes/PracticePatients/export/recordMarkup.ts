import type { IDataObject } from 'n8n-workflow';

import { labelOfKey } from '../../shared/fields/labels';
import { answersByTitle } from '../../shared/model/answers';
import { isRecord, recordOf, stringOf } from '../../shared/model/json';
import { nameOf } from '../../shared/model/people';
import { named } from '../../shared/model/records/common';
import { formResponse } from '../../shared/model/records/forms';
import { londonTime, writtenDay } from '../../shared/values/dates';
import { majorUnits } from '../../shared/values/numbers';
import { textToHtml } from '../../shared/values/text';
import { dateOf } from './collect';
import { withoutFormatting } from './formattedText';

// One record as HTML. It shows whatever fields there are, since many records are not specified.

/** These mean something only to software, and stay in the files of records. */
const TECHNICAL =
	/^(id|object|updated_at|currency|creation_source)$|_ids?$|_dial_code$|_permission/;
const FORMATTED = /^(content|invoice_notes|information_for_\w+|patient_instructions)$/;
const CODE = /(status|_type|_reason|_method|_source)$|^sex$/;
const MONEY = /^(amount|subtotal|total|total_(paid|outstanding))$|_(amount|price)$/;
/** The practice's own records, which need no more than their names. */
const KNOWN_BY_NAME = /^(clinician|digital_form|location|organization|payor|service|stage)$/;

type Row = [label: string, html: string];

function shownTime(text: string): string | null {
	return /^\d{4}-\d\d-\d\dT\S+$/.test(text) ? londonTime(text) : writtenDay(text);
}

function nameIn(value: unknown): string {
	const { formatted_payor_name, invoice_number, subject } = recordOf(value);
	return stringOf(formatted_payor_name ?? invoice_number ?? subject) ?? nameOf(named(value)) ?? '';
}

function textOf(text: string, key: string): string {
	if (FORMATTED.test(key)) return withoutFormatting(text);
	if (CODE.test(key) && /^[a-z_]+$/.test(text)) return labelOfKey(text);
	return shownTime(text) ?? text;
}

function valueHtml(value: unknown, key: string, currency: string): string {
	if (typeof value === 'boolean') return value ? 'Yes' : 'No';
	if (typeof value === 'number')
		return MONEY.test(key) ? `${majorUnits(value)?.toFixed(2)} ${currency}` : String(value);
	if (typeof value === 'string') {
		if (key !== 'file') return textToHtml(textOf(value, key));
		const address = value.split('/').map(encodeURIComponent).join('/');
		return `<a href="./${address}">${textToHtml(value)}</a>`;
	}
	if (Array.isArray(value)) {
		if (value.length > 0 && value.every(isRecord)) return table(value, currency);
		return value.map((each) => valueHtml(each, key, currency)).join('<br>');
	}
	if (!isRecord(value)) return '';
	if (!KNOWN_BY_NAME.test(key) || !nameIn(value)) return list(rowsOf(value, currency));
	return [textToHtml(nameIn(value)), valueHtml(value.file, 'file', '')]
		.filter(Boolean)
		.join('<br>');
}

function rowsOf(record: Record<string, unknown>, outerCurrency: string): Row[] {
	const currency = textToHtml(stringOf(record.currency)?.toUpperCase() ?? outerCurrency);
	return Object.entries(record)
		.filter(([key]) => !TECHNICAL.test(key))
		.map(([key, value]): Row => {
			const label = labelOfKey(key.replace(/^is_|_at$|(?<=clinician)_name$/, ''));
			return [label, valueHtml(value, key, currency)];
		})
		.filter(([, html]) => html !== '');
}

function list(rows: Row[]): string {
	const entries = rows.map(([label, html]) => `<dt>${textToHtml(label)}</dt><dd>${html}</dd>`);
	return entries.length > 0 ? `<dl>${entries.join('')}</dl>` : '';
}

function table(records: Array<Record<string, unknown>>, currency: string): string {
	const rows = records.map((each) => new Map(rowsOf({ ...each, created_at: null }, currency)));
	const labels = [...new Set(rows.flatMap((row) => [...row.keys()]))];
	const head = labels.map((label) => `<th>${textToHtml(label)}</th>`).join('');
	const body = rows.map((row) =>
		labels.map((label) => `<td>${row.get(label) ?? ''}</td>`).join(''),
	);
	return `<table><tr>${[head, ...body].join('</tr><tr>')}</tr></table>`;
}

function joined(separator: string, ...parts: unknown[]): string {
	return parts.filter((part) => part !== null && part !== undefined && part !== '').join(separator);
}

/** As a laboratory prints it, with "<" beside its number. */
function resultLine(item: IDataObject): Record<string, unknown> {
	const { observation_value_precision: precision, observation_value: value } = item;
	const [lower, upper] = [item.reference_range_lower_bound, item.reference_range_upper_bound];
	const figure = joined('', precision === '=' ? null : precision, value);
	const bound = (word: string, limit: unknown): unknown =>
		typeof limit === 'number' ? `${word} ${limit}` : null;
	return {
		test: item.observation_name ?? item.observation_code,
		result: joined('\n', joined(' ', figure, item.observation_value_units), item.observation_text),
		range: joined(' ', bound('from', lower), bound('to', upper)),
		is_abnormal: item.is_abnormal,
		status: item.status,
		observed_at: item.observed_at,
		notes: item.notes,
	};
}

function answerRows(record: IDataObject, answers: IDataObject[]): Row[] {
	const withFiles = answers.map((answer) => ({ ...answer, attachment_url: answer.file }));
	const files = answers.map(({ file }) => file);
	const response = formResponse({ ...record, answers: withFiles }) ?? { id: '' };
	return Object.entries(answersByTitle(response)).map(([question, answer]) => [
		question,
		valueHtml(answer, answer && files.includes(answer) ? 'file' : '', '') || 'Not answered',
	]);
}

function headingOf(record: IDataObject): string {
	const parts = [record, record.service, record.digital_form, record.organization];
	const name = parts.map(nameIn).find(Boolean);
	const hasOwnDay = record.object !== 'patient';
	return joined(' · ', hasOwnDay ? shownTime(dateOf(record)) : null, name);
}

export function recordHtml(record: IDataObject): string {
	const { answers, test_result_items, service_variants, ...fields } = record;
	const all = (value: unknown): IDataObject[] => [value ?? []].flat().map(recordOf);
	const shown = {
		...fields,
		variant: all(service_variants).map(({ description }) => description),
		results: all(test_result_items).map(resultLine),
	};
	const answered = all(answers).length > 0 ? answerRows(record, all(answers)) : [];
	const rows = [...rowsOf(shown, ''), ...answered];
	return `<article><h3>${textToHtml(headingOf(record))}</h3>${list(rows)}</article>`;
}
