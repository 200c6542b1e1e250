import { SEED } from '../../../../sandbox/clinic';
import { step, byId } from '../../../support/steps';
import { fileNamed, like, outcomes } from '../expected';
import { ADAS_VISIT, DIARY, useRegistered } from './practice';

const bens = (row = ADAS_VISIT) => row.replace('Ada Quill,03/04/1985', 'Ben Marsh,25/12/1970');

it.each([true, false])('reports rows that clash with each other (dry run: %s)', async (dryRun) => {
	const { bookings, writes } = await useRegistered();
	const { json } = await bookings(fileNamed('clashing-diary.csv'), { options: { dryRun } });

	expect(outcomes(json)).toEqual(
		like('conflict: .*overlapping visit in row 3.*nearest free', 'conflict: .*row 2', 'created'),
	);
	expect(writes()).toHaveLength(dryRun ? 0 : 1);
});

it('books them all with Skip Diary Checks, and reads no agenda', async () => {
	const { bookings, sent } = await useRegistered();
	const options = { skipDiaryChecks: true };
	const { json } = await bookings(fileNamed('clashing-diary.csv'), { options });

	expect(outcomes(json)).toEqual(['created', 'created', 'created']);
	expect(sent('GET', /agenda/)).toEqual([]);
});

it.each([true, false])(
	'reports rows that the diary has no room for (dry run: %s)',
	async (dryRun) => {
		const { bookings, run } = await useRegistered();
		await bookings([DIARY, ADAS_VISIT]);
		const additionalFields = {
			clinicianId: byId(SEED.clinicians.okafor),
			availabilityType: 'unavailability',
			startTime: '13/07/2032',
			endTime: '13/07/2032',
		};
		await run(step('availabilityPeriod.create', { additionalFields }));
		const rows = [
			bens(),
			bens().replace('09:30', '09:45'),
			bens().replace('12/07', '13/07'),
			bens().replace('12/07/2032,09:30,Okafor,GP follow-up', '14/07/2032,09:30,,Vaccination'),
			ADAS_VISIT.replace('Okafor,GP follow-up', 'Rahman,Physiotherapy').replace('09:30', '09:00'),
		];
		const { json } = await bookings([DIARY, ...rows], { options: { dryRun } });

		expect(outcomes(json)).toEqual(
			like(
				'conflict: The clinician has another visit',
				'created',
				'conflict: The clinician is away',
				"rejected: .*nobody's diary",
				'conflict: The patient has another visit',
			),
		);
		expect(String(json[0].problems)).not.toMatch(/Ada|Quill/);
	},
);

it('books no row into a time that was taken while the import ran', async () => {
	const { bookings, clinic, clock, ids } = await useRegistered();
	clinic.faults.add({ kind: 'rateLimit', method: 'POST', path: '/v1/bookings' });
	clock.frozen = true;
	const importing = bookings([DIARY, ADAS_VISIT, bens().replace('09:30', '11:00')]);
	await clock.untilSleeping();
	clinic.act.addBooking({
		patient_id: Object.values(ids).at(-1),
		service_variant_id: SEED.variants.consultation,
		start_time: '2032-07-12T10:00:00Z',
	});
	clock.frozen = false;

	expect(outcomes((await importing).json)).toEqual(like('created', 'conflict: .*another visit'));
});

it('books a video variant as remote', async () => {
	const { bookings, clinic } = await useRegistered();
	await bookings([DIARY, ADAS_VISIT.replace('GP follow-up', 'GP consultation by video')]);

	expect(clinic.data.bookings.all()).toMatchObject([{ is_remote: true }]);
});

it('settles a sheet of 1,000 clashing rows in seconds of processor time', async () => {
	const { bookings } = await useRegistered();
	const rows = Array.from({ length: 1000 }, (_, row) => {
		const day = new Date(Date.UTC(2032, 0, 1 + Math.floor(row / 10))).toISOString().slice(0, 10);
		return ADAS_VISIT.replace('12/07/2032,09:30', `${day},${9 + (row % 10)}:00`);
	});
	const before = process.cpuUsage();
	const { json } = await bookings([DIARY, ...rows], { options: { dryRun: true } });

	expect(json.filter(({ outcome }) => outcome === 'conflict')).toHaveLength(1000);
	expect(process.cpuUsage(before).user).toBeLessThan(15e6);
});
