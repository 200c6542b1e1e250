import type { ApiRequest, ApiResponse, Sender } from '../../../shared/api/client';
import { ApiClient } from '../../../shared/api/client';

/** With the token's request before it, the reading ends within two minutes. */
export const READING_MS = 100_000;
const ATTEMPT_MS = 15_000;
const AT_ONCE = 4;

/** The same client, but one that gives up soon, and only for `signal`. */
export function impatient(api: ApiClient, signal?: AbortSignal): ApiClient {
	const policy = { ...api.retryPolicy, signal, maxTries: 2, attemptTimeoutMs: ATTEMPT_MS };
	return new ApiClient(api.http, api.account, policy, api.coordination);
}

/** It sends a few requests at a time, and none once its time is up. */
export function timedReader(api: ApiClient): Sender {
	const time = new AbortController();
	for (const signal of [api.retryPolicy.signal, AbortSignal.timeout(READING_MS)])
		signal?.addEventListener('abort', () => time.abort(), { once: true });
	const client = impatient(api, time.signal);
	const lanes: Array<Promise<unknown>> = Array.from({ length: AT_ONCE }, async () => {});
	return {
		async send<Reply>(request: ApiRequest<Reply>): Promise<ApiResponse<Reply>> {
			const reply = Promise.resolve(lanes.shift()).then(async () => await client.send(request));
			lanes.push(Promise.allSettled([reply]));
			return await reply;
		},
	};
}
