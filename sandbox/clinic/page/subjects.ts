/**
 * The records that the buttons act on. Each is an existing one where possible, since a trigger
 * that compares two looks must have seen the record before.
 */
import type { Act } from '../act';
import { nextFreeSlot } from '../practice/diary';
import type { Practice } from '../practice/practice';
import type { Booking, FormResponse, Patient } from '../store/rows';
import { DAY, HOUR, londonDate, stamp } from '../time';

/** Triggers look most often at the visits of the coming month, and at their patients' forms. */
const NEAR_MS = 21 * DAY;

/** Someone who can be emailed and has had no visit and no form, registered now if there is none. */
function newcomer(act: Act, { data }: Practice): Patient {
	const isNew = ({ id, email, is_opted_out_of_sms }: Patient): boolean =>
		email !== null &&
		!is_opted_out_of_sms &&
		[data.bookings, data.formResponses].every(
			(table) => table.where('patient_id', id).length === 0,
		);
	return data.patients.all().find(isNew) ?? act.addPatient();
}

export function book(act: Act, practice: Practice, fields: Partial<Booking> = {}): Booking {
	const { data, ids, now } = practice;
	const variant = data.serviceVariants.need(ids.variants.consultation);
	const slot = nextFreeSlot(practice, variant, ids.clinicians.okafor, londonDate(now() + 2 * DAY));
	return act.addBooking({
		patient_id: fields.patient_id ?? newcomer(act, practice).id,
		...(slot && { start_time: stamp(slot.start) }),
		...fields,
	});
}

/** The next visit of a living patient that is at least `aheadMs` away, booked now if there is none. */
export function comingBooking(act: Act, practice: Practice, aheadMs = 0): Booking {
	const { data, now } = practice;
	const [from, to] = [stamp(now() + aheadMs), stamp(now() + NEAR_MS)];
	const deceased = data.bookings
		.where('cancellation_reason', 'patient_deceased')
		.map(({ patient_id }) => patient_id);
	const [next] = data.bookings
		.where('status', 'confirmed')
		.filter(({ start_time }) => start_time && start_time > from && start_time < to)
		.filter(({ patient_id }) => patient_id && !deceased.includes(patient_id))
		.sort((a, b) => (a.start_time ?? '').localeCompare(b.start_time ?? ''));
	return next ?? book(act, practice);
}

/** A visit that has begun and is still marked as confirmed, made up now if there is none. */
export function begunBooking(act: Act, { data, now }: Practice): Booking {
	const begun = data.bookings
		.where('status', 'confirmed')
		.find(({ start_time }) => start_time && start_time < stamp(now()));
	return begun ?? act.addBooking({ start_time: stamp(now() - HOUR) });
}

/** The form that was sent last and is not yet filled in, sent now if there is none. */
export function openForm(act: Act, practice: Practice): FormResponse {
	const open = practice.data.formResponses
		.all()
		.findLast(({ status }) => status === 'awaiting_completion');
	return open ?? act.sendForm({ patient_id: bookedPatientId(act, practice) });
}

export const bookedPatientId = (act: Act, practice: Practice): string =>
	comingBooking(act, practice).patient_id ?? practice.ids.patients.sian;
