import type { View } from '../http/route';
import { downloadUrl } from '../practice/files';
import { displayName, findStage, preferredNumber } from '../practice/people';
import type { Practice } from '../practice/practice';
import type * as rows from '../store/rows';
import { link, nested, plain, without } from './common';
import { clinicianView, publicOrganizationView, serviceView } from './directory';

export const patientView: View<rows.Patient> = (patient) => ({
	object: 'patient',
	...patient,
	display_name: displayName(patient),
	phone_number: preferredNumber(patient),
});

export const connectionView: View<rows.Connection> = (connection, practice) => {
	const { organizations, patients } = practice.data;
	const { patient_id, organization_id, payor_id } = connection;
	return {
		object: 'patient_connection',
		...without(connection, 'patient_id', 'is_locked'),
		organization: nested(publicOrganizationView, organizations.get(organization_id), practice),
		patient: nested(patientView, patients.get(patient_id), practice),
		links: {
			patient: link(practice, 'patients/', patient_id),
			payor: link(practice, `patients/${patient_id}/payors/`, payor_id),
		},
	};
};

export const payorView: View<rows.Payor> = (payor, { data }) => {
	const organization =
		data.insuranceCompanies.get(payor.insurance_company_id) ??
		data.alternativePayors.get(payor.alternative_payor_id);
	return {
		object: 'payor',
		...without(payor, 'patient_id'),
		formatted_payor_name:
			organization?.name ??
			(displayName(payor) || displayName(data.patients.need(payor.patient_id))),
	};
};

export const listMemberView: View<rows.ListMember> = (member, practice) => ({
	object: 'list_member',
	...member,
	patient: nested(patientView, practice.data.patients.get(member.patient_id), practice),
	links: { patient: link(practice, 'patients/', member.patient_id) },
});

const stageView = plain('lead_stage');

export const pipelineView: View<rows.Pipeline> = (pipeline, practice) => ({
	object: 'lead_pipeline',
	...pipeline,
	stages: pipeline.stages.map((stage) => stageView(stage, practice)),
});

/** Only the answer to a create names the batch that imports the attachments. */
export const leadView = (lead: rows.Lead, practice: Practice, batchId?: string): object => ({
	object: 'lead',
	...without(lead, 'stage_id', 'clinician_id', 'service_id'),
	display_name: displayName(lead),
	attachments: lead.attachments.map((file) => ({
		...file,
		download_url: downloadUrl(practice, file.id),
	})),
	clinician: nested(clinicianView, practice.data.clinicians.get(lead.clinician_id), practice),
	service: nested(serviceView, practice.data.services.get(lead.service_id), practice),
	stage: nested(stageView, findStage(practice, lead.stage_id), practice),
	remote_file_import_batch_id: batchId,
	links: {
		self: link(practice, 'leads/', lead.id),
		clinician: link(practice, 'clinicians/', lead.clinician_id),
		service: link(practice, 'services/', lead.service_id),
		remote_file_import_batch: batchId && link(practice, 'remote_file_import_batches/', batchId),
	},
});
