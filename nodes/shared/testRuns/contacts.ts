import { isRecord, stringOf } from '../model/json';
import { digest } from '../values/digest';
import { storedE164 } from '../values/phones';
import { recent } from '../values/recent';
import {
	replaceStandIns,
	STAND_IN_NUMBERS,
	standInEmail,
	standInNumber,
	standInsIn,
} from '../values/standIns';

// Swaps emails and phone numbers for stand-ins, and back. Outside the API's contact fields it goes
// by their look, since they also turn up in notes, answers, cells and fields that are not specified.

/** The real value of each stand-in that this process has given out. */
const emails = recent<string>({ max: 10_000 });
const numbers = new Map<string, string>();
const standInOfNumber = new Map<string, string>();

/** Those who are neither patients nor leads, as a record's `object` or as a key. */
const PRACTICES_OWN =
	/^(clinician|insurance_company|location|organization|staff_member)(s|_email|_phone\w*)?$/;
const CONTACT_FIELD = /^(?:patient_)?(?:(email)|mobile|phone|phone_number)$/;
const PHONE_KEY = /phone|mobile|landline|whatsapp|(^|[^a-z])(tel|mob|cell|sms|contact)([^a-z]|$)/i;
const CODE_KEY = /nhs|(^|[^a-z])(chi|id|url)s?$|(invoice|member|patient|policy)\w* ?(number|no)$/i;

