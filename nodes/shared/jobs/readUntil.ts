import { pause } from '../api/waiting';
import { maxWaitSeconds } from '../fields/files';
import type { Call } from './call';

const FIRST_LOOK_MS = 500;
const SLOWEST_LOOK_MS = 10_000;

/** Reads a record until it is finished or the user's time limit is up, and gives the last look. */
export async function readUntil<R>(
	{ api, settings }: Call<object>,
	read: () => Promise<R>,
	isFinished: (record: R) => boolean,
	alreadyWaitedMs = 0,
): Promise<R> {
	const limitMs = (settings.maxWaitSeconds ?? maxWaitSeconds.default) * 1000;
	const deadline = Date.now() + limitMs - alreadyWaitedMs;
	for (let delay = FIRST_LOOK_MS; ; delay = Math.min(delay * 2, SLOWEST_LOOK_MS)) {
		const record = await read();
		if (isFinished(record) || Date.now() >= deadline) return record;
		await pause(Math.min(delay, deadline - Date.now()), api.retryPolicy.signal);
	}
}
