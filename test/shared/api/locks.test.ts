import { hostCoordination } from '../../../nodes/shared/coordination';
import { Unreachable } from '../../../nodes/shared/coordination/coordination';
import { SEED } from '../../../sandbox/clinic';
import { byId, step, taskStep } from '../../support/steps';
import { useClinic } from '../../support/useClinic';

const cancel = step('booking.cancel', { bookingId: byId(SEED.bookings.coming) });
const outage = () => Promise.reject(new Unreachable('there is no connection'));
const leaseThat = (isHeld) => async () => ({ isHeld, release: async () => {} });

afterEach(() => {
	jest.restoreAllMocks();
	jest.dontMock('@n8n/di');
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
		jest.doMock('@n8n/di', () => ({}));
		expect(
			jest.requireActual('../../../nodes/shared/coordination/host').hostRedis(),
		).toBeUndefined();
		coordination = jest.requireActual('../../../nodes/shared/coordination').hostCoordination();
	});

	await expect(coordination.lock.acquire(['name'])).rejects.toThrow(
		/does not show how to reach it/,
	);
});
