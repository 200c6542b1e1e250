import { CALLING_CODE_BY_COUNTRY, COUNTRIES_BY_CALLING_CODE } from './callingCodes';
import { parseCountry } from './countries';
import { Refusal } from './refusal';
import { tidy } from './text';

export interface Phone {
	/** As the API stores it: a UK number keeps its leading zero, and others lose their trunk prefix. */
	national: string;
	country: string;
}

const UK = '44';
const ADVICE = 'Write one number, like 07700 900123, or +33 6 39 98 12 34 outside the UK.';
const MAX_E164_DIGITS = 15;

/** Calling codes under which a leading zero is part of the number. */
const KEEPS_ZERO = ['39', '225', '226', '229', '241', '242', '378'];
/** What is dialled before a number only within its country, where that is not a zero. */
const TRUNK_PREFIXES: Record<string, RegExp> = {
	1: /^1(?=\d{10}$)/,
	7: /^8(?=\d{10}$)/,
	36: /^0?6(?=\d{9}$)|^06/,
};

function withoutTrunkPrefix(digits: string, code: string): string {
	return KEEPS_ZERO.includes(code) ? digits : digits.replace(TRUNK_PREFIXES[code] ?? /^0/, '');
}

function splitCallingCode(digits: string): [code: string, rest: string] {
	const code = [1, 2, 3]
		.map((length) => digits.slice(0, length))
		.find((prefix) => COUNTRIES_BY_CALLING_CODE.has(prefix));
	if (!code) throw new Refusal('starts with an unknown calling code', ADVICE);
	return [code, digits.slice(code.length)];
}

function dialled(value: unknown): string {
	const text = tidy(value).replace(/^(tel:|')/i, '');
	if (/\de[+-]?\d+$/i.test(text)) {
		throw new Refusal(
			'was shortened by a spreadsheet, and has lost digits',
			'Format the column as text and enter the number again.',
		);
	}
	const digits = text.replace(/[ ().-]/g, '').replace(/^00/, '+');
	if (!/^\+?\d+$/.test(digits)) throw new Refusal('is not one phone number', ADVICE);
	// A spreadsheet drops the plus from +44; no UK number has 12 digits otherwise.
	return /^44\d{10}$/.test(digits) ? `+${digits}` : digits;
}

function isPossible(significant: string, code: string): boolean {
	// Only some landlines and freephone numbers have nine digits.
	if (code === UK) return /^([1-35789]\d{9}|(1\d{2}|800)\d{6})$/.test(significant);
	if (code === '1') return significant.length === 10;
	return significant.length >= 4 && code.length + significant.length <= MAX_E164_DIGITS;
}

/** `country` is that of a number with no calling code, and the UK when it is not given. */
export function parsePhone(value: unknown, country?: string): Phone {
	const digits = dialled(value);
	const statedCode = CALLING_CODE_BY_COUNTRY.get(country ?? 'GB');
	const [code, rest] = digits.startsWith('+')
		? splitCallingCode(digits.slice(1))
		: [statedCode ?? '', digits];
	if (country && code !== statedCode) {
		throw new Refusal(
			'has a calling code of another country than the one given for it',
			'Correct one of them, or leave the country out.',
		);
	}
	const significant = withoutTrunkPrefix(rest, code);
	if (!isPossible(significant, code)) {
		throw new Refusal(`does not have the digits of a +${code} number`, ADVICE);
	}
	return {
		national: code === UK ? `0${significant}` : significant,
		country: country ?? COUNTRIES_BY_CALLING_CODE.get(code)?.[0] ?? '',
	};
}

/** A country by its name, its code or its calling code. */
export function parseDialCountry(value: unknown): string {
	const callingCode = /^(?:\+|00)?(\d{1,3})$/.exec(tidy(value))?.[1];
	return COUNTRIES_BY_CALLING_CODE.get(callingCode ?? '')?.[0] ?? parseCountry(value);
}

export function parseE164(value: unknown, dialCountry?: string): string {
	const { national, country } = parsePhone(value, dialCountry);
	const code = CALLING_CODE_BY_COUNTRY.get(country) ?? '';
	return `+${code}${code === UK ? national.slice(1) : national}`;
}

/** A number that the API holds, in E.164, or null where it is missing or cannot be dialled. */
export function storedE164(number: unknown, country?: unknown): string | null {
	try {
		return parseE164(number, typeof country === 'string' ? country : undefined);
	} catch {
		return null;
	}
}
