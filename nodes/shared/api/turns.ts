import type { ApiAccess } from './access';
import { pause } from './waiting';

const ITEMS_PER_TURN = 500;

/** Long work that sends no request, in turns, so that n8n goes on answering and can stop it. */
export async function inTurns<T>(
	{ retryPolicy }: ApiAccess,
	items: T[],
	work: (item: T) => void,
): Promise<void> {
	for (const [at, item] of items.entries()) {
		if (at > 0 && at % ITEMS_PER_TURN === 0) await pause(0, retryPolicy.signal);
		work(item);
	}
}
