import type { Clinic } from './clinic';
import type { Booking } from './clinic/store/rows';
import { addDays, DAY, londonDate, londonTime, MINUTE, stamp, weekdayOf } from './clinic/time';

/** Patients of their own, so that the others' histories stay as the templates expect. */
const REGULARS = ['Nadia Frost', 'Owen Pike', 'Ruth Abara', 'Karl Dunne', 'Mei Tanaka'];

/** Each clinician's usual visit, and the most that fit between 09:00 and 17:00. */
const USUAL = [
	['okafor', 'consultation', 16],
	['lindqvist', 'skinConsultation', 16],
	['rahman', 'physiotherapy', 10],
] as const;

/** Every so often, a visit is left unpaid or is refunded. */
function settle({ act, data }: Clinic, visit: Booking, number: number): void {
	if (visit.status !== 'arrived') return;
	const total = data.serviceVariants.get(visit.service_variant_id ?? '')?.net_price;
	const created_at = visit.end_time ?? undefined;
	const invoice = act.addInvoice({ booking_ids: [visit.id], total, created_at });
	if (number % 17 === 0) return;
	const payment = act.addPayment({ invoice_id: invoice.id, created_at });
	if (number % 41 === 0) act.refundPayment(payment.id, { succeeded_at: payment.paid_at });
}

/**
 * Past visits with their invoices and payments, so that there are figures to show. By default they
 * reach back to last week's Monday, whichever day it is, and fill a quarter of the diary.
 */
export function addRecentWork(clinic: Clinic, days: number = 13, fullness: number = 0.25): void {
	const { act, data, ids, now } = clinic;
	const created_at = stamp(now() - 300 * DAY);
	const patients = REGULARS.map((name) => {
		const [first_name, last_name] = name.split(' ');
		return act.addPatient({ first_name, last_name, created_at }).id;
	});
	let number = 0;
	for (let daysAgo = days; daysAgo > 0; daysAgo--) {
		const day = addDays(londonDate(now()), -daysAgo);
		const hours = data.availabilityPeriods
			.all()
			.filter((each) => each.recurring_day_number_of_week === weekdayOf(day));
		for (const [clinician, variant, most] of USUAL) {
			if (!hours.some(({ clinician_id }) => clinician_id === ids.clinicians[clinician])) continue;
			const count = Math.min(most, Math.round(most * fullness) + (number % 5) - 1);
			for (let place = 0; place < count; place++) {
				number++;
				const visit = act.addBooking({
					patient_id: patients[number % patients.length],
					service_variant_id: ids.variants[variant],
					start_time: stamp(londonTime(day, '09:00') + (place * 480 * MINUTE) / most),
					status: number % 13 === 0 ? 'did_not_attend' : 'arrived',
					created_at,
				});
				settle(clinic, visit, number);
			}
		}
	}
}
