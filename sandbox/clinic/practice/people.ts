import { badField } from '../errors';
import type { PatientMatching } from '../options';
import { equalTo, type Index } from '../store/indexedRows';
import type { Address, Connection, Lead, Name, Patient, Payor, Person, Stage } from '../store/rows';
import type { Overrides } from '../store/table';
import type { Practice } from './practice';

export const NO_ADDRESS: Address = {
	address_line_1: null,
	address_line_2: null,
	city: null,
	county: null,
	postcode: null,
	country_code: null,
};

const NO_NAME: Name = { title: null, first_name: null, last_name: null };

const BLANK_PERSON: Person = {
	...NO_NAME,
	...NO_ADDRESS,
	date_of_birth: null,
	sex: null,
	email: null,
	mobile: null,
	mobile_country_dial_code: null,
	phone: null,
	phone_country_dial_code: null,
	is_opted_out_of_sms: false,
	creation_source: 'app',
};

// prettier-ignore
const CALLING_CODES: Record<string, number> = {
	AE: 971, AU: 61, BE: 32, CA: 1, CH: 41, DE: 49, ES: 34, FR: 33, GB: 44, GG: 44, IE: 353,
	IM: 44, IN: 91, IT: 39, JE: 44, NG: 234, NL: 31, NZ: 64, PL: 48, PT: 351, US: 1, ZA: 27,
};

export const displayName = ({ title, first_name, last_name }: Name): string =>
	[title, first_name, last_name].filter(Boolean).join(' ');

/** The mobile, or else the phone, in E.164; as stored for a country that is not listed above. */
export function preferredNumber(person: Person): string | null {
	const [number, country] = person.mobile
		? [person.mobile, person.mobile_country_dial_code]
		: [person.phone, person.phone_country_dial_code];
	const code = CALLING_CODES[country ?? 'GB'];
	if (!number || !code) return number;
	return `+${code}${country === 'IT' ? number : number.replace(/^0/, '')}`;
}

type Identity = Index<Partial<Patient>>;

const identity =
	(...details: (keyof Patient)[]): Identity =>
	(patient) => {
		const values = details.map((detail) => patient[detail]);
		return values.every(Boolean) ? JSON.stringify(values).toLowerCase() : null;
	};
const byNameAndEmail = identity('first_name', 'last_name', 'email');

const IDENTITIES: Record<PatientMatching, Identity> = {
	nameAndBirth: identity('first_name', 'last_name', 'date_of_birth'),
	name: identity('first_name', 'last_name'),
	email: identity('email'),
	never: () => null,
};

export function findPatient(
	{ data, settings }: Practice,
	details: Partial<Patient>,
): Patient | undefined {
	const { patientMatching } = settings.quirks;
	const lacksBirth = patientMatching === 'nameAndBirth' && !details.date_of_birth;
	const index = lacksBirth ? byNameAndEmail : IDENTITIES[patientMatching];
	const key = index(details);
	return key === null ? undefined : data.patients.within(equalTo<Patient>(index, key))[0];
}

export function createConnection(
	{ data }: Practice,
	fields: Overrides<Connection> & Pick<Connection, 'patient_id' | 'organization_id'>,
): Connection {
	const defaults = { clinician_id: null, payor_id: null, gp_status: null };
	return data.connections.insert({ ...defaults, is_active: true, is_locked: false, ...fields });
}

export function createPatient(
	practice: Practice,
	fields: Overrides<Patient>,
	registration: Overrides<Connection> = {},
): Patient {
	const patient_number = `P${1001 + practice.data.patients.everInserted}`;
	const patient = practice.data.patients.insert(
		{ ...BLANK_PERSON, nhs_number: null, patient_number },
		fields,
	);
	createConnection(practice, {
		patient_id: patient.id,
		organization_id: practice.ids.organizations.practice,
		gp_status: 'none_or_omitted',
		created_at: patient.created_at,
		...registration,
	});
	return patient;
}

export function createPayor(
	{ data }: Practice,
	fields: Overrides<Payor> & Pick<Payor, 'patient_id' | 'payor_type'>,
): Payor {
	return data.payors.insert({
		...NO_NAME,
		...NO_ADDRESS,
		insurance_company_id: null,
		alternative_payor_id: null,
		insurance_policy_number: null,
		insurance_authorization_code: null,
		insurance_policy_start_date: null,
		insurance_policy_end_date: null,
		notes: null,
		...fields,
	});
}

export function checkPayorOf(
	{ data }: Practice,
	patientId: string | null,
	payorId?: string | null,
): void {
	if (payorId && data.payors.need(payorId, 'payor_id').patient_id !== patientId) {
		throw badField('payor_id', 'belongs to another patient');
	}
}

export const stagesFor = ({ data }: Practice, leadType: string): Stage[] =>
	data.pipelines.where('lead_type', leadType).flatMap(({ stages }) => stages);

export const findStage = ({ data }: Practice, id: string | null): Stage | undefined =>
	data.pipelines
		.all()
		.flatMap(({ stages }) => stages)
		.find((stage) => stage.id === id);

export function createLead(practice: Practice, fields: Overrides<Lead>): Lead {
	const lead_type = fields.lead_type ?? 'inquiry';
	return practice.data.leads.insert(
		{
			...BLANK_PERSON,
			lead_type,
			stage_id: stagesFor(practice, lead_type)[0]?.id ?? null,
			clinician_id: null,
			service_id: null,
			patient_id: null,
			attachments: [],
			gdpr_consent_granted_at: null,
			gdpr_consent_withdrawn_at: null,
			organization_privacy_policy_consent_granted_at: null,
			internal_notes: null,
			presenting_problem: null,
			referral_notes: null,
			referral_source: null,
			is_converted_to_patient: false,
			is_lost: false,
			is_signed_up_to_newsletters: false,
		},
		fields,
	);
}

/** What changes when a lead enters a stage. A conversion stage registers the lead as a patient. */
export function enterStage(practice: Practice, lead: Lead, stage: Stage): Partial<Lead> {
	const changes = { stage_id: stage.id, is_lost: stage.is_lost_stage };
	if (!stage.is_conversion_stage || lead.is_converted_to_patient) return changes;
	const details = Object.fromEntries(Object.entries(lead).filter(([key]) => key in BLANK_PERSON));
	const patient = findPatient(practice, details) ?? createPatient(practice, details);
	return { ...changes, is_converted_to_patient: true, patient_id: patient.id };
}
