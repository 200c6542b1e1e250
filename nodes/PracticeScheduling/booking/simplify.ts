import type { IDataObject } from 'n8n-workflow';

import { contactNumber, nameOf } from '../../shared/model/people';
import type { Booking } from '../../shared/model/records/scheduling';
import { pick } from '../../shared/model/shape';
import { londonTime } from '../../shared/values/dates';
import { variantOf } from './variants';

export function simplifyBooking(booking: Booking): IDataObject {
	const { patient, clinician, service, location } = booking;
	const variant = variantOf(booking);
	return {
		...pick(booking, 'id', 'status', 'start_time', 'end_time'),
		start_time_london: londonTime(booking.start_time),
		patient_id: patient?.id ?? null,
		patient_name: nameOf(patient),
		patient_email: patient?.email ?? null,
		patient_phone_number: contactNumber(patient),
		patient_is_opted_out_of_sms: patient?.is_opted_out_of_sms ?? null,
		clinician_id: clinician?.id ?? null,
		clinician_name: nameOf(clinician),
		service_id: service?.id ?? null,
		service_name: nameOf(service),
		service_variant_id: variant?.id ?? null,
		service_variant_name: variant?.description ?? null,
		location_id: location?.id ?? null,
		location_name: nameOf(location),
		...pick(
			booking,
			'is_remote',
			'notify_patient',
			'cancellation_reason',
			'recall_due_date',
			'created_at',
			'updated_at',
		),
	};
}
