import { SEED } from '../../../../sandbox/clinic';
import { KIND } from '../../../../sandbox/clinic/options';
import { fileNamed, like, outcomes } from '../expected';
import { DIARY_FILES } from '../expectedRecords';
import { DIARY, ADAS_VISIT, useRegistered } from './practice';

const SKIP = { options: { skipDiaryChecks: true } };

describe('bookings', () => {
	it.each([KIND, {}])('books a diary once, and emails nobody: %j', async (quirks) => {
		const { clinic, bookings, ids } = await useRegistered({ quirks });

		DIARY_FILES['diary.csv']((await bookings(fileNamed('diary.csv'))).json, clinic, ids);

		const again = await bookings(fileNamed('diary.csv'));
		expect(outcomes(again.json).slice(0, 2)).toEqual(['found', 'found']);
		expect([clinic.data.bookings.size, clinic.sentEmails]).toEqual([2, []]);
	});

	it.each(Object.keys(DIARY_FILES))(
		'reads %s, and books nothing more from it again',
		async (name) => {
			const { clinic, bookings, ids } = await useRegistered();

			DIARY_FILES[name]((await bookings(fileNamed(name))).json, clinic, ids);

			expect(outcomes((await bookings(fileNamed(name))).json)).not.toContain('created');
		},
	);

	it("gives the API's refusal of a clash in plain words", async () => {
		const { bookings } = await useRegistered({ quirks: KIND });
		const bens = ADAS_VISIT.replace('Ada Quill,03/04/1985', 'Ben Marsh,25/12/1970');

		const { json } = await bookings([DIARY, ADAS_VISIT, bens], SKIP);

		expect(json[1].problems).toEqual([
			expect.stringMatching(/^The practice software did not take this row: [^_]*start time[^_]*$/),
		]);
	});

	it('books once when the same sheet is uploaded twice at once', async () => {
		const { clinic, bookings } = await useRegistered();

		await Promise.all([bookings([DIARY, ADAS_VISIT]), bookings([DIARY, ADAS_VISIT])]);

		expect(clinic.data.bookings.size).toBe(1);
	});

	it('adds a second visit on a day only when told to, and none for a time that was only corrected', async () => {
		const { bookings } = await useRegistered();
		const later = ADAS_VISIT.replace('09:30', '15:00');
		await bookings([DIARY, ADAS_VISIT]);

		const corrected = await bookings([DIARY, later], SKIP);
		const refused = await bookings([DIARY, ADAS_VISIT, later]);
		const added = await bookings([DIARY, ADAS_VISIT, later], SKIP);

		expect(outcomes([...corrected.json, ...refused.json, ...added.json])).toEqual(
			like(
				'conflict: .*12 Jul 2032, 09:30',
				'found',
				'conflict: .*already booked for this service',
				'found',
				'created',
			),
		);
	});

	it('does not book again what has been canceled', async () => {
		const { clinic, bookings } = await useRegistered();
		const { json } = await bookings([DIARY, ADAS_VISIT]);
		clinic.act.cancelBooking(String(json[0].booking_id));

		expect(outcomes((await bookings([DIARY, ADAS_VISIT])).json)).toEqual(
			like('conflict: .*canceled'),
		);
	});

	it('never counts a canceled visit as booked', async () => {
		const { clinic, bookings } = await useRegistered();
		const { json } = await bookings([DIARY, ADAS_VISIT]);
		const canceled = clinic.act.cancelBooking(String(json[0].booking_id));

		const calledOff = await bookings([`${DIARY},Status`, `${ADAS_VISIT},Cancelled`]);
		const later = await bookings([DIARY, ADAS_VISIT.replace('09:30', '15:00')], {
			options: { dryRun: true },
		});
		const { patient_id, service_variant_id, start_time } = canceled;
		clinic.act.addBooking({
			id: 'ffffffff-5a47-4d09-9b6e-7c1d2e3f4a5b',
			patient_id,
			service_variant_id,
			start_time,
		});
		const rebooked = await bookings([DIARY, ADAS_VISIT]);

		expect(outcomes([...calledOff.json, ...later.json, ...rebooked.json])).toEqual(
			like('skipped: .*Cancelled', 'created', 'found'),
		);
	});

	it('says where a later sheet has canceled or changed a visit that is booked', async () => {
		const { clinic, bookings } = await useRegistered();
		const [second, third] = ['13', '14'].map((day) => ADAS_VISIT.replace('12/07', `${day}/07`));
		await bookings([DIARY, ADAS_VISIT, second, third]);

		const { json } = await bookings([
			`${DIARY},Status`,
			`${ADAS_VISIT},Cancelled`,
			`${second},Did not attend`,
			`${third},Cancelled`,
			`${third},Booked`,
			'Nobody Known,,,,,,Cancelled',
		]);

		const skipped = 'skipped: "Status" says "Cancelled", so the visit is not booked.$';
		expect(outcomes(json)).toEqual(
			like('conflict: .*still booked', 'found: .*another status', skipped, 'found', skipped),
		);
		expect(clinic.data.bookings.size).toBe(3);
	});

	it('books no visit at night for a 2:30 that a spreadsheet has saved as 02:30', async () => {
		const { bookings } = await useRegistered();
		const rows = ['12/07/2032,02:30', '13/07/2032 02:30,', '14/07/2032,6:30am', '15/07/2032,07:00'];

		const { json } = await bookings([
			DIARY,
			...rows.map((when) => ADAS_VISIT.replace('12/07/2032,09:30', when)),
		]);

		expect(outcomes(json)).toEqual(
			like('rejected: .*afternoon', 'rejected: .*afternoon', 'created', 'created'),
		);
	});

	it('takes a status, an end and notes, and skips a canceled row', async () => {
		const { clinic, bookings } = await useRegistered();
		const rows = [
			'12/07/2032 09:30,10:15,Confirmed,BP <120',
			'13/07/2032 09:30,,Cancelled,',
			'14/07/2032 09:30,09:00,,',
		];

		const { json } = await bookings(
			[
				'NHS No,Service,Start,End,Status,Notes',
				...rows.map((row) => `9990000107,Physiotherapy session,${row}`),
			],
			{ notifyPatient: true },
		);

		expect(outcomes(json)).toEqual(like('created', 'skipped: .*Cancelled', 'rejected: .*end'));
		expect(clinic.data.bookings.all()).toMatchObject([
			{
				clinician_id: SEED.clinicians.rahman,
				end_time: '2032-07-12T09:15:00Z',
				status: 'confirmed',
				information_for_staff_members: 'BP &lt;120',
				notify_patient: true,
			},
		]);
	});

	it('books no namesake, no repeat, no day without a time, and the past only when told to', async () => {
		const { clinic, bookings } = await useRegistered();
		clinic.act.addPatient({ first_name: 'Cy', last_name: 'Reed', date_of_birth: '2003-02-01' });
		const past = ADAS_VISIT.replace('2032', '2020');
		const rows = [
			ADAS_VISIT,
			ADAS_VISIT,
			'Cy Reed,1/2/2003,12/07/2032,11:00,Okafor,GP follow-up',
			ADAS_VISIT.replace('09:30', ''),
			past,
		];

		const { json } = await bookings([DIARY, ...rows]);
		const allowed = await bookings([DIARY, past], { options: { allowPast: true } });

		expect(outcomes([...json, ...allowed.json])).toEqual(
			like(
				'created',
				'skipped: .*row 2',
				'conflict: 2 registered patients',
				'rejected: .*no time',
				'rejected: .*past',
				'created',
			),
		);
	});
});
