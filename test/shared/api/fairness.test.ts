import { sleep } from 'n8n-workflow';

import { Job } from '../../../nodes/shared/api/job';
import type { Limit } from '../../../nodes/shared/api/pacing';
import { Pacer } from '../../../nodes/shared/api/pacing';
import { actionRetryPolicy } from '../../../nodes/shared/api/retry';

// The pacer alone, on jest's clock, which is fast enough to try every moment of arrival.
const pace = { requestsPerMinute: 120, writesPerMinute: 30, patientCreatesPerMinute: 10 };
const [READ, WRITE, CREATE] = Object.keys(pace) as Limit[];
const REPLY_MS = 100;

/** A job's kind of request and its rows. */
type Work = [Limit, number];

/** Lets time pass until `work` is done. */
async function play<T>(work: Promise<T>) {
	let isDone = false;
	void work.finally(() => (isDone = true));
	while (!isDone) {
		for (let turn = 0; turn < 12; turn++) await Promise.resolve();
		if (!isDone) jest.advanceTimersToNextTimer();
	}
	return work;
}

function openClient() {
	const pacer = new Pacer();
	const sent: Array<{ limit: Limit; at: number }> = [];
	let sources = 0;

	async function send(limit: Limit, policy) {
		const release = await pacer.acquire({ limit, pace, share: 1, deadline: Infinity }, policy);
		sent.push({ limit, at: Date.now() });
		await sleep(REPLY_MS);
		release(true);
	}

	/** How long the job takes. Its reads go four at a time, as a node's do. */
	async function run([limit, rows]: Work, job = new Job(`node ${sources++}`, rows)) {
		const started = Date.now();
		const policy = actionRetryPolicy(undefined, undefined, job);
		let left = rows;
		const lane = async () => {
			while (left-- > 0) await send(limit, policy);
		};
		await Promise.all(Array.from({ length: limit === READ ? 4 : 1 }, lane));
		return Date.now() - started;
	}

	/** The limits that some minute has exceeded. */
	function exceeded() {
		return [READ, WRITE, CREATE].filter((limit, width, limits) => {
			const times = sent.filter((each) => limits.indexOf(each.limit) >= width).map(({ at }) => at);
			return times.some((at, index) => at - times[index - pace[limit]] < 60_000);
		});
	}
	return { pacer, sent, send, run, exceeded };
}

type Client = ReturnType<typeof openClient>;

/** The longest that one item takes, over arrivals in and after the job's first two bursts. */
async function slowestLiveCall(
	startJobs: (client: Client) => unknown,
	live: Limit,
	source = 'live',
) {
	const aroundBursts = [0, 60_000].flatMap((minute) =>
		[1, 650, 1650, 2150].map((ms) => minute + ms),
	);
	let slowest = 0;
	for (const arrival of [
		...aroundBursts,
		...Array.from({ length: 12 }, (_, at) => (at + 1) * 6100),
	]) {
		const client = openClient();
		startJobs(client);
		await play(sleep(arrival));
		slowest = Math.max(slowest, await play(client.run([live, 1], new Job(source, 1))));
		expect(client.exceeded()).toEqual([]);
		jest.clearAllTimers();
	}
	return slowest;
}

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

describe('a live call, whenever it arrives', () => {
	const jobs =
		(...all: Work[]) =>
		(client: Client) =>
			all.map((work) => client.run(work));
	const loop = async ({ run }: Client) => {
		for (let pass = 0; pass < 200; pass++) await run([WRITE, 1], new Job('loop', 1, pass > 0));
	};

	it.each([
		['a write beside 200 writes', jobs([WRITE, 200]), WRITE, 5000],
		['a read beside 400 reads', jobs([READ, 400]), READ, 2000],
		['a patient beside 200 patients', jobs([CREATE, 200]), CREATE, 15_000],
		['a write beside three jobs', jobs([WRITE, 200], [WRITE, 200], [WRITE, 40]), WRITE, 5000],
		['a write beside two jobs that fit only singly', jobs([WRITE, 25], [WRITE, 25]), WRITE, 5000],
		['a write beside every kind', jobs([READ, 400], [WRITE, 200], [CREATE, 200]), WRITE, 5000],
		['a patient beside every kind', jobs([READ, 400], [WRITE, 200], [CREATE, 200]), CREATE, 15_000],
		['a write beside a loop of single rows', loop, WRITE, 5000],
	] as const)('is served in time: %s', async (_, startJobs, live, targetMs) => {
		expect(await slowestLiveCall(startJobs, live)).toBeLessThanOrEqual(targetMs);
	});

	it('is served in time by the very node that runs the job', async () => {
		expect(await slowestLiveCall(jobs([WRITE, 200]), WRITE, 'node 0')).toBeLessThanOrEqual(5000);
	});
});

describe('a job', () => {
	it('writes 75 rows within 1.03 × their floor', async () => {
		expect(await play(openClient().run([WRITE, 75]))).toBeLessThanOrEqual(1.03 * 120_000);
	});

	it.each([READ, WRITE, CREATE])('ends within a minute of its floor under %s', async (limit) => {
		for (const minutes of [1.1, 2, 6.7]) {
			const client = openClient();
			const ms = await play(client.run([limit, Math.round(minutes * pace[limit])]));

			expect(ms).toBeLessThanOrEqual(Math.ceil(minutes) * 60_000);
			expect(client.exceeded()).toEqual([]);
		}
	});

	it.each([READ, WRITE, CREATE])('goes at once if it fits what is free of %s', async (limit) => {
		const { run } = openClient();
		await play(run([limit, 2]));

		expect(await play(run([limit, pace[limit] - 2]))).toBeLessThanOrEqual(30 * REPLY_MS);
	});

	it('shares the limit evenly with one that began earlier', async () => {
		const { run } = openClient();
		void run([WRITE, 500]);
		await play(sleep(90_000));

		expect(await play(run([WRITE, 45]))).toBeLessThan(200_000);
	});

	it('is not starved by a stream of single calls', async () => {
		const { run } = openClient();
		for (let call = 0; call < 150; call++) void run([WRITE, 1], new Job('webhook', 1));

		expect(await play(run([WRITE, 40]))).toBeLessThan(270_000);
	});
});

it('lets triggers send 90 requests a minute in bursts', async () => {
	const { send, sent, exceeded } = openClient();
	const poll = { ...actionRetryPolicy(), jumpsQueue: true, waitsForLimits: false };
	for (let minute = 0; minute < 3; minute++) {
		await play(Promise.all(Array.from({ length: 90 }, () => send(READ, poll))));
		await play(sleep(60_001));
	}

	expect(sent).toHaveLength(270);
	expect(exceeded()).toEqual([]);
});

it("refuses a node's next run at once when 500 wait, but no other node and no job under way", async () => {
	const { pacer, run, send } = openClient();
	const begun = actionRetryPolicy(undefined, undefined, new Job('webhook', 2));
	await play(send(WRITE, begun));
	pacer.hold(CREATE, 60_000);
	for (let call = 0; call < 500; call++) void run([CREATE, 1], new Job('webhook', 1));

	await expect(run([CREATE, 1], new Job('webhook', 1))).rejects.toMatchObject({
		kind: 'refused',
		fullText: expect.stringMatching(/^500 requests of this node .* not sent.* about 50 minutes/),
	});
	await play(send(WRITE, begun));
	expect(await play(run([WRITE, 1]))).toBe(REPLY_MS);
});
