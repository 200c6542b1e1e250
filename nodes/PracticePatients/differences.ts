import type { IDataObject } from 'n8n-workflow';

import type { Patient } from '../shared/model/records/people';
import { asSent } from '../shared/model/shape';
import { storedE164 } from '../shared/values/phones';

/** What a row or an item says of a patient besides the name, under the API's names. */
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

/** The details that both give, and give differently, in words. */
export function contradictions(one: Details, other: Details): string[] {
	return Object.entries(LABELS)
		.filter(([key]) => key in one && key in other && !isAlike(shown(one, key), shown(other, key)))
		.map(([, label]) => label);
}

function storedDetails(patient: Patient): IDataObject {
	return { is_opted_out_of_sms: false, ...asSent(patient) };
}

/** The API's names of the given details that the record lacks, or holds differently. */
export function differingKeys(details: IDataObject, patient: Patient): string[] {
	const stored = storedDetails(patient);
	return Object.keys(LABELS).filter(
		(key) => key in details && !isAlike(shown(details, key), shown(stored, key)),
	);
}

/** What the row would change in the practice's record. A blank changes nothing. */
export function differences(
	details: Details,
	patient: Patient,
	isUpdated: boolean,
): { changes: Details; sentences: string[] } {
	const stored = storedDetails(patient);
	const keys = differingKeys(details, patient);
	const quoted = (text?: string): string => (text ? `"${text}"` : 'empty');
	return {
		changes: Object.fromEntries(
			Object.entries(details).filter(([key]) =>
				keys.includes(key.replace('_country_dial_code', '')),
			),
		),
		sentences: keys.map((key) => {
			const [given, held] = [details, stored].map((each) => quoted(shown(each, key)));
			return isUpdated
				? `The ${LABELS[key]} is ${given} in the sheet, in place of ${held} in the practice.`
				: `The ${LABELS[key]} is ${given} in the sheet but ${held} in the practice, which is left as it is.`;
		}),
	};
}
