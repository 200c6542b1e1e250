import type { INodePropertyOptions } from 'n8n-workflow';

import type { Booking } from '../../shared/model/records/scheduling';

/** Recalls have no start time, and are listed with no window. */
export const RECALL_STATUSES = [
	'awaiting_recall',
	'overdue_for_recall',
	'recall_canceled',
	'recall_expired',
];

export function isCanceled({ status }: Booking): boolean {
	return status === 'canceled' || status === 'recall_canceled';
}

/** Whether a booking holds a time in the diary. One with no status is still being created. */
export function isVisit({ status, start_time }: Booking): boolean {
	return Boolean(status && start_time) && ![...RECALL_STATUSES, 'canceled'].includes(status ?? '');
}

export const bookingStatuses: INodePropertyOptions[] = [
	{ name: 'Arrived', value: 'arrived' },
	{ name: 'Awaiting Payment', value: 'awaiting_payment' },
	{ name: 'Awaiting Recall', value: 'awaiting_recall' },
	{ name: 'Canceled', value: 'canceled' },
	{ name: 'Confirmed', value: 'confirmed' },
	{ name: 'Did Not Attend', value: 'did_not_attend' },
	{ name: 'Overdue for Recall', value: 'overdue_for_recall' },
	{ name: 'Prepared', value: 'prepared' },
	{ name: 'Recall Canceled', value: 'recall_canceled' },
	{ name: 'Recall Expired', value: 'recall_expired' },
	{ name: 'Unconfirmed', value: 'unconfirmed' },
];

export const cancellationReasons: INodePropertyOptions[] = [
	{ name: 'Abusive Behavior', value: 'abusive_behavior' },
	{ name: 'Booked in Error', value: 'booked_in_error' },
	{ name: 'Childcare Issues', value: 'childcare_issues' },
	{ name: 'Clinician Annual Leave', value: 'clinician_annual_leave' },
	{ name: 'Clinician Emergency', value: 'clinician_emergency' },
	{ name: 'Clinician Schedule Change', value: 'clinician_schedule_change' },
	{ name: 'Colleague Unavailable', value: 'colleague_unavailable' },
	{ name: 'Double Booked', value: 'double_booked' },
	{ name: 'Duplicate Booking', value: 'duplicate_booking' },
	{ name: 'Equipment Issue', value: 'equipment_issue' },
	{ name: 'Facility Unavailable', value: 'facility_unavailable' },
	{ name: 'Failed to Pay in Advance', value: 'failed_to_pay_in_advance' },
	{ name: 'Family Emergency or Illness', value: 'family_emergency_illness' },
	{ name: 'Fear or Anxiety', value: 'fear_or_anxiety' },
	{ name: 'Financial Concerns', value: 'financial_concerns' },
	{ name: 'Financial Requirements Not Met', value: 'financial_requirements_not_met' },
	{ name: 'Forgot to Attend', value: 'forgot_to_attend' },
	{ name: 'Insurance Company Not Permitted', value: 'insurance_company_not_permitted' },
	{ name: 'Insurance Coverage Issues', value: 'insurance_coverage_issues' },
	{ name: 'Insurance Verification Failed', value: 'insurance_verification_failed' },
	{ name: 'Language Barrier', value: 'language_barrier' },
	{ name: 'Medication Interference', value: 'medication_interference' },
	{ name: 'No Longer Required', value: 'no_longer_required' },
	{ name: 'No Response to Recall', value: 'no_response_to_recall' },
	{ name: 'Other', value: 'other' },
	{ name: 'Patient Deceased', value: 'patient_deceased' },
	{ name: 'Patient Not Permitted', value: 'patient_not_permitted' },
	{ name: 'Personal Emergency or Illness', value: 'personal_emergency_illness' },
	{ name: 'Pre-Booking Steps Not Completed', value: 'pre_booking_steps_not_completed' },
	{ name: 'Professional Discretion', value: 'professional_discretion' },
	{ name: 'Referral Not Provided', value: 'referral_not_provided' },
	{ name: 'Relocated', value: 'relocated' },
	{ name: 'Rescheduled', value: 'rescheduled' },
	{ name: 'Scheduling Conflict', value: 'scheduling_conflict' },
	{ name: 'Staff Issue', value: 'staff_issue' },
	{ name: 'Switched to Another Clinician', value: 'switched_to_another_clinician' },
	{ name: 'Symptoms Resolved', value: 'symptoms_resolved' },
	{ name: 'Too Unwell', value: 'too_unwell' },
	{ name: 'Transportation Issues', value: 'transportation_issues' },
	{
		name: 'Unable or Failed to Prepare for Booking',
		value: 'unable_failed_to_prepare_for_booking',
	},
	{ name: 'Unknown', value: 'unknown' },
	{ name: 'Weather Conditions', value: 'weather_conditions' },
	{ name: 'Wrong Clinician', value: 'wrong_clinician' },
	{ name: 'Wrong Location', value: 'wrong_location' },
	{ name: 'Wrong Service Type', value: 'wrong_service_type' },
];
