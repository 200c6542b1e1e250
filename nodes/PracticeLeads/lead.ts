import type { IDataObject } from 'n8n-workflow';

import type { ApiResponse } from '../shared/api/client';
import { importBatchIdOf, isImportFinished } from '../shared/api/importBatches';
import { recordOf, stringOf } from '../shared/api/json';
import {
	details,
	listOptions,
	paging,
	simplify,
	updateFields,
	writeOptions,
} from '../shared/fields/common';
import { contactNumber } from '../shared/fields/contact';
import { forOperations } from '../shared/fields/field';
import { waiting } from '../shared/fields/files';
import { pickerModes } from '../shared/fields/locators';
import type { Call } from '../shared/routing/call';
import { pick, present } from '../shared/routing/call';
import { checkNamesSomeone } from '../shared/routing/checks';
import { failedImport, importItems, unfinishedImport, watchImport } from '../shared/routing/jobs';
import type { Outcome, Resource } from '../shared/routing/operation';
import { getMany, getOne } from '../shared/routing/reads';
import { create, update } from '../shared/routing/writes';
import { attachments, leadFields, stageId } from './leadFields';

export function simplifyLead(record: IDataObject): IDataObject {
	const stage = recordOf(record.stage);
	return {
		...pick(record, 'id', 'lead_type', 'first_name', 'last_name', 'email'),
		phone_number: contactNumber(record),
		...pick(record, 'is_opted_out_of_sms', 'presenting_problem'),
		stage_id: stage.id ?? null,
		stage_name: stage.name ?? null,
		...pick(record, 'patient_id', 'created_at'),
		remote_file_import_batch_id: importBatchIdOf(record) ?? null,
	};
}

/** The lead exists at once; its attachments follow. */
async function finishAttachments(call: Call, { body }: ApiResponse): Promise<Outcome> {
	const batchId = importBatchIdOf(body);
	if (!call.settings.waitUntilFinished || !batchId) return present(call, body);

	const batch = await watchImport(call, batchId);
	if (!isImportFinished(batch)) return unfinishedImport(batch);
	const failed = importItems(batch).find(({ status }) => status === 'failed');
	const id = stringOf(body.id) ?? '';
	if (failed)
		return failedImport(failed).with({
			description: `Add the file to the lead ${id} in the practice software.`,
		});
	return present(call, (await call.api.send({ path: `/v1/leads/${encodeURIComponent(id)}` })).body);
}

const leads = { path: '/v1/leads', grade: 'inferred', simplify: simplifyLead } as const;
const oneLead = { ...leads, path: '/v1/leads/:lead_id' };

export const lead: Resource = {
	name: 'lead',
	operations: {
		displayName: 'Operation',
		name: 'operation',
		type: 'options',
		noDataExpression: true,
		options: [
			{
				name: 'Create',
				value: 'create',
				action: 'Create a lead',
				description: 'Record an enquiry or a referral',
				routing: create({ ...leads, check: checkNamesSomeone, finish: finishAttachments }),
			},
			{
				name: 'Get',
				value: 'get',
				action: 'Get a lead',
				description: 'Look up one lead',
				routing: getOne(oneLead),
			},
			{
				name: 'Get Many',
				value: 'getAll',
				action: 'Get many leads',
				description: 'Retrieve many leads',
				routing: getMany(leads),
			},
			{
				name: 'Update',
				value: 'update',
				action: 'Update a lead',
				description: 'Change a lead, or move it to another stage',
				routing: update(oneLead),
			},
		],
		default: 'create',
	},
	fields: [
		...forOperations(['get', 'update'], {
			displayName: 'Lead',
			name: 'leadId',
			type: 'resourceLocator',
			default: { mode: 'list', value: '' },
			required: true,
			modes: pickerModes('searchLeads'),
		}),
		...forOperations(
			['create'],
			details(['firstName', 'lastName', 'email', 'mobile'], ...leadFields, attachments),
		),
		...forOperations(['update'], updateFields(...leadFields, stageId)),
		...forOperations(['getAll'], ...paging),
		simplify,
		...forOperations(['getAll'], listOptions),
		...forOperations(['create'], writeOptions(...waiting)),
		...forOperations(['update'], writeOptions()),
	],
};
