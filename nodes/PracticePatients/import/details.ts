import type { IDataObject } from 'n8n-workflow';

import type { Patient } from '../../shared/model/records/people';
import { asSent } from '../../shared/model/shape';
import { InvalidValue } from '../../shared/values/invalidValue';
import type { Phone } from '../../shared/values/phones';
import { storedE164 } from '../../shared/values/phones';
import type { PatientValues } from './layout';

/** What a row says of a patient besides the name, under the API's names. */
export type Details = Record<string, string | boolean>;

const LABELS: Record<string, string> = {
	title: 'title',
	date_of_birth: 'date of birth',
	nhs_number: 'NHS number',
	sex: 'sex',
	email: 'email',
	mobile: 'mobile',
	phone: 'phone',
	address_line_1: 'address',
	address_line_2: 'second line of the address',
	city: 'city',
	county: 'county',
	postcode: 'postcode',
	country_code: 'country',
	is_opted_out_of_sms: 'SMS opt-out',
};

function isUkMobile({ national, country }: Phone): boolean {
	return country === 'GB' && /^07[1-57-9]/.test(national);
}

function optOutOf({ isOptedOutOfSms, consentsToSms }: Partial<PatientValues>): boolean | undefined {
	if (consentsToSms === undefined) return isOptedOutOfSms;
	if (isOptedOutOfSms !== consentsToSms) return !consentsToSms;
	throw new InvalidValue('says both yes and no to text messages', 'Correct one of the two cells.');
}

export function detailsOf(values: Partial<PatientValues>): Details {
	// Reminders go to the mobile, under whichever heading the sheet has it.
	const isUnderPhone = !values.mobile && values.phone && isUkMobile(values.phone);
	const [mobile, phone] = isUnderPhone ? [values.phone] : [values.mobile, values.phone];
	const details = {
		title: values.title,
		date_of_birth: values.dateOfBirth,
		nhs_number: values.nhsNumber,
		sex: values.sex,
		email: values.email,
		mobile: mobile?.national,
		mobile_country_dial_code: mobile?.country,
		phone: phone?.national,
		phone_country_dial_code: phone?.country,
		address_line_1: values.addressLine1,
		address_line_2: values.addressLine2,
		city: values.city,
		county: values.county,
		postcode: values.postcode,
		country_code: values.countryCode,
		is_opted_out_of_sms: optOutOf(values),
	};
	return Object.fromEntries(
		Object.entries(details).filter(([, value]) => value !== undefined),
	) as Details;
}

/** A detail as a person would read it, or nothing where there is none. */
function shown(record: IDataObject, key: string): string | undefined {
	const value = record[key];
	if (typeof value === 'boolean') return value ? 'Yes' : 'No';
	if (typeof value !== 'string' || !value) return undefined;
	if (key === 'date_of_birth') return value.split('-').reverse().join('/');
	const isNumber = key === 'mobile' || key === 'phone';
	return (isNumber && storedE164(value, record[`${key}_country_dial_code`])) || value;
}

function isAlike(one = '', other = ''): boolean {
	const gist = (text: string): string =>
		text
			.normalize('NFC')
			.toLowerCase()
			.replace(/\s|\.$/g, '');
	return gist(one) === gist(other);
}

export function hasSameMobile(details: Details, patient: Patient): boolean {
	const mobile = shown(details, 'mobile');
	return mobile !== undefined && isAlike(mobile, shown(asSent(patient), 'mobile'));
}

/** The details that both give, and give differently, in words. */
export function contradictions(one: Details, other: Details): string[] {
	return Object.entries(LABELS)
		.filter(([key]) => key in one && key in other && !isAlike(shown(one, key), shown(other, key)))
		.map(([, label]) => label);
}

/** What the row would change in the practice's record. A blank changes nothing. */
export function differences(
	details: Details,
	patient: Patient,
): { changes: Details; sentences: string[] } {
	const stored = { is_opted_out_of_sms: false, ...asSent(patient) };
	const keys = Object.keys(LABELS).filter(
		(key) => key in details && !isAlike(shown(details, key), shown(stored, key)),
	);
	const quoted = (text?: string): string => (text ? `"${text}"` : 'empty');
	return {
		changes: Object.fromEntries(
			Object.entries(details).filter(([key]) =>
				keys.includes(key.replace('_country_dial_code', '')),
			),
		),
		sentences: keys.map(
			(key) =>
				`The ${LABELS[key]} is ${quoted(shown(details, key))} in the sheet, and was ${quoted(shown(stored, key))} in the practice.`,
		),
	};
}
