import type { ILoadOptionsFunctions, IPollFunctions } from 'n8n-workflow';

import { CREDENTIAL_NAME, readAccount } from './account';
import { ApiClient } from './client';
import type { HttpRequest } from './http';
import type { Patience } from './retry';

/** A client for a picker or a trigger, from the node's credential. */
export async function connect(
	context: ILoadOptionsFunctions | IPollFunctions,
	patience: Patience,
): Promise<ApiClient> {
	const http: HttpRequest = async (options) =>
		(await context.helpers.httpRequest(options)) as unknown;
	return new ApiClient(http, readAccount(await context.getCredentials(CREDENTIAL_NAME)), patience);
}
