import type { IPollFunctions } from 'n8n-workflow';

import type { Account } from '../../api/account';
import { connect } from '../../api/connect';
import type { Budget } from '../feeds/budget';
import { Connection } from '../feeds/connection';

const POLL_MS = 28_000;
/** No reading begins after this part of the poll's time. */
const STARTING_PART = 0.6;

/** A poll does not queue for the rate limit and never tries again: the next one does. */
export async function connectPoll(
	context: IPollFunctions,
	budgetOf: (account: Account) => Budget,
): Promise<Connection> {
	// n8n 1 has no budget of its own.
	const pollMs = Math.min(POLL_MS, context.getPollBudgetMs?.() ?? Infinity);
	const start = Date.now();
	const client = await connect(context, {
		deadline: () => start + pollMs,
		attemptTimeoutMs: pollMs,
		maxTries: 1,
		waitsForLimits: false,
		jumpsQueue: true,
	});
	return new Connection(client, budgetOf(client.account), start + pollMs * STARTING_PART);
}
