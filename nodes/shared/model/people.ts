import { storedE164 } from '../values/phones';
import type { Named } from './records/common';
import type { Person } from './records/people';

/** A patient's or lead's number in E.164. The mobile comes first, since messages go to it. */
export function contactNumber(person: Person | null | undefined): string | null {
	if (!person) return null;
	return (
		storedE164(person.mobile, person.mobile_country_dial_code) ??
		storedE164(person.phone_number) ??
		storedE164(person.phone, person.phone_country_dial_code)
	);
}

/** The number to reach a person on, and then each of their two, all in E.164. */
export function phoneNumbers(
	person: Person,
): Record<'phone_number' | 'mobile' | 'phone', string | null> {
	const { mobile, mobile_country_dial_code, phone, phone_country_dial_code } = person;
	return {
		phone_number: contactNumber(person),
		// A number that cannot be read is still worth showing to a person.
		mobile: storedE164(mobile, mobile_country_dial_code) ?? mobile ?? null,
		phone: storedE164(phone, phone_country_dial_code) ?? phone ?? null,
	};
}

/** What to call any record, including those whose fields are not specified. */
export function nameOf(record: Named | null | undefined): string | null {
	const { display_name, name, first_name, last_name, title } = record ?? {};
	const fullName = [first_name, last_name].filter(Boolean).join(' ');
	// A person's `title` is "Dr" or "Mrs", and names nobody.
	return display_name || name || fullName || title || null;
}
