import { randomUUID } from 'node:crypto';
import { badField, notFound } from '../errors';
import { listRoute, readRoutes } from '../http/lists';
import { created, ok, route, target } from '../http/route';
import * as is from '../http/rules';
import { startImport, uploadOf, type FileFields } from '../practice/imports';
import { createLead, enterStage, findStage, stagesFor } from '../practice/people';
import type { Practice } from '../practice/practice';
import type { Lead, Stage } from '../store/rows';
import { leadView, pipelineView } from '../views/people';
import { REFERRAL_SOURCES } from './enums';
import * as field from './fields';

const LEAD = {
	...field.PERSON,
	sex: field.optionalText,
	lead_type: is.oneOf(['inquiry', 'referral']),
	clinician_id: field.optionalId,
	service_id: field.optionalId,
	gdpr_consent_granted_at: field.optionalTimestamp,
	gdpr_consent_withdrawn_at: field.optionalTimestamp,
	organization_privacy_policy_consent_granted_at: field.optionalTimestamp,
	internal_notes: field.optionalText,
	presenting_problem: field.optionalText,
	referral_notes: field.optionalText,
	referral_source: field.optionalChoice(REFERRAL_SOURCES),
	is_signed_up_to_newsletters: is.boolean,
	attachments: is.arrayOf(field.withFile(is.object({}, field.FILE), true)),
};

/** Returns the import batch's id, if there is anything to import. */
function importAttachments(
	practice: Practice,
	lead: Lead,
	files: FileFields[],
): string | undefined {
	const imports = files
		.flatMap((file) => uploadOf(file) ?? [])
		.map((upload) => ({
			upload,
			attach: () => {
				const attachment = { id: randomUUID(), filename: upload.filename };
				practice.data.leads.update(lead.id, { attachments: [...lead.attachments, attachment] });
				practice.attachmentOwners.set(attachment.id, lead.id);
				return attachment.id;
			},
		}));
	return imports.length > 0 ? startImport(practice, 'attachment', imports).id : undefined;
}

function stageFor(practice: Practice, lead: Lead, id: string): Stage {
	const stage = findStage(practice, id);
	if (!stage) throw notFound(`No such lead stage: ${id}`, 'stage_id');
	if (!stagesFor(practice, lead.lead_type).includes(stage)) {
		throw badField('stage_id', `is not in the ${lead.lead_type} pipeline`);
	}
	return stage;
}

export const leadRoutes = [
	listRoute('/v1/lead_pipelines', 'lead_pipelines.read', {
		table: 'pipelines',
		view: pipelineView,
	}),
	...readRoutes('/v1/leads', 'leads.read', { table: 'leads', view: leadView }),
	route(
		'POST /v1/leads',
		'leads.create',
		{ body: is.object(field.FULL_NAME, LEAD) },
		({ practice, body: { attachments = [], ...fields } }) => {
			const lead = createLead(practice, { ...fields, creation_source: 'api' });
			return created(leadView(lead, practice, importAttachments(practice, lead, attachments)));
		},
	),
	route(
		'PATCH /v1/leads/:id',
		'leads.update',
		{ body: is.object({}, { ...LEAD, stage_id: is.uuid }) },
		(call) => {
			const { practice } = call;
			const { attachments = [], stage_id, ...fields } = call.body;
			const changed = { ...target(call, 'leads'), ...fields };
			const move = stage_id && enterStage(practice, changed, stageFor(practice, changed, stage_id));
			const lead = practice.data.leads.update(changed.id, { ...fields, ...move });
			return ok(leadView(lead, practice, importAttachments(practice, lead, attachments)));
		},
	),
];
