import type { TypeOf } from '../shape';
import { anything, arrayOf, flag, object, optional, resource, text } from '../shape';
import { links, NAMES, OWNERS } from './common';
import { clinician, organization, service } from './directory';

/** What patients and leads have in common. */
const PERSON = {
	...NAMES,
	first_name: text,
	last_name: text,
	date_of_birth: text,
	sex: text,
	email: text,
	mobile: text,
	mobile_country_dial_code: text,
	phone: text,
	phone_country_dial_code: text,
	phone_number: text,
	postcode: text,
	is_opted_out_of_sms: flag,
	creation_source: text,
};

export const person = resource(PERSON);

export const patient = resource({ ...PERSON, nhs_number: text, patient_number: anything });

export const connection = resource({
	patient,
	organization,
	organization_id: text,
	is_active: flag,
	gp_status: text,
	clinician_id: text,
	payor_id: text,
});

/** Its fields are not specified: it may name its patient, or be the patient. */
export const listMember = resource(optional({ ...PERSON, ...OWNERS, patient }));

export const leadStage = resource({ name: text, is_lost_stage: flag, is_conversion_stage: flag });

export const leadPipeline = resource({ name: text, lead_type: text, stages: arrayOf(leadStage) });

export const lead = resource({
	...PERSON,
	lead_type: text,
	presenting_problem: text,
	referral_source: text,
	is_lost: flag,
	is_converted_to_patient: flag,
	is_signed_up_to_newsletters: flag,
	gdpr_consent_granted_at: text,
	gdpr_consent_withdrawn_at: text,
	organization_privacy_policy_consent_granted_at: text,
	clinician,
	service,
	attachments: arrayOf(object({})),
	stage: leadStage,
	patient_id: text,
	...optional({ phone_number: text, remote_file_import_batch_id: text }),
	links,
});

export type Person = TypeOf<typeof person>;
export type Patient = TypeOf<typeof patient>;
export type Connection = TypeOf<typeof connection>;
export type ListMember = TypeOf<typeof listMember>;
export type LeadPipeline = TypeOf<typeof leadPipeline>;
export type Lead = TypeOf<typeof lead>;
