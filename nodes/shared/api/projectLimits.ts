import { randomUUID } from 'node:crypto';

import type { Release } from '../coordination/coordination';
import { orElse } from '../coordination/coordination';
import type { Allowance } from '../coordination/rollingWindow';
import type { ApiAccess } from './access';
import type { Limit, SlotRequest, Standing } from './pacing';
import { limitsInUse, limitsOf, MAX_RESERVED_PART, pacerFor, staggered } from './pacing';
import { pause } from './waiting';

// Each process has a token, whose limits its own `Pacer` keeps. The limits of the developer project
// span all processes. They share the count, and each waits for itself.

/** The project's limits are those of this many tokens. It has none on patient creates. */
const TOKENS_PER_PROJECT = 2;
/** A slot stays free for a live caller this long after it opens, which covers a guard's reads. */
const ROOM_MS = 3000;
/** A slot that another process gives back unused opens sooner than was said. */
const LONGEST_PAUSE_MS = 2000;
/** Of those who wait for one slot, whoever has used least wakes first. */
const MS_PER_RANK = 3;

function nameOf({ account }: ApiAccess, limit: Limit): string {
	return `${account.clientKey} ${limit}`;
}

/** For `ms`, the bulk jobs of every process leave so many of a limit's requests free. */
export async function keepRoom(
	api: ApiAccess,
	limit: Limit,
	{ owner, requests, ms }: { owner: string; requests: number; ms: number },
): Promise<void> {
	const note = { key: owner, text: String(requests) };
	await api.coordination.notes.put(`room ${nameOf(api, limit)}`, note, ms);
}

async function allowanceOf(api: ApiAccess, limit: Limit, isLive: boolean): Promise<Allowance> {
	const whole = TOKENS_PER_PROJECT * api.account.pace[limit];
	if (isLive) return { capacity: whole, burst: whole };
	const notes = await orElse(api.coordination.notes.read(`room ${nameOf(api, limit)}`), []);
	const kept = notes.reduce((sum, { text }) => sum + Number(text), 0);
	const capacity = Math.ceil(whole - Math.min(kept, whole * MAX_RESERVED_PART));
	return staggered(limit, capacity, TOKENS_PER_PROJECT);
}

async function takeSlot(
	api: ApiAccess,
	limit: Limit,
	deadline: number,
	{ isLive, rank }: Standing,
): Promise<Release> {
	const { coordination, retryPolicy } = api;
	const owner = randomUUID();
	for (;;) {
		const allowance = await allowanceOf(api, limit, isLive);
		// With the other processes out of reach, this one's own pace has to do.
		const slot = await orElse(coordination.limiter.take(nameOf(api, limit), allowance), () => {});
		if (typeof slot !== 'number') return slot;
		if (!retryPolicy.waitsForLimits || Date.now() + slot >= deadline) throw limitsInUse(slot);
		if (isLive) await keepRoom(api, limit, { owner, requests: 1, ms: slot + ROOM_MS });
		await pause(Math.min(slot, LONGEST_PAUSE_MS) + rank * MS_PER_RANK, retryPolicy.signal);
	}
}

/** Waits for a slot of the token's limits and of the project's, and gives all back if it fails. */
export async function takeSlots(api: ApiAccess, wanted: SlotRequest): Promise<Release> {
	const pacer = pacerFor(api.account);
	const standing = pacer.standing(wanted.limit, api.retryPolicy);
	const slots = [await pacer.acquire(wanted, api.retryPolicy)];
	const release: Release = (wasSent) => slots.forEach((each) => each(wasSent));
	// The narrowest first, so that no slot of a wider limit is held while waiting for it.
	for (const limit of limitsOf(wanted).toReversed()) {
		if (limit === 'patientCreatesPerMinute') continue;
		const slot = await takeSlot(api, limit, wanted.deadline, standing).catch((error: Error) => {
			release(false);
			throw error;
		});
		slots.push(slot);
	}
	return release;
}
