import { InvalidValue } from '../../shared/values/invalidValue';
import type { Phone } from '../../shared/values/phones';
import type { Details } from '../differences';
import type { PatientValues } from './layout';

function isUkMobile({ national, country }: Phone): boolean {
	return country === 'GB' && /^07[1-57-9]/.test(national);
}

function optOutOf({ isOptedOutOfSms, consentsToSms }: Partial<PatientValues>): boolean | undefined {
	if (consentsToSms === undefined) return isOptedOutOfSms;
	if (isOptedOutOfSms !== consentsToSms) return !consentsToSms;
	throw new InvalidValue('says both yes and no to text messages', 'Correct one of the two cells.');
}

function firstLineOf({
	building,
	houseNumber,
	addressLine1,
}: Partial<PatientValues>): string | undefined {
	const isNumber = /^\d\S*$/.test(houseNumber ?? '');
	const street = [houseNumber, addressLine1].filter(Boolean).join(isNumber ? ' ' : ', ');
	return [building, street].filter(Boolean).join(', ') || undefined;
}

export function detailsOf(values: Partial<PatientValues>): Details {
	// Reminders go to the mobile, under whichever heading the sheet has it.
	const isUnderPhone = !values.mobile && values.phone && isUkMobile(values.phone);
	const [mobile, phone] = isUnderPhone ? [values.phone] : [values.mobile, values.phone];
	const [line1, line2] = [firstLineOf(values), values.addressLine2].filter(Boolean);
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
		address_line_1: line1,
		address_line_2: line2,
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
