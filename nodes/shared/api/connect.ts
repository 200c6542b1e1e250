import type { ILoadOptionsFunctions, IPollFunctions } from 'n8n-workflow';

import { hostCoordination } from '../coordination';
import { CREDENTIAL_NAME, readAccount } from './account';
import { ApiClient } from './client';
import { askN8n } from './failure';
import { httpOf } from './http';
import type { RetryPolicy } from './retry';

/** A client for a picker or a trigger, from the node's credential. */
export async function connect(
	context: ILoadOptionsFunctions | IPollFunctions,
	retryPolicy: RetryPolicy,
): Promise<ApiClient> {
	const credentials = await askN8n(async () => await context.getCredentials(CREDENTIAL_NAME));
	return new ApiClient(httpOf(context), readAccount(credentials), retryPolicy, hostCoordination());
}
