import type { Coordination } from '../coordination/coordination';
import type { Account } from './account';
import type { RetryPolicy } from './retry';

/** What a client's pacing and notes go by. */
export interface ApiAccess {
	account: Account;
	retryPolicy: RetryPolicy;
	coordination: Coordination;
}
