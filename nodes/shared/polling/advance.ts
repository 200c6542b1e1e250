import type { INodeExecutionData, IPollFunctions } from 'n8n-workflow';

import { Failure, settle } from '../api/failure';
import { recordOf, stringOf } from '../api/json';
import { Budget } from './budget';
import type { Checkpoint } from './checkpoint';
import { newCheckpoint } from './checkpoint';
import { shortHash } from './ledger';
import type { Memory } from './memory';
import { Scan } from './scan';
import type { Setup } from './setup';
import { toItem } from './setup';
import { fairAllowance, reserveNextPoll } from './shares';
import { HOUR_MS } from './time';

export interface Advance {
	checkpoint: Checkpoint;
	/** The checkpoint began with this poll. */
	isFresh: boolean;
	items: INodeExecutionData[];
	mustSave: boolean;
	failure?: Failure;
}

/** Ties the checkpoint to the credential's clinic. A new client of the same clinic carries on. */
async function locate(api: Budget, advance: Advance): Promise<number> {
	const { clientKey, baseUrl } = api.client.account;
	const client = shortHash(clientKey);
	const { origin, watch } = advance.checkpoint;
	if (origin?.client === client) return origin.since;

	const { body } = await api.send({ path: '/v1/token' });
	const clinic = shortHash(baseUrl, stringOf(recordOf(body.organization).id) ?? clientKey);
	if (origin && origin.clinic !== clinic) {
		Object.assign(advance, { checkpoint: newCheckpoint(watch), isFresh: true });
	}
	const { checkpoint } = advance;
	// The API may have been down when the trigger started. Its records are stamped to the second.
	const started = advance.isFresh ? api.now() : checkpoint.startedAt + api.clockOffsetMs;
	const since = checkpoint.origin?.since ?? Math.floor(started / 1000) * 1000;
	checkpoint.origin = { client, clinic, since };
	return since;
}

/** Without a save now and then, restarts could keep a very long sweep from ever reaching its end. */
function isLongUnsaved({ lanes, savedAt, patients }: Checkpoint, now: number): boolean {
	const isLong = Object.values(lanes).some(({ pass, lastPassAt }) => {
		const startedAt = pass?.startedAt ?? (patients?.queue.length ? lastPassAt : undefined);
		return now - (startedAt ?? now) > HOUR_MS;
	});
	return isLong && Date.now() - savedAt > HOUR_MS;
}

/** Reads on from the checkpoint, or from now where there is none, as far as the budget goes. */
export async function advanceFrom(
	from: Checkpoint | undefined,
	context: IPollFunctions,
	setup: Setup,
	memory: Memory,
): Promise<Advance> {
	const checkpoint = from ?? newCheckpoint(setup.key);
	const advance: Advance = { checkpoint, isFresh: !from, items: [], mustSave: false };
	const ready = await settle(async () => {
		const api = await Budget.open(context);
		const { account } = api.client;
		api.allowance = Math.min(setup.maxRequests, fairAllowance(account, memory.othersDemands));
		api.clockOffsetMs = checkpoint.clockOffsetMs;
		reserveNextPoll(account, memory.trigger, memory.othersDemands, memory.demand);
		const { clientKey } = account;
		const demand = (memory.demand = { clientKey, polledAt: Date.now(), used: 0, wantsMore: true });
		return { api, demand, since: await locate(api, advance) };
	});
	if (ready instanceof Failure) return { ...advance, failure: ready };

	const { api, demand, since } = ready;
	const occasion = advance.isFresh ? 'start' : 'poll';
	const scan = new Scan(api, advance.checkpoint, setup.watch, since, occasion);
	await scan.run();
	advance.checkpoint.clockOffsetMs = api.clockOffsetMs;
	Object.assign(demand, { used: api.sent, wantsMore: scan.wantsMore });
	return {
		...advance,
		items: scan.hits.sort((a, b) => a.at - b.at).map((hit) => toItem(setup, hit, scan.lookedUp)),
		mustSave: scan.mustSave || (!scan.failure && isLongUnsaved(advance.checkpoint, api.now())),
		failure: scan.failure,
	};
}
