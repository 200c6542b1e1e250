import { sexChoices } from '../../shared/fields/contact';
import type { Column, Layout } from '../../shared/sheets/layout';
import { about } from '../../shared/sheets/layout';
import type { PatientCells } from '../../shared/sheets/patientColumns';
import { patientColumns, PERSONAL } from '../../shared/sheets/patientColumns';
import { goneColumn } from '../../shared/sheets/stateColumns';
import { parseBoolean, parseKnownChoice } from '../../shared/values/choices';
import { parseCountry } from '../../shared/values/countries';
import { tidyTitle } from '../../shared/values/names';
import type { Phone } from '../../shared/values/phones';
import { parseDialCountry, parsePhone, parsePhoneOfResident } from '../../shared/values/phones';
import { parseLine } from '../../shared/values/text';

export interface PatientValues extends PatientCells {
	title: string;
	sex: string;
	mobile: Phone;
	phone: Phone;
	mobileCountry: string;
	phoneCountry: string;
	building: string;
	houseNumber: string;
	addressLine1: string;
	addressLine2: string;
	city: string;
	county: string;
	postcode: string;
	countryCode: string;
	isOptedOutOfSms: boolean;
	consentsToSms: boolean;
	isGone: boolean;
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

/** A number with no calling code is of the country given for it, or else of the patient's. */
function phoneOf(
	ownCountry: 'mobileCountry' | 'phoneCountry',
): Pick<Column<Phone, PatientValues>, 'parse' | 'isReadLast'> {
	return {
		parse(written, { row }) {
			const text = written.replace(/ ?\((mobile|home|work|other)\)$/i, '');
			return row[ownCountry]
				? parsePhone(text, row[ownCountry])
				: parsePhoneOfResident(text, row.countryCode);
		},
		isReadLast: true,
	};
}

const dialCountry = {
	headings: [],
	beside: ['phone', 'home', 'number', 'dial', 'code'],
	parse: parseDialCountry,
};

const IN_ADDRESS = ['address', 'home', 'postal', 'mailing'];

const addressParts = {
	parse: parseAddressLine,
	beside: IN_ADDRESS,
	join: (earlier, later) =>
		`, ${earlier}, `.includes(`, ${later}, `) ? earlier : `${earlier}, ${later}`,
} satisfies Partial<Column<string>>;

export const patientLayout: Layout<PatientValues> = {
	columns: about<PatientValues>(PERSONAL, {
		...patientColumns,
		title: {
			label: 'Title',
			headings: ['Prefix', 'Name Prefix'],
			vagueHeadings: ['Salutation'],
			parse: (text) => tidyTitle(parseLine(text)),
		},
		sex: {
			label: 'Sex',
			headings: ['Sex at Birth'],
			vagueHeadings: ['Gender'],
			beside: ['administrative', 'biological', 'code', 'legal'],
			parse: parseSex,
		},
		mobileCountry: { ...dialCountry, label: 'Mobile Country' },
		phoneCountry: { ...dialCountry, label: 'Phone Country' },
		mobile: {
			...phoneOf('mobileCountry'),
			label: 'Mobile',
			headings: ['Mobile Phone', 'Cell', 'Cell Phone'],
			beside: ['contact', 'number'],
		},
		phone: {
			...phoneOf('phoneCountry'),
			label: 'Phone',
			headings: ['Contact Number', 'Landline'],
			vagueHeadings: ['Home Phone'],
			beside: ['contact', 'number'],
		},
		building: {
			...addressParts,
			label: 'Flat or Building',
			headings: [
				'Flat',
				'Flat Number',
				'Apartment',
				'House Name',
				'House Name/Flat',
				'House Name/Flat Number',
				'Building',
				'Building Name',
			],
		},
		houseNumber: {
			label: 'House Number',
			headings: [
				'House',
				'House Name/Number',
				'House Name or Number',
				'Street Number',
				'Building Number',
			],
			beside: IN_ADDRESS,
			parse: parseLine,
		},
		addressLine1: {
			...addressParts,
			label: 'Address Line 1',
			headings: [
				'Address',
				'Address 1',
				'Line 1',
				'Street',
				'Street Name',
				'Street Line 1',
				'Road',
				'Number and Street',
			],
			vagueHeadings: ['Full Address'],
		},
		addressLine2: {
			...addressParts,
			label: 'Address Line 2',
			headings: [
				...['2', '3', '4', '5'].flatMap((line) => [`Address ${line}`, `Line ${line}`]),
				'Street 2',
				'Street Line 2',
				'Locality',
				'Village',
			],
		},
		city: {
			label: 'City',
			headings: ['Town', 'Town/City', 'Post Town'],
			vagueHeadings: ['City/Village'],
			beside: IN_ADDRESS,
			parse: parseLine,
		},
		county: { label: 'County', headings: [], beside: IN_ADDRESS, parse: parseLine },
		postcode: {
			label: 'Postcode',
			headings: ['Postal Code', 'Zip', 'Zip Code', 'Zip/Postal Code'],
			beside: IN_ADDRESS,
			parse: parseLine,
		},
		countryCode: {
			label: 'Country',
			headings: ['Country Code'],
			beside: IN_ADDRESS,
			parse: parseCountry,
		},
		isOptedOutOfSms: {
			label: 'Opted Out of SMS',
			headings: ['SMS Opt-Out', 'Text Opt-Out', 'No SMS', 'No Texts', 'Do Not Text', 'Do Not SMS'],
			keywords: ['Opt Out', 'Opted Out', 'Do Not Contact'],
			parse: parseBoolean,
			isAnswer: true,
			join: (earlier, later) => earlier || later,
		},
		consentsToSms: {
			label: 'Consents to SMS',
			headings: [
				'SMS Consent',
				'Consent to SMS',
				'SMS Opt-In',
				'Text Consent',
				'OK to Text',
				'Allow SMS',
				'Use SMS',
				'Receive SMS',
				'Send SMS',
				'SMS Allowed',
				'SMS Reminders',
			],
			parse: parseBoolean,
			isAnswer: true,
			join: (earlier, later) => earlier && later,
		},
		isGone: goneColumn,
	}),
	needs: [
		[['firstName', 'lastName'], ['fullName']],
		[['dateOfBirth'], ['nhsNumber'], ['email']],
	],
	asides: [
		'appointment',
		'booking',
		'visit',
		'GP',
		'doctor',
		'provider',
		'practitioner',
		'research',
	],
};
