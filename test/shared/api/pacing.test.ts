import { byId, rowsOf, step, taskStep } from '../../support/steps';
import { useClinic } from '../../support/useClinic';
import { runStep } from '../../support/workflows';

const throttled = (clinic) => clinic.requests.filter(({ status }) => status === 429);
const spanOf = (requests) => requests.at(-1).at - requests[0].at;

describe('pacing', () => {
	it('stores 75 writes with no 429, as soon as the limit allows', async () => {
		const { clinic, run, sent } = await useClinic();
		const { json } = await run(taskStep(), { rows: rowsOf(75) });

		const writes = sent('POST');
		expect(json).toHaveLength(75);
		expect(throttled(clinic)).toEqual([]);
		expect(spanOf(writes.slice(0, 16))).toBeLessThan(15_000);
		expect(spanOf(writes)).toBeGreaterThanOrEqual(120_000);
		expect(spanOf(writes)).toBeLessThan(135_000);
	});

	it('sends a job that fits the free allowance at once', async () => {
		const { run, sent } = await useClinic();
		await run(taskStep(), { rows: rowsOf(30) });

		expect(spanOf(sent('POST'))).toBeLessThan(30_000);
	});

	it("gives the next slot to a live write that arrives just after a job's first burst", async () => {
		const { clinic, clock, run, sent } = await useClinic();
		clock.frozen = true;
		const job = run(taskStep(), { rows: rowsOf(200) });
		await clock.untilSleeping();
		clock.frozen = false;
		const live = await run(taskStep({ content: 'Live' }));
		job.cancel();
		await job;

		expect(live.json).toHaveLength(1);
		expect(sent('POST').findIndex(({ body }) => body.content === 'Live')).toBeLessThan(25);
		expect(throttled(clinic)).toEqual([]);
	});

	it('keeps to 10 patient creates a minute', async () => {
		const { clinic, run, sent } = await useClinic();
		await run(
			step('patient.create', {
				additionalFields: { firstName: 'Ada', lastName: '=Test{{ $json.index }}' },
			}),
			{ rows: rowsOf(12) },
		);

		expect(sent('POST')).toHaveLength(12);
		expect(throttled(clinic)).toEqual([]);
	});

	it('keeps to 120 requests a minute, reads and writes together', async () => {
		const { clinic, run } = await useClinic();
		await run(taskStep(), { rows: rowsOf(20) });
		const { json } = await run(step('organization.get'), { rows: rowsOf(110) });

		expect(json).toHaveLength(110);
		expect(throttled(clinic)).toEqual([]);
	});

	it('shares the limits between workflows and credentials with the same client', async () => {
		const { clinic, credentials, run } = await useClinic();
		const sameClient = { ...credentials, baseUrl: `${credentials.baseUrl}/v1/` };
		await Promise.all([
			run(taskStep(), { rows: rowsOf(40) }),
			runStep(sameClient, taskStep(), { rows: rowsOf(40) }),
		]);

		expect(clinic.requests.filter(({ path }) => path === '/v1/human_tasks')).toHaveLength(80);
		expect(throttled(clinic)).toEqual([]);
	});

	it('lets reads through while writes are waiting', async () => {
		const { run, sent } = await useClinic();
		await run(taskStep(), { rows: rowsOf(30) });
		await run(step('organization.get'));

		expect(sent('GET')[0].at - sent('POST')[0].at).toBeLessThan(30_000);
	});

	it("follows the credential's own pace", async () => {
		const { credentials, sent } = await useClinic();
		await runStep({ ...credentials, writesPerMinute: 2 }, taskStep(), { rows: rowsOf(3) });

		expect(spanOf(sent('POST'))).toBeGreaterThanOrEqual(60_000);
	});

	it('makes other workflows wait after one of them meets a 429', async () => {
		const { clinic, clock, run, sent } = await useClinic();
		clinic.faults.add({ kind: 'rateLimit' });
		clock.frozen = true;
		const first = run(taskStep());
		await clock.untilSleeping();
		const second = run(taskStep());
		await clock.untilSleeping(2);
		clock.frozen = false;
		await Promise.all([first, second]);

		const [refused, ...later] = sent('POST');
		expect(later.map(({ at }) => at - refused.at >= 60_000)).toEqual([true, true]);
	});
});

describe('tokens', () => {
	it('asks once, however many items and workflows are waiting', async () => {
		const { run, sent } = await useClinic();
		await Promise.all([
			run(step('organization.get'), { rows: rowsOf(50) }),
			run(taskStep(), { rows: rowsOf(5) }),
		]);

		expect(sent('POST', '/oauth/token')).toHaveLength(1);
	});

	it('renews a rejected token once for all the items that met it', async () => {
		const { clinic, run, sent } = await useClinic();
		await run(step('organization.get'));
		clinic.expireTokens();
		const { json } = await run(step('organization.get'), { rows: rowsOf(8) });

		expect(json).toHaveLength(8);
		expect(sent('POST', '/oauth/token')).toHaveLength(2);
	});

	it('replaces a token before it expires', async () => {
		const { clinic, clock, run } = await useClinic();
		await run(step('organization.get'));
		clock.advance(3_590_000);
		await run(step('organization.get'));

		expect(clinic.requests.map(({ path }) => path)).toEqual([
			'/oauth/token',
			'/v1/organization',
			'/oauth/token',
			'/v1/organization',
		]);
	});

	it('tries a wrong secret once, not once for each item', async () => {
		const { credentials, sent } = await useClinic();
		const { errorItems } = await runStep({ ...credentials, clientSecret: 'wrong' }, taskStep(), {
			rows: rowsOf(15),
			settings: { onError: 'continueErrorOutput' },
		});

		expect(errorItems).toHaveLength(15);
		expect(errorItems[14].json.error).toContain('did not accept the client ID and secret');
		expect(sent('POST', '/oauth/token')).toHaveLength(1);
	});

	it('waits out a 429 from the token endpoint', async () => {
		const { clinic, run, sent } = await useClinic();
		clinic.faults.add({ kind: 'rateLimit', path: '/oauth/token' });
		const { json } = await run(step('organization.get'), { rows: rowsOf(6) });

		expect(json).toHaveLength(6);
		expect(sent('POST', '/oauth/token')).toHaveLength(2);
		expect(spanOf(sent('POST', '/oauth/token'))).toBeGreaterThanOrEqual(60_000);
	});

	it('sends each item to the clinic that its credential names', async () => {
		const [north, south] = [await useClinic(), await useClinic()];
		await runStep((item) => (item === 1 ? south : north).credentials, taskStep(), {
			rows: rowsOf(3),
		});

		expect(north.sent('POST').map(({ body }) => body.content)).toEqual(['Task 0', 'Task 2']);
		expect(south.sent('POST').map(({ body }) => body.content)).toEqual(['Task 1']);
	});

	it('gets a new token after revoking its own', async () => {
		const { clinic, run, sent } = await useClinic();
		const revoked = await run(step('token.revoke'));
		const { error } = await run(
			step('patient.get', { patientId: byId(clinic.data.patients.all()[0].id) }),
		);

		expect(revoked.json).toEqual([{ revoked: true }]);
		expect(error).toBeUndefined();
		expect(sent('POST', '/oauth/token')).toHaveLength(2);
		expect(sent('GET')).toHaveLength(1);
	});
});