const EMAIL =
	/(?<![\p{L}\p{N}._%+'’-])[\p{L}\p{N}._%+'’-]+(?:@|&#64;)[\p{L}\p{N}-]+(?:\.[\p{L}\p{N}-]+)+/gu;

/** What parts the digits of a number, whether it was typed, pasted or turned into HTML. */
const GAP = /(?:[\p{Zs}\p{Pd}\p{Cf}\t−()./]|&(?:nbsp|thinsp|[nm]dash|#\d{2,4}|#x[\da-f]{2,4});)/u
	.source;
const GAPS = new RegExp(GAP, 'giu');
const NEXT_DIGIT = `(?:${GAP}{0,3}\\d)`;
const NO_NUMBER = [
	/[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/,
	/(?:\d{4}-\d\d-\d\d|\b\d\d?\/\d\d?\/(?:\d\d){1,2})(?!\d)/,
	/\b(?:nhs|chi)(?: n[a-z]+)?\W{0,3}\d{3} ?\d{3} ?\d{4}(?! ?\d)/,
]
	.map(({ source }) => source)
	.join('|');
/** A number may touch a word, but is no part of a code. */
const START = /(?:(?<![\w+])|(?<=tel|phone|mob|mobile)|(?<=[a-z])(?=07|\+))/.source;
const END = /(?:(?!\w)|(?<=\d{6})(?![a-f]*\d))/.source;
const NOT_IN_A_FIGURE = /(?<![£$€]|\d[.,]|\w-)/.source;
/** A UK number, one that a spreadsheet has robbed of its plus or its zero, or any with a calling code. */
const NUMBER_IN_TEXT = new RegExp(
	`${NO_NUMBER}|${START}(${[
		`(?:(?:\\+|00|${NOT_IN_A_FIGURE})44${GAP}{0,3}(?:0${GAP}{0,2})?|\\(?0)[1-9]\\d${NEXT_DIGIT}{7,8}`,
		`${NOT_IN_A_FIGURE}7[1-9]\\d\\d${NEXT_DIGIT}\\d\\d${NEXT_DIGIT}\\d\\d`,
		`(?:\\+|00)[1-9]${NEXT_DIGIT}{7,14}`,
	].join('|')})${END}`,
	'giu',
);
/** Where the key says that it is one, a number may be mistyped and still be dialled. */
const NUMBER_IN_PHONE_FIELD = new RegExp(`${NO_NUMBER}|(\\+?\\(?\\d${NEXT_DIGIT}{5,})`, 'giu');

function concealEmail(real: string): string {
	const standIn = standInEmail(digest(real.toLowerCase()));
	emails.set(standIn, real);
	return standIn;
}

/** A number tries the same stand-in first in every process, so that pinned data keeps its meaning. */
function concealNumber(real: string): string {
	const known = standInOfNumber.get(real);
	if (known) return known;
	let index = parseInt(digest(real).slice(0, 8), 16);
	while (numbers.size < STAND_IN_NUMBERS && numbers.has(standInNumber(index))) index++;
	const standIn = standInNumber(index);
	standInOfNumber.delete(numbers.get(standIn) ?? '');
	numbers.set(standIn, real);
	standInOfNumber.set(real, standIn);
	return standIn;
}

function concealText(text: string, key: string, country?: unknown): string {
	const dialled = (number: string): string | null =>
		storedE164(number, country) ?? storedE164(number.replace(GAPS, ''), country);
	const swapNumber = (number: string): string => {
		const standIn = concealNumber(dialled(number) ?? number);
		return number.startsWith('+') ? standIn : standIn.replace('+44', '0');
	};

	const [isContactField, isEmail] = CONTACT_FIELD.exec(key) ?? [];
	if (isContactField) {
		if (replaceStandIns(text, () => '').trim() === '') return text;
		return isEmail ? concealEmail(text) : swapNumber(text);
	}

	const withoutEmails = text.replace(EMAIL, (email) =>
		standInsIn(email).length > 0 ? email : concealEmail(email),
	);
	const isPhoneField = PHONE_KEY.test(key);
	if (!isPhoneField && CODE_KEY.test(key)) return withoutEmails;
	const pattern = isPhoneField ? NUMBER_IN_PHONE_FIELD : NUMBER_IN_TEXT;
	return withoutEmails.replace(pattern, (found, number?: string) => {
		if (!number || standInsIn(number).length > 0) return found;
		return isPhoneField || number.startsWith('+') || dialled(number) ? swapNumber(number) : found;
	});
}

/** The key that holds the country of a number, in a record or in a node's parameters. */
function countryKeyOf(record: object, key: string): string | undefined {
	return [`${key}_country_dial_code`, `${key}CountryDialCode`].find((each) => each in record);
}

/** A copy with each text changed. A number that changes takes its country with it. */
function mapTexts(
	value: unknown,
	change: (text: string, key: string, country?: unknown) => string,
	newCountry: string,
	isLeft?: (key: string) => boolean,
): unknown {
	const visit = (each: unknown, key: string, country?: unknown): unknown => {
		if (typeof each === 'string') return change(each, key, country);
		if (typeof each === 'number' && PHONE_KEY.test(key)) {
			const changed = change(String(each), key, country);
			return changed === String(each) ? each : changed;
		}
		if (Array.isArray(each)) return each.map((entry) => visit(entry, key));
		// A parameter may hold an instance, such as a date, which a copy would spoil.
		if (!isRecord(each) || 'toJSON' in each || isLeft?.(stringOf(each.object) ?? '')) return each;

		const copy: Record<string, unknown> = { ...each };
		const countries: Record<string, string> = {};
		for (const [name, entry] of Object.entries(each)) {
			if (isLeft?.(name)) continue;
			const countryKey = countryKeyOf(each, name);
			copy[name] = visit(entry, name, countryKey && each[countryKey]);
			if (countryKey && copy[name] !== entry) countries[countryKey] = newCountry;
		}
		return { ...copy, ...countries };
	};
	return visit(value, '');
}

/** A copy in which no patient or lead can be reached. One value always gets the same stand-in. */
export function concealContacts<T>(value: T): T {
	return mapTexts(value, concealText, 'GB', (key) => PRACTICES_OWN.test(key)) as T;
}

export function realContactOf(standIn: string): string | undefined {
	return emails.get(standIn) ?? numbers.get(standIn);
}

/** A copy with the real value of each stand-in that is still known. */
export function revealContacts<T>(value: T): T {
	return mapTexts(value, (text) => replaceStandIns(text, realContactOf), '') as T;
}

/** An error may quote a value, and its text goes on to the workflow that called this one. */
export function concealError(error: Error & { description?: unknown }): Error {
	const { message, description, stack } = error;
	return Object.assign(error, concealContacts({ message, description, stack }));
}
