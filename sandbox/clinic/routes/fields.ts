import { badField, problem } from '../errors';
import * as is from '../http/rules';
import type { FileFields } from '../practice/imports';
import type { Practice } from '../practice/practice';

const LARGEST_FILE = 7 * 1024 * 1024;

export const optionalText = is.nullable(is.string);
export const optionalId = is.nullable(is.uuid);
export const optionalDate = is.nullable(is.date);
export const optionalTimestamp = is.nullable(is.timestamp);
export const optionalChoice = (values: string[]): is.Rule<string | null> =>
	is.nullable(is.oneOf(values));

const country = is.nullable(is.matching(/^[A-Z]{2}$/, 'an ISO 3166-1 alpha-2 code'));
const nationalNumber = is.nullable(is.matching(/^\d{4,15}$/, 'digits, with no calling code'));

export const ADDRESS = {
	address_line_1: optionalText,
	address_line_2: optionalText,
	city: optionalText,
	county: optionalText,
	postcode: optionalText,
	country_code: country,
};

export const FULL_NAME = { first_name: is.text, last_name: is.text };

export const PERSON = {
	...FULL_NAME,
	...ADDRESS,
	title: optionalText,
	date_of_birth: optionalDate,
	email: is.nullable(is.email),
	mobile: nationalNumber,
	mobile_country_dial_code: country,
	phone: nationalNumber,
	phone_country_dial_code: country,
	is_opted_out_of_sms: is.boolean,
};

const base64 = is.refine(
	is.text,
	'base64',
	(value) => value.length % 4 === 0 && !/[^A-Za-z\d+/=]|=[^=]|===/.test(value),
);

export const FILE = {
	file_url: is.nullable(
		is.refine(is.string, 'an HTTPS URL', (url) => /^https:\/\//i.test(url) && URL.canParse(url)),
	),
	file_base64: is.nullable(
		is.refine(base64, 'at most 7 MB', (file) => Buffer.byteLength(file, 'base64') <= LARGEST_FILE),
	),
	filename: is.nullable(is.text),
};

/** Adds the rules that hold between the fields of `FILE`. */
export const withFile = <T extends FileFields>(rule: is.Rule<T>, isRequired: boolean): is.Rule<T> =>
	is.chain(rule, (fields, param, problems) => {
		const { file_url, file_base64, filename } = fields;
		const refuse = (field: string, complaint: string): void => {
			problems.push(problem(param ? `${param}.${field}` : field, complaint));
		};
		if (file_url && file_base64) refuse('file_url', 'cannot go with file_base64');
		if (file_base64 && !filename) refuse('filename', 'is required with file_base64');
		if (isRequired && !file_url && !file_base64) refuse('file_url', 'or file_base64 is required');
		return fields;
	});

export function requireFields<T>(row: T, fields: (keyof T & string)[], when: string): void {
	const missing = fields.find((field) => row[field] === null || row[field] === undefined);
	if (missing) throw badField(missing, `is required ${when}`, 'required');
}

/** A record must not be filed under another patient's booking. */
export function checkBookingOf(
	{ data }: Practice,
	{ patient_id, booking_id }: { patient_id: string; booking_id?: string | null },
	param = 'booking_id',
): void {
	if (booking_id && data.bookings.need(booking_id, param).patient_id !== patient_id) {
		throw badField(param, 'belongs to another patient');
	}
}
