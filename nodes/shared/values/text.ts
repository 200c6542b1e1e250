import { jsonParse } from 'n8n-workflow';

import { isMoment, momentToText } from './moments';
import { InvalidValue } from './invalidValue';

/** No date, number, name of a choice or address is longer; the bound keeps every pattern quick. */
const MAX_SHORT_LENGTH = 300;
const MAX_TEXT_LENGTH = 1_000_000;
const MAX_LINE_LENGTH = 10_000;
const MAX_LIST_ENTRIES = 10_000;

const INVISIBLES = String.raw`\u00ad\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff`;
const INVISIBLE = new RegExp(`[${INVISIBLES}]`, 'g');
const VISIBLE = new RegExp(`[^\\s${INVISIBLES}]`);
const FIRST_TO_LAST_VISIBLE = new RegExp(`${VISIBLE.source}(?:.*${VISIBLE.source})?`, 's');

const EMAIL = /^[^\s@,;:<>()."]+(\.[^\s@,;:<>()."]+)*@([\p{L}\p{M}\d-]+\.)+[\p{L}\p{M}\d-]{2,}$/u;

export function isBlank(value: unknown): boolean {
	if (typeof value === 'string') return !VISIBLE.test(value);
	return value === undefined || value === null || (Array.isArray(value) && value.length === 0);
}

function asText(value: unknown): string {
	if (typeof value === 'string') return value;
	if (typeof value === 'boolean' || Number.isFinite(value)) return String(value);
	if (isMoment(value)) return momentToText(value);
	if (typeof value === 'number') {
		throw new InvalidValue('comes from a calculation that failed', 'Check its expression.');
	}
	if (isBlank(value)) throw new InvalidValue('is empty', 'Give it a value.');
	throw new InvalidValue('is not text or a number', 'Map a single value, not a list or an object.');
}

function boundedText(value: unknown, maxLength: number): string {
	const text = asText(value);
	if (text.length <= maxLength) return text;
	throw new InvalidValue(
		'is too long',
		`Give at most ${maxLength.toLocaleString('en')} characters.`,
	);
}

/** Text exactly as given. */
export function parseText(value: unknown): string {
	return boundedText(value, MAX_TEXT_LENGTH);
}

/** A name or another one-line value, without the spaces that a cell hides around it. */
export function parseLine(value: unknown): string {
	const text = boundedText(value, MAX_LINE_LENGTH);
	// What is left of an accent once Excel's plain CSV has been read as UTF-8.
	if (text.includes('\ufffd')) {
		throw new InvalidValue(
			'has a letter that was lost when its file was read',
			'Type it again, or save the file as CSV UTF-8 or xlsx.',
		);
	}
	return FIRST_TO_LAST_VISIBLE.exec(text)?.[0] ?? '';
}

/**
 * A short value ready to be matched: without the debris of copy and paste, or the apostrophe that
 * marks a spreadsheet cell as text.
 */
export function tidy(value: unknown): string {
	return boundedText(value, MAX_SHORT_LENGTH)
		.replace(INVISIBLE, '')
		.replace(/[\u2010-\u2015\u2212]/g, '-')
		.replace(/[\u2018\u2019]/g, "'")
		.replace(/\s+/g, ' ')
		.replace(/^ ?'/, '')
		.trim();
}

/** A long number such as a phone's, without the ".0" that exports add to a numeric column. */
export function tidyDigits(value: unknown): string {
	const text = tidy(value);
	if (/^\d[\d.,]*e[+-]?\d+$/i.test(text)) {
		throw new InvalidValue(
			'was shortened by a spreadsheet, and has lost digits',
			'Format the column as text and enter the number again.',
		);
	}
	return text.replace(/^(\+?\d+)\.00?$/, '$1');
}

/** Plain text as HTML that shows it as typed. */
export function textToHtml(text: string): string {
	return text
		.replaceAll('&', '&amp;')
		.replaceAll('<', '&lt;')
		.replaceAll('>', '&gt;')
		.replace(/(?<=^| ) /gm, '&nbsp;')
		.replace(/\r\n?|\n/g, '<br>');
}

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', nbsp: ' ' };

/** What HTML shows, near enough for a summary. */
export function htmlToText(html: string): string {
	return html
		.replace(/<\/?[a-z][^<>]*>/gi, ' ')
		.replace(/&(amp|lt|gt|quot|nbsp);/g, (entity, name: string) => ENTITIES[name] ?? entity);
}

/** For a field that may or may not be read as HTML: only what could start a tag or an entity. */
export function escapeMarkup(text: string): string {
	return text.replace(/&(?=#\w|\w+;)/g, '&amp;').replace(/<(?=[a-z/!?])/gi, '&lt;');
}

export function parseEmail(value: unknown): string {
	const email = tidy(value).replace(/^mailto:/i, '');
	if (EMAIL.test(email)) return email;
	throw new InvalidValue('is not one email address', 'Write it like name@example.com.');
}

export function parseSearchText(value: unknown): string {
	const text = parseLine(boundedText(value, MAX_SHORT_LENGTH)).replace(/\s+/g, ' ');
	if (text.length >= 2) return text;
	throw new InvalidValue('is too short to search for', 'Give at least 2 characters.');
}

export function parseHttpsUrl(value: unknown): string {
	const text = parseLine(value).replace(/^https:/i, 'https:');
	if (!/^https:\/\/[^/\\]/.test(text) || !URL.canParse(text)) {
		throw new InvalidValue(
			'is not an HTTPS address',
			'Give a public link that starts with https://.',
		);
	}
	if (/[\r\n]|\shttps?:/i.test(text)) {
		throw new InvalidValue('has more than one address or line', 'Give one link.');
	}
	// Rewriting a signed link could break its signature, so only one with spaces is encoded.
	return /\s/.test(text) ? new URL(text).href : text;
}

export function parseJsonObject(value: unknown): Record<string, unknown> {
	const parsed =
		typeof value === 'string' ? jsonParse<unknown>(value, { fallbackValue: null }) : value;
	if (typeof parsed !== 'object' || parsed === null || Array.isArray(parsed) || isMoment(parsed)) {
		throw new InvalidValue('is not a JSON object', 'Write it like {"field_name": "value"}.');
	}
	return parsed as Record<string, unknown>;
}

function entriesOf(value: unknown): unknown[] {
	if (Array.isArray(value)) return value;
	return typeof value === 'string'
		? parseText(value).split(/[,;\r\n]+/, MAX_LIST_ENTRIES + 1)
		: [value];
}

/** An array, or text with its entries separated by commas, semicolons or lines. */
export function parseList<T>(value: unknown, parseEntry: (entry: unknown) => T): T[] {
	const entries = entriesOf(value);
	if (entries.length > MAX_LIST_ENTRIES) {
		const most = MAX_LIST_ENTRIES.toLocaleString('en');
		throw new InvalidValue('is too long a list', `Give at most ${most} entries.`);
	}
	const list = [...new Set(entries.filter((entry) => !isBlank(entry)).map(parseEntry))];
	if (list.length > 0) return list;
	throw new InvalidValue('is a list with nothing in it', 'Give at least one entry.');
}
