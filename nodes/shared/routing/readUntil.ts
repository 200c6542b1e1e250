import type { ApiRequest } from '../api/client';
import { pause } from '../api/waiting';
import { maxWaitSeconds } from '../fields/files';
import type { Call } from './operation';

const FIRST_LOOK_MS = 500;
const SLOWEST_LOOK_MS = 10_000;

/** Reads a record until it is finished or the user's time limit is up, and gives the last look. */
export async function readUntil<R>(
	{ api, settings }: Call<object>,
	request: ApiRequest<R>,
	isFinished: (record: R) => boolean,
): Promise<R> {
	const deadline = Date.now() + (settings.maxWaitSeconds ?? maxWaitSeconds.default) * 1000;
	for (let delay = FIRST_LOOK_MS; ; delay = Math.min(delay * 2, SLOWEST_LOOK_MS)) {
		const { body } = await api.send(request);
		if (isFinished(body) || Date.now() >= deadline) return body;
		await pause(Math.min(delay, deadline - Date.now()), api.retryPolicy.signal);
	}
}
