import type { IDataObject } from 'n8n-workflow';

import { SEED, KIND } from '../../sandbox/clinic';
import { DAY, londonDate, londonTime, stamp } from '../../sandbox/clinic/time';
import { FORBIDDEN } from '../support/mishaps';
import { byId, rowsOf, step } from '../support/steps';
import { useClinic } from '../support/useClinic';
import { retryExecution, runStep } from '../support/workflows';
import { away, day as freeDay, SKIP } from './diary';

const SIX = Object.values(SEED.patients)
	.slice(0, 6)
	.map((id) => byId(id));
const BOOKINGS = { method: 'POST', path: '/v1/bookings' };
const book = (parameters = {}) =>
	step('booking.create', {
		patientId: byId(SEED.patients.wei),
		serviceVariantId: byId(SEED.variants.consultation),
		timing: 'nextFreeSlot',
		...parameters,
	});

async function useDiary(options?) {
	const setup = await useClinic(options);
	const { clinic, run } = setup;
	const before = clinic.data.bookings.size;
	const slotQuery = {
		clinicianId: byId(SEED.clinicians.okafor),
		serviceVariantId: byId(SEED.variants.consultation),
	};
	return {
		...setup,
		booked: () => clinic.data.bookings.all().slice(before),
		nextSlot: async (fromDate?: string) =>
			(await run(step('slot.getNext', { ...slotQuery, filters: { fromDate } }))).json[0],
	};
}

describe.each([
	['refuses', KIND],
	['accepts', {}],
])('where the API %s clashes', (_, quirks) => {
	it('six callers at once get six times', async () => {
		const { run, booked, sent } = await useDiary({ quirks });
		await Promise.all(SIX.map((patientId) => run(book({ patientId, fromDate: freeDay() }))));

		expect(new Set(booked().map(({ start_time }) => start_time)).size).toBe(6);
		expect(sent('POST')).toHaveLength(6);
	});

	it('only one of six callers gets a set time that must be free', async () => {
		const { run, booked, nextSlot } = await useDiary({ quirks });
		const { start_time: startTime } = await nextSlot(londonDate(Date.now() + 20 * DAY));
		const wanted = { timing: 'startTime', startTime, options: { onlyFreeSlot: true } };
		await Promise.all(SIX.map((patientId) => run(book({ ...wanted, patientId }))));

		expect(booked()).toHaveLength(1);
	});

	it('the slot is chosen after the wait for the rate limit', async () => {
		const { clinic, clock, run, booked, nextSlot } = await useDiary({ quirks });
		const day = londonDate(clinic.now() + 20 * DAY);
		const { start_time } = await nextSlot(day);
		clinic.faults.add({ kind: 'rateLimit', ...BOOKINGS });
		clock.frozen = true;
		const running = run(book({ fromDate: day }));
		await clock.untilSleeping();
		clinic.act.addBooking({ start_time });
		clock.frozen = false;
		await running;

		expect(new Set(booked().map((booking) => booking.start_time)).size).toBe(2);
	});
});

it('chooses again after a clash that the API refuses', async () => {
	const { clinic, run, booked, nextSlot, sent } = await useDiary({ quirks: KIND });
	const day = londonDate(clinic.now() + 20 * DAY);
	const body = await nextSlot(day);
	clinic.act.addBooking({ start_time: String(body.start_time) });
	clinic.faults.add({ kind: 'reply', path: '/v1/next_availability_slot', status: 200, body });
	const { json } = await run(book({ fromDate: day, options: SKIP }));

	expect(sent('POST').map(({ status }) => status)).toEqual([422, 201]);
	expect(json[0].id).toBe(booked()[1].id);
});

it("sees the patient's earlier visit where the next slot is months after it", async () => {
	const { clinic, run, booked } = await useDiary({ rateLimits: false });
	await run(book({ fromDate: freeDay() }));
	await run(away(freeDay(1), freeDay(120)));
	await run(away(booked()[0].end_time, `${freeDay()} 23:00`));

	expect((await run(book({ fromDate: freeDay() }))).error?.message).toContain('already');
	await run(book({ fromDate: freeDay(3) }));
	expect(booked()).toHaveLength(2);
	expect(clinic.requests.filter(({ status }) => status >= 400)).toEqual([]);
});

