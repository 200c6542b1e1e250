import type { Row } from './table';

/** Text, an id, a date or a timestamp that may be absent. */
type Text = string | null;

export interface Address {
	address_line_1: Text;
	address_line_2: Text;
	city: Text;
	county: Text;
	postcode: Text;
	country_code: Text;
}

export interface Name {
	title: Text;
	first_name: Text;
	last_name: Text;
}

export interface Person extends Name, Address {
	date_of_birth: Text;
	sex: Text;
	email: Text;
	mobile: Text;
	mobile_country_dial_code: Text;
	phone: Text;
	phone_country_dial_code: Text;
	is_opted_out_of_sms: boolean;
	creation_source: Text;
}

export interface Patient extends Row, Person {
	nhs_number: Text;
	patient_number: Text;
}

export interface Organization extends Row, Address {
	name: string;
	organization_type: Text;
	currency: Text;
	email: Text;
	phone: Text;
	subdomain: Text;
	time_zone: Text;
}

export interface Connection extends Row {
	patient_id: string;
	organization_id: string;
	clinician_id: Text;
	payor_id: Text;
	gp_status: Text;
	is_active: boolean;
	/** A locked connection is hidden until the practice asks to create it. */
	is_locked: boolean;
}

export interface StaffMember extends Row, Name {
	email: Text;
}

export interface Clinician extends StaffMember {
	medical_specialty: Text;
}

export interface Named extends Row {
	name: string;
}

export interface Location extends Named, Address {}

export interface ServiceVariant extends Row {
	service_id: string;
	description: string;
	net_price: number;
	currency: string;
	clinician_id: Text;
	location_id: Text;
	permits_remote_bookings: boolean;
}

export interface Service extends Named {
	description: Text;
	duration_minutes: number;
	is_bookable_online: boolean;
	tax_rate: number;
}

export interface AvailabilityPeriod extends Row {
	availability_type: string;
	clinician_id: Text;
	room_id: Text;
	service_variant_ids: string[];
	start_time: Text;
	end_time: Text;
	is_active: boolean;
	is_recurring: boolean;
	notes: Text;
	recurring_strategy: Text;
	recurring_interval_in_seconds: number | null;
	recurring_nth_day_in_month: number | null;
	recurring_day_number_of_week: number | null;
	recurring_start_date: Text;
	recurring_end_date: Text;
	recurring_start_time: Text;
	recurring_end_time: Text;
	recurring_dates_to_skip: string[];
}

export interface Booking extends Row {
	patient_id: Text;
	clinician_id: Text;
	location_id: Text;
	room_id: Text;
	payor_id: Text;
	service_id: Text;
	service_variant_id: Text;
	status: Text;
	start_time: Text;
	end_time: Text;
	recall_due_date: Text;
	is_remote: boolean;
	remote_method: Text;
	information_for_patient: Text;
	information_for_staff_members: Text;
	notify_patient: boolean;
	canceled_at: Text;
	cancellation_reason: Text;
	cancellation_information: Text;
	cancellation_source: Text;
}

export interface Question {
	id: string;
	title: string;
	help_text: Text;
	is_answer_required: boolean;
	list_order_number: number;
	question_type: string;
	choices: { id: string; title: string; text_value: Text; numerical_value: number | null }[];
}

export interface Form extends Row {
	title: string;
	patient_instructions: Text;
	attachment_url: Text;
	questions: Question[];
}

export interface Answer {
	id: string;
	digital_form_question_id: string;
	digital_form_question: Question;
	digital_form_question_choice_id: Text;
	text_value: Text;
	numerical_value: number | null;
	date_value: Text;
	has_consented: boolean | null;
	attachment_url: Text;
}

export interface FormResponse extends Row {
	patient_id: string;
	digital_form_id: string;
	booking_id: Text;
	status: string;
	due_at: Text;
	completed_at: Text;
	total_score: number | null;
	answers: Answer[];
}

export interface Task extends Row {
	content: string;
	due_date: string;
	assignees: { assignee_type: string; assignee_id: string }[];
	patient_id: Text;
	is_remindable: boolean;
	is_urgent: boolean;
	completed_at: Text;
	completed_by_staff_member_id: Text;
	creation_source: string;
}

export interface Invoice extends Row {
	patient_id: Text;
	clinician_id: Text;
	booking_ids: string[];
	invoice_number: Text;
	invoice_notes: Text;
	title: Text;
	status: Text;
	payor_type: Text;
	supply_date: Text;
	currency: Text;
	subtotal: number;
	tax_amount: number;
	total_discount_amount: number;
	total: number;
	total_paid: number;
	total_outstanding: number;
	payment_url: Text;
	line_items: object[];
}

export interface Refund {
	id: string;
	amount: number;
	status: string;
	reason: Text;
	succeeded_at: Text;
}

export interface Payment extends Row {
	patient_id: Text;
	invoice_id: Text;
	amount: number;
	currency: string;
	status: string;
	paid_at: Text;
	payment_method_type: string;
	payor_type: Text;
	refunds: Refund[];
}

export interface Payor extends Row, Name, Address {
	patient_id: string;
	payor_type: string;
	insurance_company_id: Text;
	alternative_payor_id: Text;
	insurance_policy_number: Text;
	insurance_authorization_code: Text;
	insurance_policy_start_date: Text;
	insurance_policy_end_date: Text;
	notes: Text;
}

export interface AlternativePayor extends Named {
	payor_type: string;
}

export interface Stage extends Named {
	position: number;
	is_conversion_stage: boolean;
	is_lost_stage: boolean;
}

export interface Pipeline extends Named {
	lead_type: string;
	stages: Stage[];
}

export interface Lead extends Row, Person {
	lead_type: string;
	stage_id: Text;
	clinician_id: Text;
	service_id: Text;
	patient_id: Text;
	attachments: { id: string; filename: Text }[];
	gdpr_consent_granted_at: Text;
	gdpr_consent_withdrawn_at: Text;
	organization_privacy_policy_consent_granted_at: Text;
	internal_notes: Text;
	presenting_problem: Text;
	referral_notes: Text;
	referral_source: Text;
	is_converted_to_patient: boolean;
	is_lost: boolean;
	is_signed_up_to_newsletters: boolean;
}

export interface PatientRecord extends Row {
	patient_id: string;
	booking_id: Text;
	clinician_id: Text;
	title: Text;
}

export interface Note extends PatientRecord {
	content: string;
	creation_source: string;
}

/** A letter or a test result; only the latter has items. */
export interface PatientDocument extends PatientRecord {
	status: Text;
	description: Text;
	filename: Text;
	automatically_create_resource_permission_for_patient: boolean;
	notify_patient_of_resource_permission: boolean | null;
	remote_file_import_batch_id: Text;
	test_result_items?: object[];
}

export interface ListMember extends Row {
	list_id: string;
	patient_id: string;
}

export interface Transmission extends Row {
	patient_id: string;
	transmission_type: string;
	subject: string;
	status: string;
}

export interface ExpirableFile extends Row {
	title: string;
	status: string;
	expires_at: string;
}

export interface ImportItem {
	id: string;
	position: number;
	status: string;
	error: Text;
	created_resource_id: Text;
}

export interface ImportBatch extends Row {
	resource_type: string;
	status: string;
	total_count: number;
	completed_count: number;
	failed_count: number;
	items: ImportItem[];
}
