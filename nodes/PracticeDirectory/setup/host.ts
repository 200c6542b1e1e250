import { randomUUID } from 'node:crypto';

import type { ApiResponse } from '../../shared/api/client';
import { Failure, settle } from '../../shared/api/failure';
import type { Coordination } from '../../shared/coordination/coordination';
import { hostVersion, isQueueMode } from '../../shared/coordination/host';
import type { RunContext } from '../../shared/jobs/inputItem';
import { runIndexOf } from '../../shared/jobs/once/n8nInternals';
import type { Verdict } from './finding';
import { fail, listOf, pass, unknown } from './finding';

/** The oldest first. */
export const TESTED_VERSIONS = ['1.123', '2.41'];

const CLOCK_TOLERANCE_S = 60;
const REDIS_PATIENCE_MS = 10_000;

/** Ask as soon as the reply has come. */
export function judgeClock({ serverTime }: ApiResponse): Verdict {
	if (!serverTime) return unknown("The API does not tell its time. Look at n8n's clock yourself.");
	const aheadS = Math.round((Date.now() - serverTime) / 1000);
	if (Math.abs(aheadS) <= CLOCK_TOLERANCE_S) return pass("n8n's clock agrees with the API's.");
	const side = aheadS > 0 ? 'ahead of' : 'behind';
	return fail(`n8n's clock is ${Math.round(Math.abs(aheadS) / 60)} min ${side} the API's.`);
}

export function judgeVersion(context: RunContext, version = hostVersion()): Verdict {
	const found = `This is n8n ${version ?? 'of an unknown version'}, and the package is tested on ${listOf(TESTED_VERSIONS)}.`;
	if (runIndexOf(context) === undefined) return fail(`${found} It does not count a node's runs.`);
	if (TESTED_VERSIONS.some((tested) => version?.startsWith(`${tested}.`))) return pass(found);
	const isOlder = (tested: string): boolean =>
		version !== undefined && version.localeCompare(tested, 'en', { numeric: true }) < 0;
	if (TESTED_VERSIONS.every(isOlder)) return fail(found);
	return unknown(`${found} Try a workflow with a test event, and see that it stores nothing.`);
}

export async function judgeRedis(
	{ lock }: Coordination,
	isQueue = isQueueMode(),
): Promise<Verdict> {
	if (!isQueue) return pass('n8n is not in queue mode, so it needs no Redis.');
	const patience = AbortSignal.timeout(REDIS_PATIENCE_MS);
	const lease = await settle(async () => await lock.acquire([randomUUID()], patience));
	if (lease instanceof Failure) return fail('n8n is in queue mode, and its Redis was not reached.');
	await lease.release();
	return pass('n8n is in queue mode, and a turn could be taken in its Redis.');
}
