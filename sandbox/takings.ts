import type { Clinic } from './clinic';
import { addDays, londonDate, weekdayOf } from './clinic/time';

/** Reaches back to last week's Monday, whichever day it is. */
const DAYS = 13;

/** A paid invoice for each recent working day, so that a report on last week has rows. */
export function addRecentTakings({ act, data, now }: Clinic): void {
	const patients = data.patients.all();
	for (let daysAgo = DAYS; daysAgo > 0; daysAgo--) {
		const day = addDays(londonDate(now()), -daysAgo);
		if (weekdayOf(day) > 5) continue;
		const created_at = `${day}T11:00:00Z`;
		const patient_id = patients[daysAgo % patients.length]?.id;
		act.addPayment({ invoice_id: act.addInvoice({ patient_id, created_at }).id, created_at });
	}
}
