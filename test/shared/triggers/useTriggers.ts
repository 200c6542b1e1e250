import { randomUUID } from 'node:crypto';

import type { IDataObject } from 'n8n-workflow';

import type { ClinicOptions } from '../../../sandbox/clinic';
import { SEED } from '../../../sandbox/clinic';
import { DAY, MINUTE, stamp } from '../../../sandbox/clinic/time';
import { useClinic } from '../../support/useClinic';
import { CASES } from './cases';
import type { Mode } from './host';
import { TriggerHost } from './host';

export const sorted = (ids: unknown[]) => [...ids].sort();
export const many = <T>(count: number, make: () => T) => Array.from({ length: count }, make);
export const small = { quirks: { maxPageSize: 2 } };
export const fiveRequests = { options: { maxRequests: 5 } };

/** A clinic with one booked patient and nothing else, and ways to run triggers against it. */
export async function useTriggers(options: ClinicOptions = {}) {
	const setup = await useClinic({ empty: true, ...options });
	const { clinic, clock, credentials } = setup;
	clinic.act.addPatient({ id: SEED.patients.sian, created_at: stamp(clinic.now() - 90 * DAY) });
	clinic.act.addBooking({
		start_time: stamp(clinic.now() + 25 * DAY),
		created_at: stamp(clinic.now() - 90 * DAY),
	});

	const host = (event: string, parameters: IDataObject = {}, mode?: Mode) =>
		new TriggerHost(credentials, { event, ...CASES[event].parameters, ...parameters }, mode);

	return {
		...setup,
		act: clinic.act,
		host,

		/** Times are in whole seconds, so a record is only history once its second has passed. */
		start(event: string, parameters?: IDataObject, mode?: Mode) {
			clock.advance(2000);
			return host(event, parameters, mode).activate();
		},

		/** A record that is ready for the event. */
		prepare(event: string, days?: number) {
			const id = randomUUID();
			CASES[event].prepare?.(clinic, id, days);
			return id;
		},

		/** Lets minutes pass, each ending in a poll. Returns the requests that each poll sent. */
		async minutes(count: number, ...triggers: TriggerHost[]) {
			const requests: number[] = [];
			for (let minute = 0; minute < count; minute++) {
				clock.advance(MINUTE);
				const before = setup.sent('GET').length;
				for (const trigger of triggers) await trigger.poll();
				requests.push(setup.sent('GET').length - before);
			}
			return requests;
		},

		/** Lets minutes pass in which the triggers poll evenly apart. */
		async staggeredMinutes(count: number, triggers: TriggerHost[]) {
			for (const trigger of many(count, () => triggers).flat()) {
				clock.advance(MINUTE / triggers.length);
				await trigger.poll();
			}
		},
	};
}

export const eventIds = ({ items }: TriggerHost) =>
	new Set(items.map(({ event_id }) => event_id)).size;
