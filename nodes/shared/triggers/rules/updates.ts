import { isRecord } from '../../model/json';
import { asSent } from '../../model/shape';
import type { PolledRecord } from '../feeds/source';
import { shortHash } from '../hashes';
import { changes } from './changes';
import type { Rule } from './rule';

/** The API's fields behind each choice of "Fields to Watch". Saved hashes cover them as they are. */
export type FieldSets = Record<string, string[]>;

/** Links are signed anew at each reading, and a time of update moves with any other field. */
const VOLATILE = /^(links|updated_at|.*_url)$/;

function stable(value: unknown): unknown {
	if (Array.isArray(value)) return value.map((each) => JSON.stringify(stable(each))).sort();
	if (!isRecord(value)) return value ?? null;
	const keys = Object.keys(value).filter((key) => !VOLATILE.test(key));
	return keys.sort().map((key) => [key, stable(value[key])]);
}

/** A change to any of the chosen fields, or to any that could be chosen. Only a hash is kept. */
export function updated<R extends PolledRecord>(
	sets: FieldSets,
	chosen = Object.keys(sets),
): Rule<R> {
	const keys = chosen.flatMap((name) => sets[name] ?? name).sort();
	return changes({
		valueOf(record) {
			const sent = asSent(record);
			// A record that it points to counts by its id, so renaming a clinician updates no lead.
			const values = keys.map((key) => (isRecord(sent[key]) ? sent[key].id : stable(sent[key])));
			return shortHash(record.id, values);
		},
	});
}

/** What patients and leads have in common. */
export const PERSON_FIELDS: FieldSets = {
	address: ['address_line_1', 'address_line_2', 'city', 'county', 'postcode', 'country_code'],
	dateOfBirth: ['date_of_birth'],
	email: ['email'],
	name: ['title', 'first_name', 'last_name'],
	phone: ['mobile', 'mobile_country_dial_code', 'phone', 'phone_country_dial_code'],
	sex: ['sex'],
	smsOptOut: ['is_opted_out_of_sms'],
};
