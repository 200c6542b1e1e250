import { SEED } from '../../sandbox/clinic';
import {
	addSickDay,
	CLEARED,
	clearDiary,
	COURSE,
	createSeries,
	UNTOUCHED,
} from '../groups/awkwardDiary';
import { FORBIDDEN } from '../support/mishaps';
import { byName, step } from '../support/steps';
import { sharedN8n, STEP, usePractices } from './support';
import { RETRY_ON_FAIL } from './support/retries';

const n8n = sharedN8n();
const openPractice = usePractices(n8n);

const stored = ({ requests }) =>
	requests.filter(
		({ method, path, status }) => method !== 'GET' && path.startsWith('/v1/') && status < 300,
	);

it.each(['move', 'cover', 'cancel'])(
	'clears a sick day as its dry run foretold, once, through a failure: %s',
	async (visits) => {
		const { run, clinic } = await openPractice();
		const ids = addSickDay(clinic);
		const untouched = () =>
			JSON.stringify(UNTOUCHED.map((name) => clinic.data.bookings.get(ids[name])));
		const before = untouched();
		const expected = CLEARED[visits];
		const unplaced = expected.filter(({ outcome }) => outcome === 'unplaced');

		const rehearsal = await run(clearDiary({ visits, options: { dryRun: true } }));
		expect(rehearsal.succeeded().json(STEP)).toMatchObject(expected);
		expect(stored(clinic)).toEqual([]);

		const method = visits === 'cancel' ? 'POST' : 'PATCH';
		clinic.faults.add({ ...FORBIDDEN, method, path: /^\/v1\/bookings\//, skip: 2 });
		const real = await run(clearDiary({ visits }), [{}], RETRY_ON_FAIL);
		expect(real.succeeded().json(STEP)).toMatchObject(expected);

		expect((await run(clearDiary({ visits }))).succeeded().json(STEP)).toMatchObject(unplaced);
		// The block, and one write for each visit that was placed.
		expect(stored(clinic)).toHaveLength(1 + expected.length - unplaced.length);
		expect(untouched()).toBe(before);
	},
);

it('checks a whole series first, says which visits stand, and finishes it in a retry', async () => {
	const { run, clinic } = await openPractice();
	const { id } = clinic.act.addBooking({ patient_id: SEED.patients.wei, start_time: COURSE[3] });

	expect((await run(createSeries())).error.message).toMatch(/^Visit 4: .*No visit was booked/);
	expect(stored(clinic)).toEqual([]);

	clinic.act.cancelBooking(id);
	clinic.faults.add({ ...FORBIDDEN, method: 'POST', path: '/v1/bookings', skip: 2 });
	const stopped = await run(createSeries());
	expect(stopped.error.message).toMatch(
		/These visits stand: Wed [^;]+, 10:00; Wed [^;]+, 10:00 \(/,
	);

	const retried = (await n8n.retry(stopped.id)).succeeded();
	expect(retried.json(STEP).map(({ start_time }) => start_time)).toEqual(COURSE);
	expect(stored(clinic)).toHaveLength(4);
});

it('finds only slots that a patient could book online, with notice', async () => {
	const { run } = await openPractice();
	const filters = { onlyBookableOnline: true, minimumNoticeHours: 24 * 10 };
	const find = step('slot.find', { serviceId: byName('={{ $json.service }}'), limit: 1, filters });
	const soonest = Date.now() + 10 * 86_400_000;
	const slots = (await run(find, [{ service: 'Follow-up' }, { service: 'Consultation' }]))
		.succeeded()
		.json(STEP);
	const daysLater = (Date.parse(String(slots[0].start_time)) - soonest) / 86_400_000;

	expect(slots.map(({ service_name }) => service_name)).toEqual(['Consultation']);
	// No more than a weekend lies between two of the practice's slots.
	expect(daysLater > -0.001 && daysLater < 3).toBe(true);
});
