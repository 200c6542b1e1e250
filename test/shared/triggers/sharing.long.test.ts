import { readAccount } from '../../../nodes/shared/api/account';
import { settle } from '../../../nodes/shared/api/failure';
import { pacerFor } from '../../../nodes/shared/api/pacing';
import { actionRetryPolicy } from '../../../nodes/shared/api/retry';
import { Budget } from '../../../nodes/shared/triggers/feeds/budget';
import { SEED } from '../../../sandbox/clinic';
import { DAY, MINUTE, stamp } from '../../../sandbox/clinic/time';
import { byId } from '../../support/steps';
import type { TriggerHost } from './host';
import { many, useTriggers } from './useTriggers';

/** Takes every slot that a job could take at this moment, and says how many there were. */
async function fillAsAJob({ credentials }: TriggerHost, most = Infinity) {
	const account = readAccount(credentials);
	const claim = { limit: 'requestsPerMinute', pace: account.pace, share: 1, deadline: 0 } as const;
	for (let taken = 0; taken < most; taken++) {
		const release = await settle(() =>
			pacerFor(account).acquire({ ...claim }, actionRetryPolicy()),
		);
		if (release instanceof Error) return taken;
		release(true);
	}
	return most;
}

/** Each trigger has a long list of its own. */
async function useEndlessSweeps(count: number) {
	const setup = await useTriggers({ quirks: { maxPageSize: 1 } });
	const triggers: TriggerHost[] = [];
	for (let each = 0; each < count; each++) {
		const { id } = setup.act.insert('lists', { name: `List ${each}` });
		many(100, () => setup.act.addListMember(id, SEED.patients.sian));
		triggers.push(await setup.start('listMemberAdded', { listId: byId(id) }));
	}

	/** A minute in which the triggers poll in turn. Returns the requests of each. */
	async function round(before?: () => Promise<unknown>) {
		const requests = [];
		for (const trigger of triggers) {
			setup.clock.advance(MINUTE / count + 500);
			await before?.();
			const earlier = setup.clinic.requests.length;
			await trigger.poll();
			requests.push(setup.clinic.requests.length - earlier);
		}
		return requests;
	}
	return { ...setup, triggers, round };
}

it('divides three quarters of the limit evenly between busy lists, and leaves the rest', async () => {
	const { clinic, clock, triggers, round } = await useEndlessSweeps(5);
	clock.advance(5 * MINUTE);
	for (let count = 0; count < 5; count++) await round();

	expect(await round()).toEqual([18, 18, 18, 18, 18]);
	expect(await fillAsAJob(triggers[0])).toBeGreaterThanOrEqual(30);
	expect(clinic.requests.filter(({ status }) => status === 429)).toEqual([]);
});

it('leaves a job a quarter of the limit beside 25 busy triggers', async () => {
	const { triggers, round } = await useEndlessSweeps(25);
	await round();
	await round();

	expect(await fillAsAJob(triggers[0])).toBeGreaterThanOrEqual(30);
});

it('stops once a job and the triggers together have used three quarters of the limit', async () => {
	const { triggers, round } = await useEndlessSweeps(1);

	expect(await round(() => fillAsAJob(triggers[0], 70))).toEqual([20]);
});

it('gives a busy trigger what quiet ones leave', async () => {
	const { triggers, start, minutes } = await useEndlessSweeps(1);
	const quiet = [];
	for (let count = 0; count < 5; count++) quiet.push(await start('paymentReceived'));
	await minutes(2, ...quiet);

	expect(await minutes(1, triggers[0])).toEqual([30]);
});

describe('with a share of 30 requests a minute', () => {
	async function useSmallShare() {
		const setup = await useTriggers({ quirks: { maxPageSize: 1 } });
		const { clock, host, sent, staggeredMinutes } = setup;
		const triggers: TriggerHost[] = [];
		return {
			...setup,
			async add(event: string, options = {}) {
				clock.advance(MINUTE + 1000);
				const trigger = host(event, { options });
				trigger.credentials = { ...trigger.credentials, requestsPerMinute: 40 };
				triggers.push(await trigger.activate());
			},
			/** How many requests a list gets in some minutes, once the triggers have settled. */
			async requestsFor(list: string, minutes: number) {
				const count = () => sent('GET').filter(({ path }) => path === `/v1/${list}`).length;
				await staggeredMinutes(3, triggers);
				const earlier = count();
				await staggeredMinutes(minutes, triggers);
				return count() - earlier;
			},
		};
	}

	it('a list has one allowance, however many passes its triggers have under way', async () => {
		const { clinic, act, add, requestsFor } = await useSmallShare();
		const [created_at, start_time] = [-DAY, 2 * DAY].map((ms) => stamp(clinic.now() + ms));
		many(150, () => act.addBooking({ created_at, updated_at: created_at, start_time }));
		for (let count = 0; count < 3; count++)
			await add('bookingRescheduled', { daysBack: 0, daysAhead: 25 });

		// The two that are left let a live look of another list begin.
		expect(await requestsFor('bookings', 1)).toBeLessThanOrEqual(28);
	});

	it.each([
		[0, 4],
		[40, 3],
	])(
		'beside a sweep of %i pages, distant visits are read every %i minutes',
		async (pages, every) => {
			const { act, add, requestsFor } = await useSmallShare();
			many(pages, () => act.addLead());
			await add('leadCreated');
			await add('bookingCanceled', { daysBack: 0, daysAhead: 55 });

			// Each poll reads the near window, and each distant look two.
			expect(await requestsFor('bookings', 12)).toBe(12 + (2 * 12) / every);
		},
	);
});

