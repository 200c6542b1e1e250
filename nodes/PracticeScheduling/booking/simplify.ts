import type { IDataObject } from 'n8n-workflow';

import { recordOf } from '../../shared/api/json';
import { contactNumber, nameOf } from '../../shared/fields/contact';
import { pick } from '../../shared/routing/call';
import { londonTime } from '../../shared/values/dates';

export function simplifyBooking(booking: IDataObject): IDataObject {
	const patient = recordOf(booking.patient);
	const clinician = recordOf(booking.clinician);
	return {
		...pick(booking, 'id', 'status', 'start_time', 'end_time'),
		start_time_london: londonTime(booking.start_time),
		patient_id: patient.id ?? null,
		patient_name: nameOf(patient),
		patient_email: patient.email ?? null,
		patient_phone_number: contactNumber(patient),
		patient_is_opted_out_of_sms: patient.is_opted_out_of_sms ?? null,
		clinician_id: clinician.id ?? null,
		clinician_name: nameOf(clinician),
		service_name: nameOf(recordOf(booking.service)),
		location_name: nameOf(recordOf(booking.location)),
		...pick(booking, 'cancellation_reason', 'recall_due_date'),
	};
}
