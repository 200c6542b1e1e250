import { SEED } from '../../sandbox/clinic';
import { useClinic } from '../support/useClinic';
import { utc } from './visits';

export * from './visits';

const { patients, variants } = SEED;

export async function open(quirks = {}) {
	const rig = await useClinic({ rateLimits: false, quirks });
	const { clinic } = rig;
	return {
		...rig,
		add: (fields = {}) =>
			clinic.act.addBooking({
				patient_id: patients.sian,
				service_variant_id: variants.consultation,
				start_time: utc('09:00'),
				...fields,
			}).id,
		stored: (id) => clinic.data.bookings.get(id),
		writes: () => [...rig.sent('POST'), ...rig.sent('PATCH')],
		/** The write is stored, and no reply ever says so. */
		loseReply: (method) => {
			clinic.faults.add({ kind: 'errorAfter', method, path: /^\/v1\// });
			clinic.faults.add({ kind: 'gatewayHtml', method, path: /^\/v1\//, times: 7 });
		},
	};
}
