import type { IHttpRequestOptions, IN8nHttpFullResponse } from 'n8n-workflow';

import { Failure } from './failure';
import { canceled } from './waiting';

/** n8n's `helpers.httpRequest`, which applies the instance's proxy and egress rules. */
export type HttpRequest = (options: IHttpRequestOptions) => Promise<unknown>;

export interface HttpReply {
	status: number;
	headers: Record<string, string | undefined>;
	body: Buffer;
}

const NEVER_CONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH)$/;
const CONNECTION_LOST =
	/^(ECONN|EPIPE|ETIMEDOUT|ESOCKET|ERR_(BAD_RESPONSE|NETWORK|STREAM)|HPE_|Z_)/;

export function timedOut(ms: number): Failure {
	return new Failure(
		`The API did not answer within ${Math.ceil(ms / 1000)} s`,
		'It may be overloaded or down. Try again later.',
		{ kind: 'unavailable', outcomeUnknown: true },
	);
}

function connectionFailure(error: unknown): Failure {
	const { code, message } = error as { code?: unknown; message?: unknown };
	const cause = typeof code === 'string' ? code : '';
	// The code goes into the description: n8n replaces any message that holds one.
	if (NEVER_CONNECTED.test(cause)) {
		return new Failure(
			'The API could not be reached',
			`Check the base URL in the credential, and that n8n can reach it (${cause}).`,
			{ kind: 'unavailable' },
		);
	}
	if (CONNECTION_LOST.test(cause)) {
		return new Failure('The connection to the API was lost', `Try again later (${cause}).`, {
			kind: 'unavailable',
			outcomeUnknown: true,
		});
	}
	return new Failure(
		'No connection to the API could be made',
		`Check the base URL, its certificate and n8n's network settings (${String(message)}).`,
	);
}

/** One request and its reply, whatever the status. Redirects are never followed. */
export async function exchange(
	http: HttpRequest,
	options: IHttpRequestOptions,
	timeoutMs: number,
	signal?: AbortSignal,
): Promise<HttpReply> {
	if (signal?.aborted) throw canceled();
	// n8n's own `timeout` only notices silence, so a trickling reply would outlast it.
	const timeout = AbortSignal.timeout(Math.max(1, Math.ceil(timeoutMs)));
	const controller = new AbortController();
	const abort = (): void => controller.abort();
	timeout.addEventListener('abort', abort);
	signal?.addEventListener('abort', abort);
	try {
		const { statusCode, headers, body } = (await http({
			...options,
			encoding: 'arraybuffer',
			returnFullResponse: true,
			ignoreHttpStatusErrors: true,
			disableFollowRedirect: true,
			abortSignal: controller.signal,
		})) as IN8nHttpFullResponse;
		return { status: statusCode, headers: headers as HttpReply['headers'], body: body as Buffer };
	} catch (error) {
		if (signal?.aborted) throw canceled().with({ outcomeUnknown: true });
		throw timeout.aborted ? timedOut(timeoutMs) : connectionFailure(error);
	} finally {
		timeout.removeEventListener('abort', abort);
		signal?.removeEventListener('abort', abort);
	}
}
