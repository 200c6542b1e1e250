import { recordOf, recordsOf, stringOf } from '../shared/api/json';
import { filters, simplify } from '../shared/fields/common';
import type { Field } from '../shared/fields/field';
import type { TriggerEvent } from '../shared/polling/event';
import {
	excludeCreatedByApi,
	includeNew,
	isWanted,
	passesCreationFilter,
	triggerOptions,
} from '../shared/polling/fields';
import { changes, created } from '../shared/polling/rules';
import { sweep } from '../shared/polling/sources/lists';
import { simplifyLead } from './lead';
import { leadType, stageId } from './leadFields';

const leads = sweep({ path: '/v1/leads' });

const newStage: Field = {
	...stageId,
	displayName: 'New Stage',
	description: 'Only leads that have moved into this stage',
};

export const leadCreated: TriggerEvent = {
	name: 'leadCreated',
	fields: [
		{
			displayName:
				'New leads can only be found by reading them all. Polling each minute, expect a delay of up to a minute for every 3,000 leads.',
			name: 'delayNotice',
			type: 'notice',
			default: '',
		},
		simplify,
		filters(excludeCreatedByApi, leadType),
		triggerOptions(),
	],
	watch: (settings) => ({
		source: leads,
		rule: created,
		matches: (lead) =>
			isWanted(lead.lead_type, settings.leadType) && passesCreationFilter(lead, settings),
		simplify: simplifyLead,
	}),
};

export const leadStageChanged: TriggerEvent = {
	name: 'leadStageChanged',
	fields: [
		{
			displayName:
				'Changes can only be found by reading all leads and comparing. Polling each minute, that takes a minute for every 2,900 leads. The first reading only notes each stage, and several changes between two readings count as one.',
			name: 'delayNotice',
			type: 'notice',
			default: '',
		},
		simplify,
		filters(leadType, newStage),
		triggerOptions(includeNew),
	],
	watch: (settings) => ({
		source: leads,
		rule: changes(({ stage }) => stringOf(recordOf(stage).id) ?? '', settings),
		matches: (lead) =>
			isWanted(lead.lead_type, settings.leadType) &&
			isWanted(recordOf(lead.stage).id, settings.stageId),
		simplify: simplifyLead,
		// The checkpoint may hold a stage's id, but not its name.
		lookup: { path: '/v1/lead_pipelines' },
		extras: ({ previous }, pipelines) => ({
			previous_stage_id: previous,
			previous_stage_name:
				pipelines.flatMap(({ stages }) => recordsOf(stages)).find(({ id }) => id === previous)
					?.name ?? null,
		}),
	}),
};
