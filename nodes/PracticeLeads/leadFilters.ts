import { filters } from '../shared/fields/common';
import type { SettingsOf } from '../shared/fields/valueTypes';
import type { Lead } from '../shared/model/records/people';
import { parseE164, storedE164 } from '../shared/values/phones';
import { parseEmail } from '../shared/values/text';
import { stageId } from './leadFields';

/** The API cannot search leads, so these are all checked here. */
export const leadFilters = filters(
	{
		displayName: 'Email',
		name: 'email',
		type: 'string',
		default: '',
		placeholder: 'e.g. name@example.com',
		description: 'Every 100 leads looked through take a request',
		wire: { local: true, parse: parseEmail, identifies: true },
	},
	{
		displayName: 'Phone Number',
		name: 'phoneNumber',
		type: 'string',
		default: '',
		placeholder: 'e.g. 07700 900123',
		description:
			"The lead's mobile or other number. Every 100 leads looked through take a request.",
		wire: { local: true, parse: parseE164, identifies: true },
	},
	{
		...stageId,
		description: 'Every 100 leads looked through take a request',
		wire: { local: true },
	},
);

export function passesFilters(
	lead: Lead,
	{ email, phoneNumber, stageId }: SettingsOf<[typeof leadFilters]>,
): boolean {
	if (email && email.toLowerCase() !== lead.email?.trim().toLowerCase()) return false;
	if (stageId && stageId !== lead.stage?.id) return false;
	return (
		!phoneNumber ||
		phoneNumber === storedE164(lead.mobile, lead.mobile_country_dial_code) ||
		phoneNumber === storedE164(lead.phone, lead.phone_country_dial_code)
	);
}
