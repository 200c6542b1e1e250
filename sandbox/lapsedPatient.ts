import type { Clinic } from './clinic';
import { DAY, stamp } from './clinic/time';

/** Someone who was last seen two years ago, so that the list of lapsed patients has a row. */
export function addLapsedPatient({ act, now }: Clinic): void {
	const created_at = stamp(now() - 730 * DAY);
	const person = { first_name: 'Edith', last_name: 'Longley', date_of_birth: '1966-05-09' };
	const patient_id = act.addPatient({ ...person, email: 'edith@example.com', created_at }).id;
	act.addBooking({ patient_id, created_at, start_time: created_at, status: 'arrived' });
}
