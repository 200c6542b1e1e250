import { DateTime } from 'luxon';

import { SEED } from '../../sandbox/clinic';
import { byId, step } from '../support/steps';

const { patients, variants, clinicians } = SEED;

export const ROOM = '0b5f1c2e-7a34-4d09-9b6e-7c1d2e3f4a5b';
export const NOBODYS = '3f2b8c1e-5a47-4d09-9b6e-7c1d2e3f4a5b';
export const HOUR_MS = 3_600_000;

export const london = () => DateTime.now().setZone('Europe/London');
/** A Tuesday in summer, on which both doctors work and the seeded diary is empty. */
export const DAY = london().plus({ years: 2 }).set({ month: 7, day: 10 }).set({ weekday: 2 });
export const day = (later = 0) => DAY.plus({ days: later }).toISODate();
export const at = (time, later = 0) => `${day(later)} ${time}`;
export const utc = (time, later = 0) => `${day(later)}T${time}:00Z`;
export const shown = (time, later = 0) =>
	`${DAY.plus({ days: later }).toFormat('ccc d LLL yyyy', { locale: 'en-US' })}, ${time}`;

export const book = (parameters = {}) =>
	step('booking.create', {
		patientId: byId(patients.sian),
		serviceVariantId: byId(variants.consultation),
		startTime: at('10:00'),
		...parameters,
	});
export const change = (id, updateFields, options = {}) =>
	step('booking.update', { bookingId: byId(id), updateFields, options });
export const cancel = (id, options = {}) =>
	step('booking.cancel', { bookingId: byId(id), options });

export const SKIP = { skipDiaryChecks: true };
export const CONTINUE = { onError: 'continueRegularOutput' } as const;
/** One for each of a run's rows, since a patient may have a service only once a day. */
export const EACH_PATIENT = byId('={{ $json.patient }}');
export const withPatients = (rows) =>
	rows.map((row, index) => ({ ...row, patient: Object.values(patients)[index] }));

export function leave(startTime, endTime, availabilityType = 'unavailability') {
	return { clinicianId: byId(clinicians.okafor), availabilityType, startTime, endTime };
}

export const forWei = (parameters = {}) => book({ patientId: byId(patients.wei), ...parameters });
export const variant = (name) => ({ serviceVariantId: byId(variants[name]) });
export const away = (...times: [string, string]) =>
	step('availabilityPeriod.create', { additionalFields: leave(...times) });
export const nearest = (...times) =>
	`in London time: ${times.map((time) => shown(time)).join('; ')}`;
export const starts = ({ json }) =>
	json.map((item) => (item.body ?? item).start_time ?? item.error);
