import { rowsOf, step, taskStep } from '../../support/steps';
import { useClinic } from '../../support/useClinic';

const gaps = (requests) => requests.slice(1).map(({ at }, index) => at - requests[index].at);

describe('retries', () => {
	it.each([
		'rateLimit',
		'conflict',
		'serverError',
		'gatewayHtml',
		'dropBefore',
		'dropAfter',
		'errorAfter',
		'stall',
		'stallAfter',
		'expireToken',
	] as const)('stores a write once through %s, with the same key and body', async (kind) => {
		const { clinic, run, sent } = await useClinic();
		const before = clinic.data.tasks.size;
		clinic.faults.add({ kind });
		const { json } = await run(taskStep({ content: '={{ $now.toMillis() }}' }));

		const [first, second] = sent('POST');
		expect(json).toEqual([expect.objectContaining({ object: 'human_task' })]);
		expect(clinic.data.tasks.size - before).toBe(1);
		expect(second.headers['idempotency-key']).toBe(first.headers['idempotency-key']);
		expect(second.body).toEqual(first.body);
	});

	it('renews the token once, and fails on a second 401 in a row', async () => {
		const { clinic, run, sent } = await useClinic();
		clinic.faults.add({ kind: 'expireToken', times: Infinity });
		const { error } = await run(taskStep());

		expect(error.message).toContain('did not accept the access token');
		expect(error).toMatchObject({ httpCode: '401' });
		expect(sent('POST').map(({ status }) => status)).toEqual([401, 401]);
		expect(clinic.issuedTokens).toHaveLength(2);
	});

	it('renews a token again when it has expired during a later wait', async () => {
		const { clinic, run, sent } = await useClinic();
		for (const kind of ['expireToken', 'rateLimit', 'expireToken'] as const) {
			clinic.faults.add({ kind });
		}
		await run(taskStep());

		expect(sent('POST').map(({ status }) => status)).toEqual([401, 429, 401, 201]);
	});

	it.each([
		['rateLimit', 90],
		['conflict', 7],
	] as const)('waits for the Retry-After of %s', async (kind, seconds) => {
		const { clinic, run, sent } = await useClinic();
		clinic.faults.add({ kind, retryAfter: seconds });
		await run(taskStep());

		const [gap] = gaps(sent('POST'));
		expect(gap).toBeGreaterThanOrEqual(seconds * 1000);
		expect(gap).toBeLessThan(seconds * 1000 + 5000);
	});

	it('backs off further each time, with jitter, and then gives up', async () => {
		const waits = [];
		for (const random of [0, 0.99]) {
			const { clinic, run, sent } = await useClinic();
			const spy = jest.spyOn(Math, 'random').mockReturnValue(random);
			clinic.faults.add({ kind: 'serverError', times: Infinity });
			const { error } = await run(taskStep()).finally(() => spy.mockRestore());

			expect(error.message).toContain('The API had a fault (HTTP 500)');
			expect(error.description).toContain('unconfirmed');
			waits.push(gaps(sent('POST')));
		}
		const [shortest, longest] = waits;
		expect(shortest).toHaveLength(7);
		expect(shortest[4]).toBeGreaterThanOrEqual(8000);
		expect(longest[4] - shortest[4]).toBeGreaterThan(5000);
	});

	it('waits at most 10 minutes for one request', async () => {
		const { clinic, run, sent } = await useClinic();
		clinic.faults.add({ kind: 'rateLimit', times: Infinity });
		const started = Date.now();
		const { error } = await run(taskStep());

		expect(error.message).toContain('rate limit');
		expect(error.description).not.toContain('unconfirmed');
		expect(sent('POST').length).toBeGreaterThanOrEqual(9);
		expect(Date.now() - started).toBeLessThanOrEqual(600_000);
	});

	it('does not repeat a request that the API refused', async () => {
		const { run, sent } = await useClinic();
		const { error } = await run(taskStep({ options: { extraFields: '{"is_urgent": "very"}' } }));

		expect(error.message).toContain("'Urgent' must be true or false");
		expect(sent('POST')).toHaveLength(1);
	});

	it('rides out a server that is down for a while', async () => {
		const { clinic, clock, run } = await useClinic();
		await clinic.goDown();
		clock.frozen = true;
		const running = run(taskStep());
		await clock.untilSleeping();
		await clinic.comeUp();
		clock.frozen = false;

		expect((await running).json).toHaveLength(1);
	});
});

describe('canceling', () => {
	it.each([
		['a Retry-After', 'rateLimit', 1],
		['its pacing', undefined, 16],
	] as const)('ends a wait for %s, and sends nothing more', async (_, kind, expected) => {
		const { clinic, clock, run, sent } = await useClinic();
		if (kind) clinic.faults.add({ kind });
		clock.frozen = true;
		const running = run(taskStep(), {
			rows: rowsOf(35),
			settings: { onError: 'continueRegularOutput' },
		});
		await clock.untilSleeping();
		running.cancel();
		const { run: execution } = await running;
		clock.advance(120_000);
		await run(step('organization.get'));

		expect(execution.status).toBe('canceled');
		expect(sent('POST')).toHaveLength(expected);
	});

	it('drops a request that is in flight', async () => {
		const { clinic, clock, run } = await useClinic();
		clinic.faults.add({ kind: 'stall' });
		clock.frozen = true;
		const running = run(taskStep());
		await clock.until(() => clinic.stalled === 1);
		running.cancel();
		await running;
		await clock.until(() => clinic.stalled === 0);

		expect(clinic.requests).toHaveLength(2);
	});
});