it('reports a refusal that is no clash', async () => {
	const { run, sent } = await useDiary();
	const { error } = await run(book({ options: { extraFields: '{"status": "odd"}' } }));

	expect(error.httpCode).toBe('422');
	expect(sent('POST')).toHaveLength(1);
});

describe('a retry days later, when the API has forgotten its keys,', () => {
	async function retryAfter(faults, booking = book()) {
		const { clinic, clock, credentials, run, booked } = await useDiary();
		faults.forEach((fault) => clinic.faults.add({ ...BOOKINGS, ...fault }));
		const failed = await run(booking);
		clock.advance(10 * DAY);
		clinic.forgetIdempotencyKeys();
		const { json } = await retryExecution(credentials, failed, booking);

		expect(booked()).toMatchObject([{ id: json[0].id }]);
		return Date.parse(booked()[0].start_time) - clinic.now();
	}

	it.each([
		['refused', [FORBIDDEN]],
		['lost on its way', [{ kind: 'dropBefore' }, FORBIDDEN]],
	])('books no slot that has passed, where the first try was %s', async (_, faults) => {
		expect(await retryAfter(faults)).toBeGreaterThan(0);
	});

	it('books no slot that has passed where the client may not read bookings', async () => {
		const noReading = { ...FORBIDDEN, method: 'GET', times: 9 };

		expect(
			await retryAfter([{ kind: 'dropBefore' }, FORBIDDEN, noReading], book({ options: SKIP })),
		).toBeGreaterThan(0);
	});

	it('finds the visit that an unconfirmed try made', async () => {
		expect(await retryAfter([{ kind: 'dropAfter' }, FORBIDDEN])).toBeLessThan(0);
	});
});

describe("'Not Before'", () => {
	async function useWorkingDay() {
		const setup = await useDiary();
		const first = await setup.nextSlot(londonDate(setup.clinic.now() + 20 * DAY));
		return { ...setup, day: londonDate(Date.parse(String(first.start_time))) };
	}

	it('keeps its time of day', async () => {
		const { run, booked, nextSlot, day } = await useWorkingDay();
		const fromDate = `${day}T15:10:00`;
		const found = await nextSlot(fromDate);
		await run(book({ fromDate }));

		const later = stamp(londonTime(day, '15:30:00'));
		expect(found.start_time).toBe(later);
		expect(booked().map(({ start_time }) => start_time)).toEqual([later]);
	});

	it('goes on to a later day once the diary has closed', async () => {
		const { nextSlot, day } = await useWorkingDay();

		expect(String((await nextSlot(`${day}T22:00:00`)).start_time).slice(0, 10) > day).toBe(true);
	});
});

it("sends the slot's room", async () => {
	const { clinic, run, sent, nextSlot } = await useDiary();
	const room_id = '3f2b8c1e-5a47-4d09-9b6e-7c1d2e3f4a5b';
	const body = { ...(await nextSlot()), room_id };
	clinic.faults.add({ kind: 'reply', path: '/v1/next_availability_slot', status: 200, body });
	await run(book());

	expect(sent('POST')[0].body).toMatchObject({ room_id });
});

it.each(['nextFreeSlot', 'startTime'])(
	"leaves out the slot's room where the visit is at another location (%s)",
	async (timing) => {
		const { clinic, run, sent, nextSlot } = await useDiary();
		const room_id = '3f2b8c1e-5a47-4d09-9b6e-7c1d2e3f4a5b';
		const slot: IDataObject = { ...(await nextSlot(londonDate(Date.now() + 20 * DAY))), room_id };
		const elsewhere = Object.values(SEED.locations).find((id) => id !== slot.location_id);
		const reply = { kind: 'reply', status: 200 } as const;
		clinic.faults.add({ ...reply, path: '/v1/next_availability_slot', body: slot });
		clinic.faults.add({ ...reply, path: '/v1/availability_slots', body: { data: [slot] } });
		const additionalFields = { locationId: byId(elsewhere) };
		const options = { onlyFreeSlot: true };
		await run(book({ timing, startTime: slot.start_time, additionalFields, options }));

		expect(sent('POST')[0].body).toMatchObject({ location_id: elsewhere });
		expect(sent('POST')[0].body).not.toHaveProperty('room_id');
	},
);

