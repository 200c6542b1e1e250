import { Failure } from '../shared/api/failure';
import { perRun } from '../shared/api/perRun';
import { simplify } from '../shared/fields/common';
import { fields } from '../shared/fields/field';
import type { SettingsOf } from '../shared/fields/valueTypes';
import type { CallOf, Outcome } from '../shared/jobs/call';
import { present } from '../shared/jobs/call';
import { listOnce } from '../shared/lookup/listing';
import { API } from '../shared/model/api';
import type { Lead } from '../shared/model/records/people';
import { parseE164 } from '../shared/values/phones';
import { parseEmail } from '../shared/values/text';
import { CONTACTS, givenKeys, heldKeys } from '../shared/verdicts/patientDetails';

export const findFields = fields(
	{
		displayName: 'Email',
		name: 'email',
		type: 'string',
		default: '',
		placeholder: 'e.g. name@example.com',
		wire: { local: true, parse: parseEmail },
	},
	{
		displayName: 'Phone Number',
		name: 'phoneNumber',
		type: 'string',
		default: '',
		placeholder: 'e.g. 07700 900123',
		description: "The lead's mobile or other number",
		wire: { local: true, parse: parseE164 },
	},
	{
		displayName: 'Fail Unless Found',
		name: 'failUnlessFound',
		type: 'boolean',
		default: false,
		description: 'Whether it is an error when no lead matches, or more than one does',
		wire: { local: true, blankIsDefault: true },
	},
	simplify,
);

export function checkHasContact(_: object, settings: SettingsOf<typeof findFields>): void {
	if (settings.email ?? settings.phoneNumber) return;
	throw new Failure(
		'There is nothing to find the lead by, because the email and the phone number are both empty',
		"Fill in one of them, and check that their expressions find the input's columns.",
	);
}

/** The API cannot search leads, so a node run's items share one reading. */
const leadsByContact = perRun(async (api): Promise<Map<string, Lead[]>> => {
	const leads = await listOnce(api, API.leads.list);
	const index = new Map<string, Lead[]>();
	for (const lead of leads) {
		for (const contact of CONTACTS.flatMap(heldKeys(lead)))
			if (!index.get(contact)?.push(lead)) index.set(contact, [lead]);
	}
	return index;
});

function notFound(same: number, similar: number): Failure {
	if (same > 0) {
		return new Failure(`${same} leads have these details`, 'They may have enquired several times.');
	}
	const doubt = similar > 0 ? ' A lead has one of the two, and may be the one who is meant.' : '';
	return new Failure('No lead has these details', `Check the email and the phone number.${doubt}`);
}

/** A lead may lack one of the two details. One who has another may be a relative, and is only similar. */
export async function findLead(call: CallOf<typeof findFields>): Promise<Outcome[]> {
	const { api, settings } = call;
	const index = await leadsByContact(api);
	const given = CONTACTS.flatMap((detail) =>
		givenKeys(settings)(detail).map((key) => ({ detail, key })),
	);
	const sharing = [...new Set(given.flatMap(({ key }) => index.get(key) ?? []))];
	const unmatched = (lead: Lead): typeof given =>
		given.filter(({ detail, key }) => !heldKeys(lead)(detail).includes(key));
	const possible = sharing.filter((lead) =>
		unmatched(lead).every(({ detail }) => heldKeys(lead)(detail).length === 0),
	);
	const exact = possible.filter((lead) => unmatched(lead).length === 0);
	const same = exact.length > 0 ? exact : possible;

	const [only, another] = same;
	const match_count = same.length;
	if (only && !another) {
		const unmatched_details = unmatched(only).map(({ detail }) =>
			detail === 'email' ? 'email' : 'phone_number',
		);
		const { json } = present(call, only);
		return [{ json: { match: 'found', match_count, ...json, unmatched_details } }];
	}
	if (settings.failUnlessFound) return [notFound(match_count, sharing.length)];
	const miss = only ? { match: 'ambiguous' } : { match: 'none', similar_count: sharing.length };
	return [{ json: { ...miss, match_count } }];
}
