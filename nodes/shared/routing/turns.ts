import type { ApiClient } from '../api/client';
import { until } from '../api/waiting';

/** The last in each queue. A queue that has emptied is forgotten. */
const lastInQueue = new Map<string, Promise<unknown>>();

/** Runs `work` once all that this process queued before it for the same client and name has ended. */
export async function inTurn<T>(
	{ account, retryPolicy: { signal } }: ApiClient,
	name: string,
	work: () => Promise<T>,
): Promise<T> {
	const queue = `${account.clientKey} ${name}`;
	const ahead = lastInQueue.get(queue) ?? Promise.resolve();
	const result = until(ahead, signal).then(work);
	const ended = Promise.allSettled([ahead, result]).then(() => {
		if (lastInQueue.get(queue) === ended) lastInQueue.delete(queue);
	});
	lastInQueue.set(queue, ended);
	return await result;
}