it('takes no slot that has passed, even if the API offers it', async () => {
	const { clinic, run, booked, nextSlot } = await useDiary();
	const [start_time, end_time] = [120_000, 60_000].map((ago) => stamp(Date.now() - ago));
	const body = { ...(await nextSlot()), start_time, end_time };
	clinic.faults.add({ kind: 'reply', path: '/v1/next_availability_slot', status: 200, body });
	await run(book());

	expect(booked()[0].start_time > end_time).toBe(true);
});

it('repeats the slot of an unconfirmed try where the client may not read bookings', async () => {
	const { clinic, credentials, run, booked } = await useDiary();
	const booking = book({ fromDate: londonDate(Date.now() + 20 * DAY), options: SKIP });
	clinic.faults.add({ kind: 'errorAfter', ...BOOKINGS });
	clinic.faults.add({ kind: 'gatewayHtml', ...BOOKINGS, times: 7 });
	clinic.faults.add({ ...FORBIDDEN, ...BOOKINGS, method: 'GET', times: 9 });
	const { json } = await retryExecution(credentials, await run(booking), booking);

	expect(json).toMatchObject([{ id: booked()[0].id, was_replayed: true }]);
});

it.each([1, 2])('books for two clinicians at once at %d requests a minute', async (pace) => {
	const { clinic, credentials, booked } = await useDiary();
	const slow = { ...credentials, requestsPerMinute: pace };
	const fromDate = londonDate(Date.now() + 20 * DAY);
	await Promise.all(
		[SEED.variants.consultation, SEED.variants.skinFollowUp].map((variant) =>
			runStep(slow, book({ serviceVariantId: byId(variant), fromDate })),
		),
	);

	expect(booked()).toHaveLength(2);
	const times = clinic.requests.filter(({ path }) => path.startsWith('/v1/')).map(({ at }) => at);
	expect(times.filter((at, index) => at - times[index - pace] < 60_000)).toEqual([]);
});

it('keeps its key after a crash, although the search for a slot is refused once', async () => {
	const { clinic, run, booked } = await useDiary();
	const origin = { establishedAt: 1, resumeToken: 'same' };
	await run(book({ fromDate: freeDay() }), { origin });
	clinic.faults.add({ ...FORBIDDEN, status: 404, path: '/v1/next_availability_slot' });
	const settings = { retryOnFail: true, maxTries: 2, waitBetweenTries: 1 };
	const { json } = await run(book({ fromDate: freeDay() }), { origin, settings });

	expect(booked()).toHaveLength(1);
	expect(json).toMatchObject([{ id: booked()[0].id, was_replayed: true }]);
});

it("does not take the patient's visit for another service for an unconfirmed one", async () => {
	const { clinic, credentials, run, booked } = await useDiary();
	const both = book({
		timing: 'startTime',
		startTime: stamp(Date.now() + 40 * DAY),
		serviceVariantId: byId('={{ $json.variant }}'),
		additionalFields: { clinicianId: byId(SEED.clinicians.okafor) },
		options: SKIP,
	});
	const rows = [{ variant: SEED.variants.consultation }, { variant: SEED.variants.skinFollowUp }];
	clinic.faults.add({ kind: 'gatewayHtml', ...BOOKINGS, skip: 1, times: 8 });
	await retryExecution(credentials, await run(both, { rows }), both);

	expect(booked()).toHaveLength(2);
});

it('books the next row under Continue when the services could not be read for one', async () => {
	const { clinic, run, booked } = await useDiary();
	clinic.faults.add({ kind: 'gatewayHtml', path: '/v1/services', times: 8 });
	await run(book(), { rows: rowsOf(2), settings: { onError: 'continueRegularOutput' } });

	expect(booked()).toHaveLength(1);
});
