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

/** What to call any record, including those whose fields are not specified. */
export function nameOf(record: Named | null | undefined): string | null {
	const { display_name, name, first_name, last_name, title } = record ?? {};
	const fullName = [first_name, last_name].filter(Boolean).join(' ');
	// A person's `title` is "Dr" or "Mrs", and names nobody.
	return display_name || name || fullName || title || null;
}
