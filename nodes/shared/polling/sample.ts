import type { INodeExecutionData, IPollFunctions } from 'n8n-workflow';

import { DAY_MS } from '../api/windows';
import { Budget } from './budget';
import { newCheckpoint } from './checkpoint';
import { Scan } from './scan';
import type { Setup } from './setup';
import { toItem } from './setup';

const LOOK_BACK_MS = 30 * DAY_MS;
const RECENT_MS = 2 * DAY_MS;

/** "Fetch test event": the latest matching record that one poll's budget finds. Nothing is kept. */
export async function sample(context: IPollFunctions, setup: Setup): Promise<INodeExecutionData[]> {
	const api = await Budget.open(context);
	api.allowance = setup.maxRequests;
	const since = api.now() - LOOK_BACK_MS;
	const scan = new Scan(api, newCheckpoint(setup.key), setup.watch, since, 'test');
	await scan.run(() => scan.hits.some(({ at }) => at > api.now() - RECENT_MS));

	const [hit] = scan.hits.sort((a, b) => b.at - a.at);
	if (!hit && scan.failure) throw scan.failure;
	// With the real event's id, a trial run's idempotency key would suppress the real write.
	return hit ? [toItem(setup, { ...hit, identity: ['test', hit.record.id] }, scan.lookedUp)] : [];
}
