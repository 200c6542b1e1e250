import type { Clinic } from '../../sandbox/clinic';
import { SEED } from '../../sandbox/clinic';
import { DAY, stamp } from '../../sandbox/clinic/time';
import type { Random } from '../support/random';
import { seededRandom } from '../support/random';

const VISITS_A_WEEK_PER_PATIENT = 300 / 20_000;
const DAYS_BACK = 1826;
const DAYS_FULLY_BOOKED = 30;
/** One patient in this many is registered a second time. */
const TWICE_REGISTERED = 100;
const PAST_STATUSES = [...Array(17).fill('arrived'), 'did_not_attend', 'canceled', 'canceled'];

function names(random: Random, count: number) {
	const syllable = () => random.pick([...'bdfghklmnprstvw']) + random.pick([...'aeiou']);
	return Array.from({ length: count }, () => syllable() + syllable() + syllable());
}

/** Families of up to four, who share a last name, an email and a phone. */
function addPatients({ act }: Clinic, random: Random, count: number) {
	const [firstNames, lastNames] = [names(random, 400), names(random, count / 10)];
	const ids: string[] = [];
	for (let family = 0; ids.length < count; family++) {
		const home = {
			last_name: random.pick(lastNames),
			email: `home${family}@example.com`,
			mobile: `074${String(family).padStart(8, '0')}`,
		};
		for (let left = random.int(1, 4); left > 0 && ids.length < count; left--) {
			const person = {
				...home,
				first_name: random.pick(firstNames),
				date_of_birth: stamp(Date.UTC(1935, 0, random.int(1, 32_000))).slice(0, 10),
				is_opted_out_of_sms: random.chance(0.05),
			};
			ids.push(act.addPatient(person).id);
			if (ids.length % TWICE_REGISTERED === 1) ids.push(act.addPatient(person).id);
		}
	}
	return ids;
}

/** The diary is full for five years back and a month ahead, and has a few visits in the year after. */
function addVisits({ act, now }: Clinic, random: Random, patientIds: string[]) {
	const perDay = (patientIds.length * VISITS_A_WEEK_PER_PATIENT) / 7;
	const regular = Math.round(perDay * (DAYS_BACK + DAYS_FULLY_BOOKED));
	for (let index = 0; index < regular + perDay * 10; index++) {
		const days = index < regular ? index / perDay - DAYS_BACK : 30 + random.next() * 330;
		act.addBooking({
			patient_id: random.pick(patientIds),
			clinician_id: random.pick(Object.values(SEED.clinicians)),
			start_time: stamp(now() + days * DAY),
			status: days < 0 ? random.pick(PAST_STATUSES) : 'confirmed',
		});
	}
}

/** Fills an empty clinic. With 20,000 patients it has 300 visits a week. */
export function fillPractice(clinic: Clinic, patients: number) {
	const random = seededRandom(patients);
	addVisits(clinic, random, addPatients(clinic, random, patients));
}
