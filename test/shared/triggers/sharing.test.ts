import { readAccount } from '../../../nodes/shared/api/account';
import { settle } from '../../../nodes/shared/api/failure';
import { pacerFor } from '../../../nodes/shared/api/pacing';
import { actionRetryPolicy } from '../../../nodes/shared/api/retry';
import { RequestBudget } from '../../../nodes/shared/triggers/feeds/requestBudget';
import { SEED } from '../../../sandbox/clinic';
import { MINUTE } from '../../../sandbox/clinic/time';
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

it('divides two thirds of the limit evenly between busy feeds, and leaves the rest', async () => {
	const { clinic, clock, triggers, round } = await useEndlessSweeps(5);
	clock.advance(5 * MINUTE);
	await round();
	await round();
	await round();

	expect(await round()).toEqual([16, 16, 16, 16, 16]);
	expect(await fillAsAJob(triggers[0])).toBeGreaterThanOrEqual(30);
	expect(clinic.requests.filter(({ status }) => status === 429)).toEqual([]);
});

it('leaves a job a quarter of the limit beside 25 busy triggers', async () => {
	const { triggers, round } = await useEndlessSweeps(25);
	await round();
	await round();

	expect(await fillAsAJob(triggers[0])).toBeGreaterThanOrEqual(30);
});

it('stops once a job and the triggers together have used two thirds of the limit', async () => {
	const { triggers, round } = await useEndlessSweeps(1);

	expect(await round(() => fillAsAJob(triggers[0], 60))).toEqual([20]);
});

it('gives a busy trigger what quiet ones leave', async () => {
	const { triggers, start, minutes } = await useEndlessSweeps(1);
	const quiet = [];
	for (let count = 0; count < 5; count++) quiet.push(await start('paymentReceived'));
	await minutes(2, ...quiet);

	expect(await minutes(1, triggers[0])).toEqual([30]);
});

it('keeps little room for a feed that has once found none, and more as that goes on', async () => {
	const account = readAccount((await useTriggers()).credentials);
	const budget = new RequestBudget();
	const claim = (feed: string) => ({ feed, urgency: 'routine' }) as const;

	const leftForAnother = many(4, () => {
		budget.noteUnmet(claim('short'), 30);
		return budget.partOf(account, claim('long'));
	});

	expect(leftForAnother).toEqual([75, 60, 50, 50]);
});

it.each([
	[40, 65],
	[60, 60],
])('after minutes of 20 quick looks and %i pages, gives a sweep %i', async (pages, part) => {
	const { clock, credentials } = await useTriggers();
	const budget = new RequestBudget();
	const sweep = { feed: 'long', urgency: 'routine' } as const;
	for (let minute = 0; minute < 5; minute++) {
		clock.advance(MINUTE);
		many(20, () => budget.noteSent({ feed: 'short', urgency: 'live' }));
		many(pages, () => budget.noteSent(sweep));
	}

	expect(budget.partOf(readAccount(credentials), sweep)).toBe(part);
});

it("does not turn a poll away for its last one's requests, which are about to expire", async () => {
	const { clock, credentials } = await useTriggers();
	const budget = new RequestBudget();
	const shareOf = (feed: string) =>
		budget.shareFor(readAccount(credentials), { feed, urgency: 'routine' });
	many(80, () => budget.noteSent({ feed: 'long', urgency: 'routine' }));
	expect(shareOf('long')).toBeUndefined();

	clock.advance(MINUTE - 1000);

	expect([shareOf('long'), shareOf('other')]).toEqual([3 / 4, undefined]);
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
