import type { View } from '../http/route';
import { spanOf, type Occurrence } from '../practice/diary';
import type { Practice } from '../practice/practice';
import type * as rows from '../store/rows';
import { stamp } from '../time';
import { link, nested, without } from './common';
import { clinicianView, locationView, serviceView, variantView } from './directory';
import { patientView, payorView } from './people';

export const bookingView: View<rows.Booking> = (booking, practice) => {
	const { data } = practice;
	const { patient_id, clinician_id, location_id, payor_id, service_id, ...fields } = booking;
	const variant = data.serviceVariants.get(booking.service_variant_id);
	return {
		object: 'booking',
		...without(fields, 'service_variant_id'),
		patient: nested(patientView, data.patients.get(patient_id), practice),
		clinician: nested(clinicianView, data.clinicians.get(clinician_id), practice),
		location: nested(locationView, data.locations.get(location_id), practice),
		payor: nested(payorView, data.payors.get(payor_id), practice),
		service: nested(serviceView, data.services.get(service_id), practice),
		service_variants: variant ? [variantView(variant)] : [],
		links: {
			clinician: link(practice, 'clinicians/', clinician_id),
			service: link(practice, 'services/', service_id),
			invoices: link(practice, 'invoices?booking_id=', booking.id),
			letters: link(practice, 'letters?booking_id=', booking.id),
			notes: link(practice, 'notes?booking_id=', booking.id),
			test_results: link(practice, 'test_results?booking_id=', booking.id),
		},
	};
};

export const periodView: View<rows.AvailabilityPeriod> = (period, practice) => ({
	object: 'availability_period',
	...period,
	links: { clinician: link(practice, 'clinicians/', period.clinician_id) },
});

export const slotView = (slot: Occurrence, variant: rows.ServiceVariant): object => ({
	object: 'availability_slot',
	resource_type: 'clinician',
	clinician_id: slot.period.clinician_id,
	location_id: variant.location_id,
	room_id: slot.period.room_id,
	service_id: variant.service_id,
	service_variant_id: variant.id,
	start_time: stamp(slot.start),
	end_time: stamp(slot.end),
});

export function agendaItemView(
	item: Occurrence | rows.Booking,
	practice: Practice,
): { start_time: string } & Record<string, unknown> {
	const isPeriod = 'period' in item;
	const { start, end } = isPeriod ? item : spanOf(item);
	const variants = (isPeriod ? item.period.service_variant_ids : [item.service_variant_id]).flatMap(
		(id) => practice.data.serviceVariants.get(id) ?? [],
	);
	return {
		object: 'clinician_agenda_item',
		type: isPeriod ? item.period.availability_type : 'booking',
		booking: isPeriod ? null : bookingView(item, practice),
		clinician_id: (isPeriod ? item.period : item).clinician_id,
		location_id: isPeriod ? null : item.location_id,
		room_id: (isPeriod ? item.period : item).room_id,
		service_ids: [...new Set(variants.map(({ service_id }) => service_id))],
		service_variant_ids: variants.map(({ id }) => id),
		start_time: stamp(start),
		end_time: stamp(end),
	};
}
