import { sexChoices } from '../../shared/fields/contact';
import type { Layout } from '../../shared/sheets/layout';
import { personal } from '../../shared/sheets/layout';
import type { PatientCells } from '../../shared/sheets/patientColumns';
import { patientColumns } from '../../shared/sheets/patientColumns';
import { parseBoolean, parseKnownChoice } from '../../shared/values/choices';
import { parseCountry } from '../../shared/values/countries';
import type { Phone } from '../../shared/values/phones';
import { parsePhone } from '../../shared/values/phones';
import { parseLine } from '../../shared/values/text';

export interface PatientValues extends PatientCells {
	title: string;
	sex: string;
	mobile: Phone;
	phone: Phone;
	addressLine1: string;
	addressLine2: string;
	city: string;
	county: string;
	postcode: string;
	countryCode: string;
	isOptedOutOfSms: boolean;
	consentsToSms: boolean;
}

/** As the NHS codes it: 0 and 9 are "not known" and "not specified". */
function parseSex(text: string): string | undefined {
	if (/^([09ux]|prefer not to say)$/i.test(text)) return undefined;
	return parseKnownChoice(text.replace(/^1$/, 'male').replace(/^2$/, 'female'), sexChoices);
}

/** A cell may hold an address on several lines, where the API has one. */
function parseAddressLine(text: string): string {
	return parseLine(text)
		.split(/[\r\n]+/)
		.map((line) => line.trim().replace(/,$/, ''))
		.join(', ');
}

export const patientLayout: Layout<PatientValues> = {
	columns: personal<PatientValues>({
		...patientColumns,
		title: { label: 'Title', headings: ['Salutation', 'Prefix'], parse: parseLine },
		sex: { label: 'Sex', headings: ['Gender', 'Sex at Birth'], parse: parseSex },
		mobile: {
			label: 'Mobile',
			headings: [
				'Mobile Number',
				'Mobile Phone',
				'Mobile Phone Number',
				'Mobile Tel',
				'Mobile Telephone',
				'Mob',
				'Mob Number',
				'Tel Mobile',
				'Phone Mobile',
				'Cell',
				'Cell Phone',
			],
			parse: parsePhone,
		},
		phone: {
			label: 'Phone',
			headings: [
				'Phone Number',
				'Tel',
				'Tel Number',
				'Telephone',
				'Telephone Number',
				'Contact Number',
				'Home Phone',
				'Home Tel',
				'Home Telephone',
				'Tel Home',
				'Landline',
			],
			parse: parsePhone,
		},
		addressLine1: {
			label: 'Address Line 1',
			headings: ['Address', 'Address 1', 'Addr 1', 'Home Address', 'Street', 'Street Address'],
			parse: parseAddressLine,
		},
		addressLine2: {
			label: 'Address Line 2',
			headings: ['Address 2', 'Addr 2'],
			parse: parseAddressLine,
		},
		city: {
			label: 'City',
			headings: ['Town', 'Town/City', 'City/Town', 'Post Town'],
			parse: parseLine,
		},
		county: { label: 'County', headings: [], parse: parseLine },
		postcode: { label: 'Postcode', headings: ['Postal Code', 'Zip', 'Zip Code'], parse: parseLine },
		countryCode: { label: 'Country', headings: ['Country Code'], parse: parseCountry },
		isOptedOutOfSms: {
			label: 'Opted Out of SMS',
			headings: [
				'Is Opted Out of SMS',
				'SMS Opt-Out',
				'SMS Opted Out',
				'Opt Out SMS',
				'Opt Out of SMS',
				'Text Opt-Out',
				'No SMS',
				'No Texts',
				'Do Not Text',
				'Do Not SMS',
			],
			parse: parseBoolean,
		},
		consentsToSms: {
			label: 'Consents to SMS',
			headings: ['SMS Consent', 'Consent to SMS', 'SMS Opt-In', 'Text Consent', 'OK to Text'],
			parse: parseBoolean,
		},
	}),
	needs: [
		[['firstName', 'lastName'], ['fullName']],
		[['dateOfBirth'], ['nhsNumber'], ['email']],
	],
};
