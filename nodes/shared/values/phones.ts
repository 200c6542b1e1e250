import { parseCountry } from './countries';
import { InvalidValue } from './invalidValue';
import { phoneLibrary } from './phoneLibrary';
import { isBlank, tidy, tidyDigits } from './text';

export interface Phone {
	/** As the API stores it: a UK number keeps its leading zero, and others lose their trunk prefix. */
	national: string;
	country: string;
}

const UK = '44';
const ADVICE = 'Write one number, like 07700 900123, or +33 6 39 98 12 34 outside the UK.';

/** Narrower than the library's rule: only some landlines and freephone numbers have nine digits. */
const UK_NUMBER = /^0?([1-35789]\d{9}|(?:1\d{2}|800)\d{6})$/;

/** The largest of the countries that share a calling code. */
function mainCountryOf(code: string): string | undefined {
	return phoneLibrary().countriesByCallingCode[code]?.[0];
}

function callingCodeOf(country: string): string {
	const { getCountryCallingCode, isSupportedCountry } = phoneLibrary();
	if (isSupportedCountry(country)) return getCountryCallingCode(country);
	throw new InvalidValue('is given a country that has no calling code', ADVICE);
}

function splitCallingCode(digits: string): [code: string, rest: string] {
	const code = [1, 2, 3].map((length) => digits.slice(0, length)).find(mainCountryOf);
	if (!code) throw new InvalidValue('starts with an unknown calling code', ADVICE);
	return [code, digits.slice(code.length)];
}

function dialled(value: unknown): string {
	const text = tidyDigits(value).replace(/^tel:/i, '');
	const digits = text.replace(/[ ().-]/g, '').replace(/^\+?00/, '+');
	if (/^\+?\d+$/.test(digits)) return digits;
	throw new InvalidValue('is not one phone number', ADVICE);
}

interface Reading {
	/** The digits that follow the calling code in E.164. */
	significant: string;
	/** In a range that is known to be in use. Ranges change, so this only settles a doubt. */
	isAssigned: boolean;
}

/** What the digits mean under a calling code, if there can be such a number. */
function read(digits: string, code: string): Reading | undefined {
	if (code === UK) {
		const significant = UK_NUMBER.exec(digits)?.[1];
		return significant ? { significant, isAssigned: true } : undefined;
	}
	// Under these codes a zero and ten digits are a UK number that was given the wrong country.
	if (['1', '7'].includes(code) && digits.startsWith('0')) return undefined;
	// People add a zero even where the country dials none, and in a few it is part of the number.
	const phone = [digits, digits.replace(/^0/, '')]
		.map((national) => phoneLibrary().parsePhoneNumberFromString(`+${code}${national}`))
		.find((each) => (each?.nationalNumber.startsWith('0') ? each.isValid() : each?.isPossible()));
	return phone && { significant: phone.nationalNumber, isAssigned: phone.isValid() };
}

/** A spreadsheet drops the plus, which leaves the calling code looking like part of the number. */
function withoutBareCallingCode(digits: string, code: string): string {
	const rest = digits.slice(code.length);
	const short = digits.startsWith(code) && read(rest, code);
	if (!short) return digits;
	const long = read(digits, code);
	if (!long || long.significant === short.significant) return rest;
	if (long.isAssigned !== short.isAssigned) return long.isAssigned ? digits : rest;
	throw new InvalidValue(
		'may or may not start with its calling code',
		`Write the whole number, starting with +${code}.`,
	);
}

/** `country` is that of a number with no calling code, and the UK when it is not given. */
export function parsePhone(value: unknown, country?: string): Phone {
	const digits = dialled(value);
	if (!country && /^\(?[2-9]\d{2}\)?[ .-]\d{3}[ .-]\d{4}$/.test(tidy(value))) {
		throw new InvalidValue('is laid out like a North American number or an NHS number', ADVICE);
	}
	const statedCode = callingCodeOf(country || 'GB');
	const [code, rest] = digits.startsWith('+')
		? splitCallingCode(digits.slice(1))
		: [statedCode, withoutBareCallingCode(digits, statedCode)];
	if (country && code !== statedCode) {
		throw new InvalidValue(
			'has a calling code of another country than the one given for it',
			'Correct one of them, or leave the country out.',
		);
	}
	const significant = read(rest, code)?.significant;
	if (!significant) {
		throw new InvalidValue(`does not have the digits of a +${code} number`, ADVICE);
	}
	return {
		national: code === UK ? `0${significant}` : significant,
		country: country || (mainCountryOf(code) ?? ''),
	};
}

/** A number beside an address. Someone who lives abroad may well have a UK number. */
export function parsePhoneOfResident(value: unknown, country: string = 'GB'): Phone {
	const digits = dialled(value);
	const code = digits.startsWith('+') ? UK : callingCodeOf(country);
	if (code === UK) return parsePhone(value);
	const isWrittenAsUk = /^(0|44)/.test(digits) && read(digits.replace(/^44/, ''), UK);
	if (!isWrittenAsUk) return parsePhone(value, country);
	if (!read(digits, code)?.isAssigned) return parsePhone(value);
	throw new InvalidValue(
		"could be a number of the UK or of the row's country",
		`Write the whole number, starting with +44 or +${code}.`,
	);
}

/** A country by its name, its code or its calling code. */
export function parseDialCountry(value: unknown): string {
	const text = tidy(value);
	if (phoneLibrary().isSupportedCountry(text)) return text;
	const callingCode = /^(?:\+ ?|00)?(\d{1,3})(?:\.0)?$/.exec(text)?.[1];
	return mainCountryOf(callingCode ?? '') ?? parseCountry(text);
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
		return parseE164(read(digits, code) ? `+${code}${digits}` : digits, dialCountry);
	} catch {
		return null;
	}
}
