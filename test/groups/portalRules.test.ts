import { SEED } from '../../sandbox/clinic';
import { HOUR, stamp } from '../../sandbox/clinic/time';
import { byId, step } from '../support/steps';
import { useClinic } from '../support/useClinic';
import { at, book, change, day, shown, utc, variant } from './visits';

const { services, variants } = SEED;

/** At 08:35 in London, on a day when both doctors work from 09:00. */
async function thatMorning() {
	const setup = await useClinic({ rateLimits: false });
	setup.clock.advance(Date.parse(utc('07:35')) - Date.now());
	return setup;
}

it('offers each time once, and still as many as were asked for', async () => {
	const { run } = await thatMorning();
	const times = async (filters: object) => {
		const find = { serviceId: byId(services.vaccination), limit: 3, filters };
		return (await run(step('slot.find', find))).json.map((slot) => slot.start_time_london);
	};

	expect(await times({})).toEqual(['09:00', '09:00', '09:15'].map((time) => shown(time)));
	expect(await times({ onlyDifferentTimes: true, minimumNoticeHours: 2 })).toEqual(
		['10:45', '11:00', '11:15'].map((time) => shown(time)),
	);
});

describe('Minimum Notice', () => {
	const options = { minimumNoticeHours: 2 };

	it('refuses to book or move to a time that is too soon, and takes a later one', async () => {
		const { run, sent } = await thatMorning();
		const refusal = `${shown('10:00')} is too soon: a visit needs 2 hours' notice`;

		expect((await run(book({ options }))).error.message).toContain(refusal);
		const [{ id }] = (await run(book({ startTime: at('11:00'), options }))).json;
		const unchecked = { ...options, skipDiaryChecks: true };
		expect((await run(change(id, { startTime: at('10:00') }, unchecked))).error.message).toContain(
			refusal,
		);
		expect(sent('PATCH')).toEqual([]);
		expect((await run(change(id, { startTime: at('11:30') }, options))).error).toBeUndefined();
	});

	it('lets a visit that is near be confirmed, or moved to later', async () => {
		const { run, clinic } = await thatMorning();
		const { id } = clinic.act.addBooking({ start_time: stamp(Date.parse(utc('07:30')) + HOUR) });

		for (const fields of [
			{ status: 'confirmed', startTime: at('09:30') },
			{ startTime: at('11:00') },
		])
			expect((await run(change(id, fields, options))).error).toBeUndefined();
	});

	it('holds for the next free slot, and for the times that a refusal offers', async () => {
		const { run } = await thatMorning();

		const { error } = await run(
			book({ startTime: at('10:40'), options: { ...options, onlyFreeSlot: true } }),
		);
		expect(error.message).toContain(`in London time: ${shown('11:00')};`);
		const { json } = await run(book({ timing: 'nextFreeSlot', fromDate: day(), options }));
		expect(json).toMatchObject([{ start_time: utc('10:00') }]);
	});
});

it('books and moves only what is bookable online, and lets the rest be confirmed', async () => {
	const { run, clinic, sent } = await useClinic();
	const options = { onlyBookableOnline: true };
	const add = (name: string, later: number) =>
		clinic.act.addBooking({ service_variant_id: variants[name], start_time: utc('09:00', later) })
			.id;
	const [online, staffOnly] = [add('consultation', 7), add('followUp', 14)];
	const startTime = at('11:00');

	for (const refused of [
		book({ ...variant('followUp'), options }),
		book({ ...variant('followUp'), timing: 'nextFreeSlot', options }),
		change(staffOnly, { startTime }, options),
		change(staffOnly, { startTime, ...variant('consultation') }, options),
		change(online, variant('followUp'), options),
	])
		expect((await run(refused)).error.message).toContain('cannot be booked online');
	expect([...sent('POST'), ...sent('PATCH')]).toEqual([]);

	for (const taken of [
		book({ options }),
		change(online, { startTime: at('11:00', 7) }, options),
		change(staffOnly, { status: 'confirmed' }, options),
	])
		expect((await run(taken)).error).toBeUndefined();
});
