import type { ApiClient } from '../api/client';
import { until } from '../api/waiting';

/** The last in each queue. A queue that has emptied is forgotten. */
const lastInQueue = new Map<string, Promise<unknown>>();

/**
 * Runs `work` once all that this process queued before it under any of these names has ended. It
 * joins all its queues at once, so two callers can never wait for each other. Names are shared by
 * every client of one API: use a record's id, or add the client's key.
 */
export async function inTurn<T>(
	{ account, retryPolicy: { signal } }: ApiClient,
	names: string[],
	work: () => Promise<T>,
): Promise<T> {
	const queues = names.map((name) => `${account.baseUrl} ${name}`);
	const ahead = Promise.all(queues.flatMap((queue) => lastInQueue.get(queue) ?? []));
	const result = until(ahead, signal).then(work);
	const ended = Promise.allSettled([ahead, result]).then(() => {
		for (const queue of queues) if (lastInQueue.get(queue) === ended) lastInQueue.delete(queue);
	});
	for (const queue of queues) lastInQueue.set(queue, ended);
	return await result;
}
