import { DateTime } from 'luxon';

import { DAY, stamp } from '../../../sandbox/clinic/time';
import { rowsOf, step } from '../steps';
import type { Rig } from './rig';
import { register } from './rig';

export async function selectsPatients({ clinic, run }: Rig) {
	const { act } = clinic;
	const now = Date.now();
	const at = (days: number) => stamp(now + days * DAY);
	/** Each visit is its days from now and its status. */
	function patient(name: string, born: string | null, visits: Record<number, string>, more = {}) {
		const patient_id = register(clinic, name, born, more);
		for (const [days, status] of Object.entries(visits))
			act.addBooking({ patient_id, start_time: at(Number(days)), status });
		return patient_id;
	}
	const diesAt = ({ id }) => act.cancelBooking(id, { reason: 'patient_deceased' });
	const longAgo = { [-500]: 'arrived' };
	const cutOff = DateTime.now().setZone('Europe/London').minus({ days: 365 }).startOf('day');

	patient('Ann Lapsed', '1984-02-29', { [-900]: 'arrived', ...longAgo });
	patient('Bo Missed', '1970-02-28', { ...longAgo, [-30]: 'did_not_attend' });
	patient('Cy Canceled', '1970-03-01', { ...longAgo, [-30]: 'canceled', 30: 'canceled' });
	patient('Di Unmarked', null, { [-1800]: 'confirmed' });
	act.addRecall({ patient_id: patient('Ed Recalled', null, longAgo) });
	for (const [name, minutes] of [['Flo Eve', -1] as const, ['Gus Midnight', 0] as const]) {
		const start_time = stamp(cutOff.plus({ minutes }).toMillis());
		act.addBooking({ patient_id: patient(name, null, {}), start_time, status: 'arrived' });
	}
	patient('Hal Recent', null, { ...longAgo, [-10]: 'arrived' });
	patient('Ida Booked', null, { ...longAgo, 700: 'unconfirmed', 720: 'confirmed' });
	patient('Jo Never', '1900-02-28', {});
	patient('Kit Nevercame', null, { [-500]: 'did_not_attend' });
	patient('Lou Quiet', '1960-02-28', longAgo, { is_opted_out_of_sms: true });
	const dead = patient('Max Dead', '1940-02-28', longAgo);
	diesAt(act.addBooking({ patient_id: dead, start_time: at(-450) }));
	patient('MAX DEAD', '1940-02-28', longAgo);
	diesAt(act.addRecall({ patient_id: patient('Nan Dead', '1941-02-28', longAgo) }));

	const select = async (parameters, rows = [{}]) =>
		(await run(step('patient.select', parameters), rows)).json;
	const names = async (parameters) => (await select(parameters)).map((each) => each.last_name);
	const lastSeenBefore = cutOff.toFormat('yyyy-MM-dd');

	const lapsed = await select({ lastSeenBefore, hasNoFutureVisit: true }, rowsOf(3));

	expect(lapsed.map((each) => [each.last_name, each.last_visit_at, each.next_visit_at])).toEqual([
		['Canceled', at(-500), null],
		['Eve', stamp(cutOff.toMillis() - 60_000), null],
		['Lapsed', at(-500), null],
		['Missed', at(-500), null],
		['Recalled', at(-500), null],
		['Unmarked', at(-1800), null],
	]);
	// Seven years are 86 windows of 30 days. The patients and the canceled recalls take one each.
	expect(clinic.requests.filter(({ path }) => path.startsWith('/v1/'))).toHaveLength(88);

	const wider = await select({ lastSeenBefore, includeOptedOut: true });
	expect(wider.map((each) => each.last_name).join(' ')).toBe(
		'Booked Canceled Eve Lapsed Missed Quiet Recalled Unmarked',
	);
	expect(wider[0].next_visit_at).toBe(at(700));

	const days = ['28/02/2027', '01/03/2027'].map((day) => ({ day }));
	expect(await select({ birthdayOn: '={{ $json.day }}' }, days)).toMatchObject(
		['Lapsed', 'Missed', 'Canceled'].map((last_name) => ({ last_name })),
	);
	expect(await names({ birthdayOn: '2028-02-28' })).toEqual(['Missed']);
	expect(await names({ birthdayOn: '2028-02-29' })).toEqual(['Lapsed']);
}
