import { parseDateOfBirth } from '../values/birthDates';
import { parseCountry } from '../values/countries';
import { parseDialCountry, parsePhone, parsePhoneOfResident } from '../values/phones';
import { isBlank, parseEmail } from '../values/text';
import { clearable, fields } from './field';

type PhoneKey = 'mobile' | 'phone';

interface PhoneWire<ApiKey extends string> {
	expand: (value: unknown, siblings: Record<string, unknown>) => Record<ApiKey, string>;
}

function dialCountry(value: unknown): string | undefined {
	try {
		return parseDialCountry(value);
	} catch {
		// Blank, or about to be refused under its own field's name.
		return undefined;
	}
}

/** The API keeps a number and its country apart, and users type them as one. */
function phoneWire<Key extends PhoneKey>(key: Key): PhoneWire<Key | `${Key}_country_dial_code`> {
	return {
		expand: (value, siblings) => {
			const own = dialCountry(siblings[`${key}CountryDialCode`]);
			const { national, country } = own
				? parsePhone(value, own)
				: parsePhoneOfResident(value, dialCountry(siblings.countryCode));
			return { [key]: national, [`${key}_country_dial_code`]: country } as never;
		},
	};
}

/** Beside a blank number the country is left out too, or it would change the stored number. */
function dialCountryWire(key: PhoneKey): PhoneWire<never> {
	return {
		expand: (value, siblings) =>
			key in siblings && isBlank(siblings[key])
				? {}
				: { [`${key}_country_dial_code`]: parseDialCountry(value) },
	};
}

export const nameFields = fields(
	{ displayName: 'First Name', name: 'firstName', type: 'string', default: '' },
	{ displayName: 'Last Name', name: 'lastName', type: 'string', default: '' },
	{
		displayName: 'Title',
		name: 'title',
		type: 'string',
		default: '',
		placeholder: 'e.g. Mrs',
		wire: { clearable: true },
	},
);

const addressLines = fields(
	{ displayName: 'Address Line 1', name: 'addressLine1', type: 'string', default: '' },
	{ displayName: 'Address Line 2', name: 'addressLine2', type: 'string', default: '' },
	{ displayName: 'City', name: 'city', type: 'string', default: '' },
	{ displayName: 'County', name: 'county', type: 'string', default: '' },
	{ displayName: 'Postcode', name: 'postcode', type: 'string', default: '' },
	{
		displayName: 'Country',
		name: 'countryCode',
		type: 'string',
		default: '',
		placeholder: 'e.g. United Kingdom',
		description: 'The name of the country, or its two-letter code',
		wire: { parse: parseCountry },
	},
);

export const addressFields = addressLines.map(clearable);

const reachFields = fields(
	{
		displayName: 'Date of Birth',
		name: 'dateOfBirth',
		type: 'string',
		default: '',
		placeholder: 'e.g. 03/04/1985',
		description: 'Day first, with the year in full',
		wire: { parse: parseDateOfBirth },
	},
	{
		displayName: 'Email',
		name: 'email',
		type: 'string',
		default: '',
		placeholder: 'e.g. name@example.com',
		wire: { parse: parseEmail },
	},
	{
		displayName: 'Mobile',
		name: 'mobile',
		type: 'string',
		default: '',
		placeholder: 'e.g. 07700 900123',
		description: 'A UK number, or any number with its calling code',
		wire: phoneWire('mobile'),
	},
	{
		displayName: 'Mobile Country',
		name: 'mobileCountryDialCode',
		type: 'string',
		default: '',
		placeholder: 'e.g. FR',
		description: 'Needed only for a number outside the UK that has no calling code',
		wire: dialCountryWire('mobile'),
	},
	{
		displayName: 'Phone',
		name: 'phone',
		type: 'string',
		default: '',
		placeholder: 'e.g. 020 7946 0123',
		description: 'A UK number, or any number with its calling code',
		wire: phoneWire('phone'),
	},
	{
		displayName: 'Phone Country',
		name: 'phoneCountryDialCode',
		type: 'string',
		default: '',
		placeholder: 'e.g. FR',
		description: 'Needed only for a number outside the UK that has no calling code',
		wire: dialCountryWire('phone'),
	},
);

/** What patients and leads have in common. */
export const personFields = fields(...nameFields, ...addressFields, ...reachFields.map(clearable), {
	displayName: 'Opted Out of SMS',
	name: 'isOptedOutOfSms',
	type: 'boolean',
	default: false,
	description: 'Whether the person has asked not to get text messages',
});

export const sexChoices = [
	{ name: 'Female', value: 'female' },
	{ name: 'Male', value: 'male' },
	{ name: 'Other', value: 'other' },
];