describe('the budget', () => {
	async function useBudget() {
		const { clock, credentials } = await useTriggers();
		const [budget, account] = [new Budget(), readAccount(credentials)];
		const use = (count: number, list: string, priority) =>
			many(count, () => budget.noteSent({ list, priority }));
		const allowance = (list: string, priority) => budget.allowance(account, { list, priority });
		return { clock, budget, account, use, allowance };
	}

	it('gives each priority what the higher ones leave, and a sweep its floor', async () => {
		const { use, allowance } = await useBudget();
		use(20, 'bookings', 'live');
		use(30, 'patients', 'spare');
		expect([allowance('leads', 'due'), allowance('forms', 'routine')]).toEqual([66, 66]);

		use(66, 'invoices', 'first');

		expect([allowance('leads', 'due'), allowance('forms', 'routine')]).toEqual([64, 2]);
	});

	it('keeps the last slots for a live look that found none', async () => {
		const { budget, account, use } = await useBudget();
		const mayGo = (priority) => budget.waitMs(account, { list: 'any', priority }) <= 0;
		use(88, 'forms', 'routine');
		expect(mayGo('routine')).toBe(true);

		budget.noteUnmet({ list: 'results', priority: 'live' }, 0, 30);

		expect([mayGo('routine'), mayGo('live')]).toEqual([false, true]);
	});

	it('keeps little room for a list that was cut short, and more as it uses that', async () => {
		const { budget, allowance } = await useBudget();

		const leftForAnother = [0, 5, 10, 20].map((got) => {
			budget.noteUnmet({ list: 'short', priority: 'routine' }, got, 30);
			return allowance('long', 'routine');
		});

		expect(leftForAnother).toEqual([83, 78, 68, 58]);
	});
});

it("does not turn a poll away for its last one's requests, which are about to expire", async () => {
	const { clock, act, host, sent } = await useTriggers({ quirks: { maxPageSize: 1 } });
	many(30, () => act.addLead());
	const trigger = host('leadCreated');
	trigger.credentials = { ...trigger.credentials, requestsPerMinute: 8 };
	await trigger.activate();
	const [{ at }, earlier] = [sent('GET')[0], sent('GET').length];
	clock.advance(at + MINUTE - 500 - Date.now());

	await trigger.poll();

	expect([earlier, sent('GET').length - earlier]).toEqual([4, 4]);
});

it.each([1, 8])('serves each of %i triggers while a job takes every slot it can', async (count) => {
	const { triggers, round } = await useEndlessSweeps(count);
	let jobRequests = 0;
	const job = async () => (jobRequests += await fillAsAJob(triggers[0]));
	await round(job);

	jobRequests = 0;
	const rounds = [await round(job), await round(job), await round(job), await round(job)];

	for (const index of triggers.keys()) {
		const served = rounds.reduce((sum, requests) => sum + requests[index], 0);
		expect(served).toBeGreaterThanOrEqual(5);
	}
	expect(jobRequests / rounds.length).toBeGreaterThanOrEqual(40);
	expect(triggers.flatMap(({ errors }) => errors)).toEqual([]);
});

it('serves every lane when there is room for only one request a poll', async () => {
	const { clock, act, host, prepare } = await useTriggers();
	const id = prepare('bookingCanceled', 50);
	const trigger = host('bookingCanceled', { options: { daysAhead: 55, daysBack: 0 } });
	trigger.credentials = { ...trigger.credentials, requestsPerMinute: 1 };
	await trigger.activate();
	clock.advance(5000);
	act.cancelBooking(id);

	for (let poll = 0; poll < 8; poll++) {
		clock.advance(MINUTE + 1000);
		await trigger.poll();
	}

	expect(trigger.ids).toEqual([id]);
});
