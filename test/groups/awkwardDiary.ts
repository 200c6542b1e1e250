import type { Clinic } from '../../sandbox/clinic';
import { SEED } from '../../sandbox/clinic';
import { byId, byName, step } from '../support/steps';
import { DAY, day, utc } from './visits';

// The expected values here follow from the diary below by reasoning, and not from a run of the code.
// The times are in UTC. It is summer, so Dr Okafor works from 08:00 to 16:00, Monday to Friday.

const { patients, variants, clinicians } = SEED;

export const addPeriod = ({ act }: Clinic, start_time, end_time, fields = {}) =>
	act.addPeriod({ start_time, end_time, ...fields });

/** Dr Okafor is ill on a Tuesday, and has little room on the Wednesday. Gives Tuesday's ids by patient. */
export function addSickDay(clinic: Clinic) {
	const add = (patient, variant, start_time, fields = {}) =>
		clinic.act.addBooking({
			patient_id: patients[patient],
			service_variant_id: variants[variant],
			start_time,
			...fields,
		}).id;
	const okafor = { clinician_id: clinicians.okafor };

	add('johnSmith', 'consultation', utc('08:30', 1));
	add('johnSmithJunior', 'consultation', utc('10:00', 1));
	addPeriod(clinic, utc('11:00', 1), utc('16:00', 1));
	add('sian', 'physiotherapy', utc('08:00', 1));
	add('amara', 'skinConsultation', utc('08:00', 1), { end_time: utc('11:00', 1) });
	return {
		oliver: add('oliver', 'vaccination', utc('14:00'), okafor),
		sian: add('sian', 'consultation', utc('08:00')),
		wei: add('wei', 'consultation', utc('08:30'), { end_time: utc('09:30') }),
		amara: add('amara', 'followUp', utc('09:30'), { notify_patient: false }),
		priya: add('priya', 'videoConsultation', utc('10:00'), { is_remote: true }),
		tomasz: add('tomasz', 'consultation', utc('10:30'), { status: 'canceled' }),
		margaret: add('margaret', 'consultation', utc('11:00'), { status: 'arrived' }),
		yusuf: add('yusuf', 'consultation', utc('11:30'), { status: 'did_not_attend' }),
		chloe: add('chloe', 'physiotherapy', utc('13:00'), okafor),
		fatima: add('fatima', 'skinConsultation', utc('08:00')),
	};
}

export const UNTOUCHED = ['tomasz', 'margaret', 'yusuf', 'fatima'];

const visit = (patient, outcome, before, [start, end, later = 0], fields = {}) => ({
	patient_id: patients[patient],
	outcome,
	previous_start_time: utc(before),
	start_time: utc(start, later),
	end_time: utc(end, later),
	clinician_id: outcome === 'covered' ? clinicians.lindqvist : clinicians.okafor,
	...fields,
});

export const CLEARED = {
	move: [
		// Her own physiotherapy rules out 08:00, and another patient has 08:30.
		visit('sian', 'moved', '08:00', ['09:00', '09:30', 1]),
		// Wednesday has no free hour before the leave.
		visit('wei', 'moved', '08:30', ['08:00', '09:00', 2]),
		// She is with Dr Lindqvist all Wednesday morning.
		visit('amara', 'moved', '09:30', ['09:00', '09:15', 2]),
		visit('priya', 'moved', '10:00', ['08:00', '08:30', 1], { is_remote: true, location_id: null }),
		// Dr Okafor has no hours for physiotherapy.
		visit('chloe', 'unplaced', '13:00', ['13:00', '13:45']),
		visit('oliver', 'moved', '14:00', ['09:30', '09:45', 1]),
	],
	cover: [
		// Dr Lindqvist has a patient then.
		visit('sian', 'unplaced', '08:00', ['08:00', '08:30']),
		visit('wei', 'covered', '08:30', ['08:30', '09:30'], {
			service_variant_id: variants.skinConsultation,
		}),
		visit('amara', 'covered', '09:30', ['09:30', '09:45'], {
			service_variant_id: variants.skinFollowUp,
		}),
		// He offers neither video visits nor physiotherapy.
		visit('priya', 'unplaced', '10:00', ['10:00', '10:30']),
		visit('chloe', 'unplaced', '13:00', ['13:00', '13:45']),
		visit('oliver', 'covered', '14:00', ['14:00', '14:15']),
	],
	cancel: [
		['sian', '08:00', '08:30'],
		['wei', '08:30', '09:30'],
		['amara', '09:30', '09:45'],
		['priya', '10:00', '10:30'],
		['chloe', '13:00', '13:45'],
		['oliver', '14:00', '14:15'],
	].map(([patient, start, end]) =>
		visit(patient, 'canceled', start, [start, end], {
			status: 'canceled',
			cancellation_reason: 'clinician_schedule_change',
		}),
	),
};

export const clearDiary = (parameters = {}) =>
	step('booking.clearDiary', {
		clinicianId: byName('Dr Okafor'),
		from: day(),
		to: day(),
		coverClinicianId: byName('Lindqvist'),
		...parameters,
	});

/** British Summer Time ends on the last Sunday of October. */
const lastSunday = [25, 26, 27, 28, 29, 30, 31]
	.map((date) => new Date(Date.UTC(DAY.year, 9, date)))
	.find((date) => date.getUTCDay() === 0);

/** Four Wednesdays, two on each side of that Sunday. */
export const WEDNESDAYS = [-11, -4, 3, 10].map((days) =>
	new Date(lastSunday.getTime() + days * 86_400_000).toISOString().slice(0, 10),
);
/** Ten o'clock in London on each. */
export const COURSE = ['09', '09', '10', '10'].map(
	(hour, at) => `${WEDNESDAYS[at]}T${hour}:00:00Z`,
);

export const createSeries = (parameters = {}) =>
	step('booking.createSeries', {
		patientId: byId(patients.sian),
		serviceVariantId: byName('GP consultation'),
		startTime: `${WEDNESDAYS[0]} 10:00`,
		count: 4,
		...parameters,
	});
