import {
	CALLING_CODE_BY_COUNTRY,
	COUNTRIES_BY_CALLING_CODE,
	isPossibleLength,
} from './callingCodes';
import { parseCountry } from './countries';
import { Refusal } from './refusal';
import { isBlank, tidy, tidyDigits } from './text';

export interface Phone {
	/** As the API stores it: a UK number keeps its leading zero, and others lose their trunk prefix. */
	national: string;
	country: string;
}

const UK = '44';
const ADVICE = 'Write one number, like 07700 900123, or +33 6 39 98 12 34 outside the UK.';

/** Calling codes under which a leading zero is part of the number. */
const KEEPS_ZERO = ['39', '225', '226', '227', '229', '241', '242', '378', '992'];
/** What is dialled before a number only within its country, where that is not a zero. */
const TRUNK_PREFIXES: Record<string, RegExp> = {
	1: /^1(?=\d{10}$)/,
	7: /^8(?=\d{10}$)/,
	36: /^06|^6(?=\d{9}$)/,
	370: /^[08](?=\d{8}$)/,
	375: /^8?0|^8(?=\d{9}$)/,
	993: /^8(?=\d{8}$)/,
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
	const text = tidyDigits(value).replace(/^tel:/i, '');
	const digits = text.replace(/[ ().-]/g, '').replace(/^\+?00/, '+');
	if (/^\+?\d+$/.test(digits)) return digits;
	throw new Refusal('is not one phone number', ADVICE);
}

function isPossible(digits: string, code: string): boolean {
	const significant = withoutTrunkPrefix(digits, code);
	// Only some landlines and freephone numbers have nine digits.
	if (code === UK) return /^([1-35789]\d{9}|(1\d{2}|800)\d{6})$/.test(significant);
	if (significant.startsWith('0') && !KEEPS_ZERO.includes(code)) return false;
	return isPossibleLength(code, significant.length);
}

/** A spreadsheet drops the plus, which leaves the calling code looking like part of the number. */
function withoutBareCallingCode(digits: string, code: string): string {
	const rest = digits.slice(code.length);
	if (!digits.startsWith(code) || !isPossible(rest, code)) return digits;
	const isSameEitherWay = withoutTrunkPrefix(digits, code) === rest;
	if (isSameEitherWay || !isPossible(digits, code)) return rest;
	throw new Refusal(
		'may or may not start with its calling code',
		`Write the whole number, starting with +${code}.`,
	);
}

function callingCodeOf(country: string): string {
	const code = CALLING_CODE_BY_COUNTRY.get(country);
	if (code) return code;
	throw new Refusal('is given a country that has no calling code', ADVICE);
}

/** `country` is that of a number with no calling code, and the UK when it is not given. */
export function parsePhone(value: unknown, country?: string): Phone {
	const digits = dialled(value);
	if (!country && /^\(?[2-9]\d{2}\)?[ .-]\d{3}[ .-]\d{4}$/.test(tidy(value))) {
		throw new Refusal('is laid out like a North American number or an NHS number', ADVICE);
	}
	const statedCode = callingCodeOf(country || 'GB');
	const [code, rest] = digits.startsWith('+')
		? splitCallingCode(digits.slice(1))
		: [statedCode, withoutBareCallingCode(digits, statedCode)];
	if (country && code !== statedCode) {
		throw new Refusal(
			'has a calling code of another country than the one given for it',
			'Correct one of them, or leave the country out.',
		);
	}
	if (!isPossible(rest, code)) {
		throw new Refusal(`does not have the digits of a +${code} number`, ADVICE);
	}
	const significant = withoutTrunkPrefix(rest, code);
	return {
		national: code === UK ? `0${significant}` : significant,
		country: country || (COUNTRIES_BY_CALLING_CODE.get(code)?.[0] ?? ''),
	};
}

/** A country by its name, its code or its calling code. */
export function parseDialCountry(value: unknown): string {
	const text = tidy(value);
	if (CALLING_CODE_BY_COUNTRY.has(text)) return text;
	const callingCode = /^(?:\+ ?|00)?(\d{1,3})(?:\.0)?$/.exec(text)?.[1];
	return COUNTRIES_BY_CALLING_CODE.get(callingCode ?? '')?.[0] ?? parseCountry(text);
}

export function parseE164(value: unknown, dialCountry?: string): string {
	const { national, country } = parsePhone(value, dialCountry);
	const code = callingCodeOf(country);
	return `+${code}${code === UK ? national.slice(1) : national}`;
}

/** A number that the API holds, in E.164, or null where it is missing or cannot be dialled. */
export function storedE164(number: unknown, country?: unknown): string | null {
	try {
		const digits = dialled(number);
		if (isBlank(country) || digits.startsWith('+')) return parseE164(number);
		const dialCountry = parseDialCountry(country);
		const code = callingCodeOf(dialCountry);
		// The API holds numbers without their calling code, so that reading comes first.
		return parseE164(isPossible(digits, code) ? `+${code}${digits}` : digits, dialCountry);
	} catch {
		return null;
	}
}
