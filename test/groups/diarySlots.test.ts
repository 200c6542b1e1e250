import { KIND, SEED } from '../../sandbox/clinic';
import { at, away, book, cancel, CONTINUE, day, forWei, open, shown, starts, utc } from './diary';

const { patients, variants } = SEED;

describe('Only a Free Slot', () => {
	const options = { onlyFreeSlot: true };

	it.each([KIND, {}])(
		'takes a time off the grid that a cancellation has freed, once',
		async (quirks) => {
			const { run, add } = await open(quirks);
			const wanted = { startTime: at('10:10'), options };
			expect((await run(forWei(wanted))).error.message).toContain('not a free slot');

			await run(cancel(add({ start_time: utc('09:10') })));
			expect(starts(await run(forWei(wanted)))).toEqual([utc('09:10')]);
			expect((await run(book(wanted))).error.message).toContain('not a free slot');
		},
	);

	it('takes no freed time that is too short, or that is now in leave', async () => {
		const { run, add } = await open();
		await run(cancel(add({ start_time: utc('19:00'), service_variant_id: variants.followUp })));
		await run(cancel(add({ start_time: utc('09:10') })));
		await run(away(at('09:00'), at('12:00')));

		expect((await run(book({ startTime: at('20:00'), options }))).error.message).toContain(
			'not a free slot',
		);
		expect((await run(book({ startTime: at('10:10'), options }))).error.message).toContain(
			'is away',
		);
	});
});

describe('Next Free Slot', () => {
	const next = book({ timing: 'nextFreeSlot', fromDate: day() });

	it("passes over the patient's visit to another clinician", async () => {
		const { run, add } = await open();
		add({ service_variant_id: variants.skinFollowUp, start_time: utc('08:00') });

		expect(starts(await run(next))).toEqual([utc('08:30')]);
	});

	it('passes over a slot that the API offers although it is taken', async () => {
		const { run, add, clinic } = await open();
		add({ patient_id: patients.wei, start_time: utc('08:00') });
		const body = { start_time: utc('08:00'), end_time: utc('08:30') };
		clinic.faults.add({ kind: 'reply', path: '/v1/next_availability_slot', status: 200, body });

		expect(starts(await run(next))).toEqual([utc('08:30')]);
	});

	it.each([false, true])(
		"books no second visit on a later day when the first took its day's last gap (dry run: %s)",
		async (dryRun) => {
			const { run } = await open();
			await run(away(at('09:30'), day(2)));
			const twice = book({
				timing: 'nextFreeSlot',
				fromDate: '={{ $json.from }}',
				options: { dryRun },
			});
			const rows = [day(), day(), day(1)].map((from) => ({ from }));

			expect(starts(await run(twice, { rows, settings: CONTINUE }))).toEqual([
				utc('08:00'),
				expect.stringMatching(/already booked.*Not Before/),
				utc('08:00', 3),
			]);
		},
	);

	it('books a patient whose visit for the service is further off', async () => {
		const { run, add } = await open();
		add({ start_time: utc('09:00', 1) });

		expect(starts(await run(next))).toEqual([utc('08:00')]);
	});

	it('books no second visit while the first is to come, and a later day once it has begun', async () => {
		const { run, clock } = await open();
		await run(next);
		expect((await run(next)).error.message).toContain(
			`already booked for this service on ${shown('09:00')}`,
		);

		clock.advance(Date.parse(utc('08:20')) - Date.now());
		expect(starts(await run(next))).toEqual([utc('08:00', 1)]);
	});
});
