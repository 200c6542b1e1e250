import { Refusal } from './refusal';

/** No date, number, name of a choice or address is longer; the bound keeps every pattern quick. */
const MAX_SHORT_LENGTH = 300;
const MAX_TEXT_LENGTH = 1_000_000;
const INVISIBLE = /[\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/g;

export function isBlank(value: unknown): boolean {
	if (typeof value === 'string') return value.replace(INVISIBLE, '').trim() === '';
	return value === undefined || value === null || (Array.isArray(value) && value.length === 0);
}

function boundedText(value: unknown, maxLength: number): string {
	const isNumber = typeof value === 'number' && Number.isFinite(value);
	if (typeof value !== 'string' && typeof value !== 'boolean' && !isNumber) {
		throw new Refusal('is not text or a number', 'Map a single value, not a list or an object.');
	}
	const text = String(value);
	if (text.length <= maxLength) return text;
	throw new Refusal('is too long', `Give at most ${maxLength.toLocaleString('en')} characters.`);
}

/** Text exactly as given. */
export function parseText(value: unknown): string {
	return boundedText(value, MAX_TEXT_LENGTH);
}

/** A name or another one-line value, without the spaces that a cell hides around it. */
export function parseLine(value: unknown): string {
	return boundedText(value, 10_000).trim();
}

/** A short value with the debris of copy and paste removed, ready to be matched. */
export function tidy(value: unknown): string {
	return boundedText(value, MAX_SHORT_LENGTH)
		.replace(INVISIBLE, '')
		.replace(/[\u2010-\u2015\u2212]/g, '-')
		.replace(/\s+/g, ' ')
		.trim();
}

/** Plain text as HTML that shows it as typed. */
export function textToHtml(text: string): string {
	return text
		.replaceAll('&', '&amp;')
		.replaceAll('<', '&lt;')
		.replaceAll('>', '&gt;')
		.replace(/\r\n?|\n/g, '<br>');
}

export function parseEmail(value: unknown): string {
	const email = tidy(value).replace(/^mailto:/i, '');
	if (/^[^\s@,;<>]+@[^\s@,;<>.]+(\.[^\s@,;<>.]+)+$/.test(email)) return email;
	throw new Refusal('is not one email address', 'Write it like name@example.com.');
}

export function parseSearchText(value: unknown): string {
	const text = tidy(value);
	if (text.length >= 2) return text;
	throw new Refusal('is too short to search for', 'Give at least 2 characters.');
}

export function parseHttpsUrl(value: unknown): string {
	const text = parseLine(value);
	if (/^https:\/\//i.test(text) && URL.canParse(text))
		return /\s/.test(text) ? new URL(text).href : text;
	throw new Refusal('is not an HTTPS address', 'Give a public link that starts with https://.');
}

export function parseJsonObject(value: unknown): Record<string, unknown> {
	const refusal = new Refusal('is not a JSON object', 'Write it like {"field_name": "value"}.');
	let parsed = value;
	try {
		if (typeof value === 'string') parsed = JSON.parse(value);
	} catch {
		throw refusal;
	}
	if (typeof parsed !== 'object' || parsed === null || Array.isArray(parsed)) throw refusal;
	return parsed as Record<string, unknown>;
}

/** An array, or text with its entries separated by commas, semicolons or lines. */
export function parseList<T>(value: unknown, parseEntry: (entry: unknown) => T): T[] {
	const entries: unknown[] =
		typeof value === 'string' ? parseText(value).split(/[,;\n]/) : [value].flat();
	const list = [...new Set(entries.filter((entry) => !isBlank(entry)).map(parseEntry))];
	if (list.length > 0) return list;
	throw new Refusal('is a list with nothing in it', 'Give at least one entry.');
}
