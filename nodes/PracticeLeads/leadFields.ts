import { personFields, sexChoices } from '../shared/fields/contact';
import { clearable, field, fields } from '../shared/fields/field';
import { fileLocation, filename, fileSource } from '../shared/fields/files';
import { clinicianId, pickedFrom, serviceId } from '../shared/fields/locators';
import { findChoice } from '../shared/values/choices';
import { parseRangeStart } from '../shared/values/dates';
import { parseLine } from '../shared/values/text';
import { leadStages } from './stages';

export const stageId = field({
	displayName: 'Stage',
	name: 'stageId',
	type: 'resourceLocator',
	default: { mode: 'list', value: '' },
	description: 'Some stages mark the lead as lost, or start converting it to a patient',
	...pickedFrom(leadStages),
	wire: { grade: 'specified' },
});

export const leadType = field({
	displayName: 'Lead Type',
	name: 'leadType',
	type: 'options',
	options: [
		{ name: 'Inquiry', value: 'inquiry' },
		{ name: 'Referral', value: 'referral' },
	],
	default: 'inquiry',
});

export const attachments = field({
	displayName: 'Attachments',
	name: 'attachments',
	type: 'fixedCollection',
	typeOptions: { multipleValues: true },
	placeholder: 'Add attachment',
	default: {},
	options: [
		{
			displayName: 'Attachment',
			name: 'attachment',
			values: [fileSource, ...fileLocation, filename],
		},
	],
});

/** A lead's sex is free text, so only the usual answers are normalized. */
function parseLeadSex(value: unknown): string {
	const text = parseLine(value);
	return findChoice(text, sexChoices) ?? text;
}

const CONSENT_TIME = { parse: parseRangeStart, clearable: true } as const;

export const leadFields = fields(
	...personFields,
	clearable(clinicianId),
	clearable(serviceId),
	{
		displayName: 'GDPR Consent Granted At',
		name: 'gdprConsentGrantedAt',
		type: 'dateTime',
		default: '',
		wire: CONSENT_TIME,
	},
	{
		displayName: 'GDPR Consent Withdrawn At',
		name: 'gdprConsentWithdrawnAt',
		type: 'dateTime',
		default: '',
		wire: CONSENT_TIME,
	},
	{
		displayName: 'Internal Notes',
		name: 'internalNotes',
		type: 'string',
		typeOptions: { rows: 3 },
		default: '',
		wire: { clearable: true },
	},
	leadType,
	{
		displayName: 'Presenting Problem',
		name: 'presentingProblem',
		type: 'string',
		typeOptions: { rows: 3 },
		default: '',
		wire: { clearable: true },
	},
	{
		displayName: 'Privacy Policy Accepted At',
		name: 'organizationPrivacyPolicyConsentGrantedAt',
		type: 'dateTime',
		default: '',
		wire: CONSENT_TIME,
	},
	{
		displayName: 'Referral Notes',
		name: 'referralNotes',
		type: 'string',
		typeOptions: { rows: 3 },
		default: '',
		wire: { clearable: true },
	},
	{
		displayName: 'Referral Source',
		name: 'referralSource',
		type: 'options',
		options: [
			{ name: 'Consultant', value: 'consultant' },
			{ name: 'Embassy', value: 'embassy' },
			{ name: 'Family or Friend', value: 'family_or_friend' },
			{ name: 'GP Practice', value: 'gp_practice' },
			{ name: 'Hospital', value: 'hospital' },
			{ name: 'Insurance Company', value: 'insurance_company' },
			{ name: 'Other', value: 'other' },
			{ name: 'Physiotherapist', value: 'physiotherapist' },
			{ name: 'Presentation or Talk', value: 'presentation_talk' },
			{ name: 'Previous Patient', value: 'previous_patient' },
			{ name: 'Private Practice', value: 'private_practice' },
			{ name: 'Search Engine', value: 'search_engine' },
			{ name: 'Self-Referral', value: 'self_referral' },
			{ name: 'Social Media', value: 'social_media' },
			{ name: 'Website', value: 'website' },
		],
		default: 'website',
		wire: { clearable: true },
	},
	{
		displayName: 'Sex',
		name: 'sex',
		type: 'string',
		default: '',
		placeholder: 'e.g. Female',
		wire: { parse: parseLeadSex, clearable: true },
	},
	{
		displayName: 'Signed Up to Newsletters',
		name: 'isSignedUpToNewsletters',
		type: 'boolean',
		default: false,
		description: 'Whether the person has agreed to get newsletters',
	},
);
