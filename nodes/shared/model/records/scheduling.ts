import type { TypeOf } from '../shape';
import { arrayOf, flag, object, resource, text } from '../shape';
import { OWNERS } from './common';
import { clinician, location, service, serviceVariant } from './directory';
import { patient } from './people';

export const booking = resource({
	...OWNERS,
	status: text,
	start_time: text,
	end_time: text,
	recall_due_date: text,
	patient,
	clinician,
	location,
	service,
	service_variants: arrayOf(serviceVariant),
	is_remote: flag,
	notify_patient: flag,
	canceled_at: text,
	cancellation_reason: text,
	cancellation_source: text,
});

const DIARY_ENTRY = {
	start_time: text,
	end_time: text,
	clinician_id: text,
	location_id: text,
	room_id: text,
};

export const slot = object({ ...DIARY_ENTRY, service_id: text, service_variant_id: text });

export const agendaItem = object({
	...DIARY_ENTRY,
	type: text,
	booking,
	service_variant_ids: arrayOf(text),
});

export type Booking = TypeOf<typeof booking>;
export type Slot = TypeOf<typeof slot>;
export type AgendaItem = TypeOf<typeof agendaItem>;
