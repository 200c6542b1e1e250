import type { IDataObject } from 'n8n-workflow';

import { checkNamesSomeone } from '../shared/actions/checks';
import { getMany, getOne } from '../shared/actions/get';
import { operation } from '../shared/actions/operation';
import { resource } from '../shared/actions/resource';
import { write } from '../shared/actions/writes';
import type { ApiResponse } from '../shared/api/client';
import {
	details,
	listOptions,
	paging,
	simplify,
	updateFields,
	writeOptions,
} from '../shared/fields/common';
import { field } from '../shared/fields/field';
import { waiting } from '../shared/fields/files';
import { pickedFrom } from '../shared/fields/locators';
import type { Call, Progress } from '../shared/jobs/call';
import { present } from '../shared/jobs/call';
import { failedAttachments, unfinishedImport } from '../shared/jobs/importBatches/outcomes';
import { alphabeticalList } from '../shared/lookup/lists';
import { personEntry } from '../shared/lookup/patients';
import { picker } from '../shared/lookup/picker';
import { API } from '../shared/model/api';
import { importBatchIdOf, isImportFinished } from '../shared/model/importBatch';
import { phoneNumbers, nameOf } from '../shared/model/people';
import type { Lead } from '../shared/model/records/people';
import { pick } from '../shared/model/shape';
import { checkHasContact, findFields, findLead } from './findLead';
import { attachments, leadFields, stageId } from './leadFields';
import { leadFilters, passesFilters } from './leadFilters';

export function simplifyLead(record: Lead): IDataObject {
	return {
		...pick(record, 'id', 'lead_type', 'first_name', 'last_name', 'email'),
		...phoneNumbers(record),
		...pick(record, 'is_opted_out_of_sms', 'is_signed_up_to_newsletters'),
		...pick(record, 'gdpr_consent_granted_at', 'gdpr_consent_withdrawn_at'),
		...pick(record, 'organization_privacy_policy_consent_granted_at'),
		...pick(record, 'presenting_problem', 'referral_source'),
		clinician_name: nameOf(record.clinician),
		service_name: nameOf(record.service),
		attachment_count: record.attachments?.length ?? 0,
		stage_id: record.stage?.id ?? null,
		stage_name: record.stage?.name ?? null,
		...pick(record, 'is_lost', 'is_converted_to_patient', 'patient_id', 'created_at', 'updated_at'),
		remote_file_import_batch_id: importBatchIdOf(record) ?? null,
	};
}

/** The lead exists at once; its attachments follow. */
function finishAttachments(call: Call<object>, { body }: ApiResponse<Lead>): Progress {
	const batchId = importBatchIdOf(body);
	if (call.settings.waitUntilFinished === false || !batchId) return present(call, body);
	return {
		call,
		batchId,
		known: body,
		recordIdIn(batch) {
			if (!isImportFinished(batch)) return unfinishedImport(batch);
			const description = `Add what failed to the lead ${body.id} in the practice software.`;
			return failedAttachments(call, batch)?.with({ description }) ?? body.id;
		},
	};
}

const leads = picker('searchLeads', alphabeticalList(API.leads.list, personEntry));

const leadId = field({
	displayName: 'Lead',
	name: 'leadId',
	type: 'resourceLocator',
	default: { mode: 'list', value: '' },
	required: true,
	...pickedFrom(leads),
	wire: { foundBy: 'Lead > Find' },
});

export const lead = resource('lead', {
	displayName: 'Operation',
	name: 'operation',
	type: 'options',
	noDataExpression: true,
	options: [
		{
			name: 'Create',
			value: 'create',
			action: 'Create a lead',
			description:
				'Record an enquiry or a referral from someone who is not yet a patient. Needs a name, email or phone number.',
			routing: write({
				endpoint: API.leads.create,
				fields: [
					details(['firstName', 'lastName', 'email', 'mobile'], ...leadFields, attachments),
					simplify,
					writeOptions(...waiting),
				],
				check: checkNamesSomeone,
				finish: finishAttachments,
				simplify: simplifyLead,
			}),
		},
		{
			name: 'Find',
			value: 'find',
			action: 'Find a lead',
			description:
				'See whether someone has enquired before, from their email or phone number. It answers found, none or ambiguous.',
			routing: operation({
				endpoint: API.leads.list,
				fields: findFields,
				check: checkHasContact,
				run: findLead,
				simplify: simplifyLead,
			}),
		},
		{
			name: 'Get',
			value: 'get',
			action: 'Get a lead',
			description:
				'Read one enquiry or referral by its ID, to see its stage and what the person consented to',
			routing: getOne({
				endpoint: API.leads.get,
				fields: [leadId, simplify],
				simplify: simplifyLead,
			}),
		},
		{
			name: 'Get Many',
			value: 'getAll',
			action: 'Get many leads',
			description:
				'List many enquiries and referrals. Filter by stage, email or phone number. To see whether one person has enquired before, use Find.',
			routing: getMany({
				endpoint: API.leads.list,
				fields: [...paging, leadFilters, simplify, listOptions],
				matches: (lead, _, settings) => passesFilters(lead, settings),
				simplify: simplifyLead,
			}),
		},
		{
			name: 'Update',
			value: 'update',
			action: 'Update a lead',
			description:
				"Change a lead's details or consent, or move it to another stage. Needs the lead's ID.",
			routing: write({
				endpoint: API.leads.update,
				fields: [leadId, updateFields(...leadFields, stageId), simplify, writeOptions()],
				simplify: simplifyLead,
			}),
		},
	],
	default: 'create',
});
