import { sleep } from 'n8n-workflow';

import { hostCoordination } from '../../../nodes/shared/coordination';
import { Unreachable } from '../../../nodes/shared/coordination/coordination';
import { SEED } from '../../../sandbox/clinic';
import { byId, rowsOf, step, taskStep } from '../../support/steps';
import { useClinic } from '../../support/useClinic';
import { runStep } from '../../support/workflows';
import { fileItem, PATIENTS } from '../sheets/importing/practice';

const cancel = step('booking.cancel', { bookingId: byId(SEED.bookings.coming) });
const outage = () => Promise.reject(new Unreachable('there is no connection'));
const leaseThat = (isHeld) => async () => ({ isHeld, release: async () => {} });

afterEach(() => {
	jest.restoreAllMocks();

	delete process.env.EXECUTIONS_MODE;
});

it.each([
	['cannot be had', outage, /Redis is out of reach: there is no connection/],
	['cannot be renewed', leaseThat(outage), /Redis is out of reach/],
	['has been lost', leaseThat(async () => false), /lock in n8n's Redis was lost/],
])('sends no write whose lock %s, and still sends those that need none', async (_, lock, words) => {
	const { run, sent } = await useClinic();
	jest.spyOn(hostCoordination().lock, 'acquire').mockImplementation(lock);

	const { error } = await run(cancel);

	expect(error.message).toMatch(words);
	expect(sent('POST')).toEqual([]);
	expect((await run(taskStep())).error).toBeUndefined();
});

it('has no lock in a queue mode whose Redis it cannot find', async () => {
	process.env.EXECUTIONS_MODE = 'queue';
	let coordination;
	jest.isolateModules(() => {
		// As in an n8n that keeps its services elsewhere.
		jest.spyOn(jest.requireMock('@n8n/di').Container, 'get').mockReturnValue(undefined);
		expect(
			jest.requireActual('../../../nodes/shared/coordination/host').hostRedis(),
		).toBeUndefined();
		coordination = jest.requireActual('../../../nodes/shared/coordination').hostCoordination();
	});

	await expect(coordination.lock.acquire(['name'])).rejects.toThrow(
		/does not show how to reach it/,
	);
});

const nextFreeSlot = (patientId: string) =>
	step('booking.create', {
		patientId: byId(patientId),
		serviceVariantId: byId(SEED.variants.consultation),
		timing: 'nextFreeSlot',
	});

it('keeps the locks of a stopped execution until its write has been answered', async () => {
	const { clinic, clock, run, sent } = await useClinic();
	const before = clinic.data.bookings.size;
	clock.frozen = true;
	clinic.faults.add({ kind: 'slow', delayMs: 700, method: 'POST', path: /bookings/ });
	const stopped = run(nextFreeSlot(SEED.patients.wei));
	await clock.until(() => sent('POST').length > 0);

	const waiting = run(nextFreeSlot(SEED.patients.chloe));
	stopped.cancel();
	await Promise.allSettled([stopped, waiting]);
	await clock.until(() => clinic.data.bookings.size === before + 2);

	const [first, second] = clinic.data.bookings.all().slice(before);
	expect(first.start_time).not.toBe(second.start_time);
});

it('serves a caller with room while those of a credential that has none wait', async () => {
	const { clinic, run } = await useClinic();
	const newCaller = () => nextFreeSlot(clinic.act.addPatient().id);
	await run(taskStep(), { rows: rowsOf(29), workflowId: 'job' });
	const waiting = [1, 2, 3].map(() => run(newCaller()));
	await sleep(2000);
	const start = Date.now();

	const { error } = await runStep(clinic.addClient(), newCaller());

	expect([error, Date.now() - start < 20_000]).toEqual([undefined, true]);
	expect((await Promise.all(waiting)).map((each) => each.error)).toEqual(Array(3).fill(undefined));
});

describe('an import', () => {
	const sheet = { items: [fileItem([PATIENTS, 'Di,Lowe,01/02/1990,,', 'Ed,Fox,05/06/1950,,'])] };

	it('takes a lost lock again, and stores the row once', async () => {
		const { run, sent } = await useClinic();
		jest
			.spyOn(hostCoordination().lock, 'acquire')
			.mockImplementationOnce(leaseThat(async () => false));

		const { json } = await run(step('patient.import'), sheet);

		expect(json).toMatchObject([{ outcome: 'created' }, { outcome: 'created' }]);
		expect(sent('POST')).toHaveLength(2);
	});

	it("asks the API again where its rivals' notes may have been lost", async () => {
		const { clinic, run, sent } = await useClinic({ quirks: { patientMatching: 'never' } });
		jest.spyOn(hostCoordination().notes, 'completeSince').mockImplementationOnce(() => {
			clinic.act.addPatient({ first_name: 'Di', last_name: 'Lowe', date_of_birth: '1990-02-01' });
			return Date.now();
		});

		const { json } = await run(step('patient.import'), sheet);

		expect(json).toMatchObject([{ outcome: 'found' }, { outcome: 'created' }]);
		expect(sent('POST')).toHaveLength(1);
	});
});
