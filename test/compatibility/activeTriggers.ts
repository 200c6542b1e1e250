import type { Clinic, ClinicOptions } from '../../sandbox/clinic';
import { SEED } from '../../sandbox/clinic';
import { fixedId } from '../../sandbox/clinic/seed/ids';
import { DAY, MINUTE, stamp } from '../../sandbox/clinic/time';
import { CASES } from '../shared/triggers/cases';
import type { Stored } from './stored';

/** Between them they go by a timestamp, by sweeping, by comparing, and patient by patient. */
export const EVENTS = [
	...['bookingCanceled', 'bookingRescheduled', 'patientCreated'],
	...['paymentReceived', 'invoiceStatusChanged', 'formCompleted'],
];

const BEGINNING = Date.parse('2026-12-01T09:00:00Z');
export const minute = (count: number) => BEGINNING + count * MINUTE;

export const idOf = (event: string, when: string) => fixedId(`${event}/${when}`);

export const happen = (clinic: Clinic, when: string) =>
	EVENTS.forEach((event) => CASES[event].happen(clinic, idOf(event, when)));

function open(clinic: Clinic) {
	const created_at = stamp(clinic.now() - 90 * DAY);
	clinic.act.addPatient({ id: SEED.patients.sian, created_at });
	for (const event of EVENTS) {
		for (const when of ['history', 'emitted', 'missed', 'later']) {
			CASES[event].prepare?.(clinic, idOf(event, when));
		}
	}
	happen(clinic, 'history');
}

/** What happens at the clinic, by minute. The triggers start after the first, and stop before the last. */
export const PAST = new Map<number, (clinic: Clinic) => void>([
	[0, open],
	[5, (clinic) => happen(clinic, 'emitted')],
	[20, (clinic) => happen(clinic, 'missed')],
]);

/** A trigger's state holds a hash of the address, and ids that only its own client can unseal. */
export function clinicOf({ baseUrl, clientId, clientSecret }: Stored['credential']): ClinicOptions {
	return {
		port: Number(new URL(String(baseUrl)).port),
		client: { id: String(clientId), secret: String(clientSecret) },
		empty: true,
		rateLimits: false,
	};
}
