import { readLists } from '../shared/api/pages';
import { filters, simplify } from '../shared/fields/common';
import { field } from '../shared/fields/field';
import { API } from '../shared/model/api';
import type { Lead } from '../shared/model/records/people';
import type { LookUp, Subscription } from '../shared/triggers/event';
import { triggerEvent } from '../shared/triggers/event';
import { sweep } from '../shared/triggers/sources/sweep';
import {
	excludeCreatedByApi,
	includeNew,
	isWanted,
	passesCreationFilter,
	startFrom,
	triggerOptions,
} from '../shared/triggers/fields';
import { changes } from '../shared/triggers/rules/changes';
import { created, happens } from '../shared/triggers/rules/happens';
import { PERSON_FIELDS, updated } from '../shared/triggers/rules/updates';
import { timeOf } from '../shared/triggers/time';
import { simplifyLead } from './lead';
import { leadType, stageId } from './leadFields';

const request = { endpoint: API.leads.list };
const changingLeads = sweep({ request, recentPages: 20 });

const comparisonNotice = field({
	displayName:
		'Changes can only be found by comparing. The first reading takes a minute for every 3,000 leads, or more beside other triggers, and a change before it gets to a record is lost. Later readings take as long, and several changes between two count as one. Where leads are listed in order of creation, the newest 2,000 are read every 7 minutes.',
	name: 'delayNotice',
	type: 'notice',
	default: '',
});

const newStage = field({
	...stageId,
	displayName: 'New Stage',
	description: 'Only leads that have moved into this stage',
});

export const leadCreated = triggerEvent({
	name: 'leadCreated',
	fields: [
		{
			displayName:
				'The API cannot list only new leads. Polling each minute, expect a delay of up to 3 minutes where it lists them in order of creation, and otherwise a minute for every 3,000 leads, or more beside other triggers. The first reading takes that long too.',
			name: 'delayNotice',
			type: 'notice',
			default: '',
		},
		simplify,
		filters(excludeCreatedByApi, leadType),
		triggerOptions(startFrom),
	],
	subscribe: (settings): Subscription<Lead> => ({
		source: sweep({ request }),
		rule: created(),
		matches: (lead) =>
			isWanted(lead.lead_type, settings.leadType) && passesCreationFilter(lead, settings),
		simplify: simplifyLead,
	}),
});

/** The saved state may hold a stage's id, but not its name. Only its pipeline shows its place. */
const stageDetails: LookUp<Lead> = {
	async read(hits, api) {
		const pipelines = await readLists(api, [{ endpoint: API.leadPipelines.list }]);
		const stages = pipelines.flatMap((pipeline) => pipeline.stages ?? []);
		const later = pipelines.flatMap((pipeline) => pipeline.stages?.slice(1) ?? []);
		return hits.map((hit) => {
			const previous_stage_name = stages.find(({ id }) => id === hit.previous)?.name ?? null;
			const isInDoubt = hit.isInDoubt && !later.some(({ id }) => id === hit.record.stage?.id);
			return { ...hit, isInDoubt, details: { previous_stage_name } };
		});
	},
	fallback: { previous_stage_name: null },
};

export const leadStageChanged = triggerEvent({
	name: 'leadStageChanged',
	fields: [comparisonNotice, simplify, filters(leadType, newStage), triggerOptions(includeNew)],
	subscribe: (settings): Subscription<Lead> => ({
		source: changingLeads,
		rule: changes({
			valueOf: ({ stage }) => stage?.id ?? '',
			firesFor: (id) => isWanted(id, settings.stageId),
			includeNew: settings.includeNew,
			isPastStart: () => undefined,
		}),
		matches: (lead) => isWanted(lead.lead_type, settings.leadType),
		simplify: simplifyLead,
		extras: ({ previous }) => ({ previous_stage_id: previous }),
		lookUp: stageDetails,
	}),
});

export const leadConverted = triggerEvent({
	name: 'leadConverted',
	fields: [comparisonNotice, simplify, filters(leadType), triggerOptions()],
	subscribe: (settings): Subscription<Lead> => ({
		source: changingLeads,
		// No field says when, so a lead that was there at the start must be seen unconverted first.
		rule: happens(({ created_at, is_converted_to_patient }) => ({
			at: timeOf(created_at),
			isAwaited: !is_converted_to_patient,
			isFilteredOnce: true,
		})),
		matches: (lead) => isWanted(lead.lead_type, settings.leadType),
		simplify: simplifyLead,
	}),
});

const LEAD_FIELDS = {
	...PERSON_FIELDS,
	attachments: ['attachments'],
	clinician: ['clinician'],
	consents: [
		'gdpr_consent_granted_at',
		'gdpr_consent_withdrawn_at',
		'organization_privacy_policy_consent_granted_at',
		'is_signed_up_to_newsletters',
	],
	leadType: ['lead_type'],
	notes: ['internal_notes', 'presenting_problem', 'referral_notes'],
	referralSource: ['referral_source'],
	service: ['service'],
	stage: ['stage', 'is_lost', 'is_converted_to_patient', 'patient_id'],
};

export const leadUpdated = triggerEvent({
	name: 'leadUpdated',
	fields: [
		{
			displayName: 'Fields to Watch',
			name: 'watchedFields',
			type: 'multiOptions',
			options: [
				{ name: 'Address', value: 'address' },
				{ name: 'Attachments', value: 'attachments' },
				{ name: 'Clinician', value: 'clinician' },
				{ name: 'Consents', value: 'consents' },
				{ name: 'Date of Birth', value: 'dateOfBirth' },
				{ name: 'Email', value: 'email' },
				{ name: 'Lead Type', value: 'leadType' },
				{ name: 'Name', value: 'name' },
				{ name: 'Notes and Presenting Problem', value: 'notes' },
				{ name: 'Phone Numbers', value: 'phone' },
				{ name: 'Referral Source', value: 'referralSource' },
				{ name: 'Service', value: 'service' },
				{ name: 'Sex', value: 'sex' },
				{ name: 'SMS Opt-Out', value: 'smsOptOut' },
				{ name: 'Stage', value: 'stage' },
			],
			default: [],
			description: 'Fire only when one of these changes. With none chosen, any of them does.',
		},
		comparisonNotice,
		simplify,
		filters(leadType),
		triggerOptions(),
	],
	subscribe: (settings): Subscription<Lead> => ({
		source: changingLeads,
		rule: updated(LEAD_FIELDS, settings.watchedFields),
		matches: (lead) => isWanted(lead.lead_type, settings.leadType),
		simplify: simplifyLead,
	}),
});
