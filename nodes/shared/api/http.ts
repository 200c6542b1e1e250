import type {
	BinaryHelperFunctions,
	IHttpRequestHelper,
	IHttpRequestOptions,
	IN8nHttpFullResponse,
} from 'n8n-workflow';
import { jsonParse } from 'n8n-workflow';

import { Failure, settle } from './failure';
import { canceled } from './waiting';

/** n8n's `helpers.httpRequest`, which applies the instance's proxy and egress rules. */
export type HttpRequest = (options: IHttpRequestOptions) => Promise<unknown>;

/** Node's `Readable`, whose module a community node may not import. */
export type ByteStream = Exclude<Parameters<BinaryHelperFunctions['binaryToBuffer']>[0], Buffer>;

export interface HttpReply<Body = Buffer> {
	status: number;
	headers: Record<string, string | undefined>;
	body: Body;
}

const NEVER_CONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH)$/;
const CONNECTION_LOST =
	/^(ECONN|EPIPE|ETIMEDOUT|ESOCKET|ERR_(BAD_RESPONSE|NETWORK|STREAM)|HPE_|Z_)/;

export function httpOf(
	{ helpers }: IHttpRequestHelper,
	network: Partial<IHttpRequestOptions> = {},
): HttpRequest {
	return async (options) => (await helpers.httpRequest({ ...options, ...network })) as unknown;
}

/** Null where the body is not JSON. */
export function jsonOf({ body }: HttpReply): unknown {
	return jsonParse<unknown>(body.toString(), { fallbackValue: null });
}

export function timedOut(ms: number): Failure {
	return new Failure(
		`The API did not answer within ${Math.max(1, Math.ceil(ms / 1000))} s`,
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

/** Runs one exchange within its time, and turns whatever ends it early into a failure. */
async function within<T>(
	timeoutMs: number,
	signal: AbortSignal | undefined,
	work: (controller: AbortController) => Promise<T>,
): Promise<T> {
	if (signal?.aborted) throw canceled();
	// n8n's own `timeout` only notices silence, so a trickling reply would outlast it.
	const timeout = AbortSignal.timeout(Math.max(1, Math.ceil(timeoutMs)));
	const controller = new AbortController();
	const abort = (): void => controller.abort();
	timeout.addEventListener('abort', abort);
	signal?.addEventListener('abort', abort);
	try {
		return await work(controller);
	} catch (error) {
		if (signal?.aborted) throw canceled().with({ outcomeUnknown: true });
		throw timeout.aborted ? timedOut(timeoutMs) : connectionFailure(error);
	} finally {
		timeout.removeEventListener('abort', abort);
		signal?.removeEventListener('abort', abort);
	}
}

async function request<Body>(
	http: HttpRequest,
	options: IHttpRequestOptions,
): Promise<HttpReply<Body>> {
	const { statusCode, headers, body } = (await http({
		...options,
		returnFullResponse: true,
		ignoreHttpStatusErrors: true,
		disableFollowRedirect: true,
	})) as IN8nHttpFullResponse;
	return { status: statusCode, headers: headers as HttpReply['headers'], body: body as Body };
}

/** One request and its reply, whatever the status. Redirects are never followed. */
export async function exchange(
	http: HttpRequest,
	options: IHttpRequestOptions,
	timeoutMs: number,
	signal?: AbortSignal,
): Promise<HttpReply> {
	return await within(
		timeoutMs,
		signal,
		async ({ signal: abortSignal }) =>
			await request<Buffer>(http, { ...options, encoding: 'arraybuffer', abortSignal }),
	);
}

/** Like `exchange`, but `read` takes the body as it arrives. One that breaks off is a lost connection. */
export async function exchangeStream<T>(
	http: HttpRequest,
	options: IHttpRequestOptions,
	timeoutMs: number,
	signal: AbortSignal | undefined,
	read: (reply: HttpReply<ByteStream>) => Promise<T>,
): Promise<T | Failure> {
	return await within(timeoutMs, signal, async (controller) => {
		const abortSignal = controller.signal;
		const reply = await request<ByteStream>(http, { ...options, encoding: 'stream', abortSignal });
		const { body } = reply;
		// n8n may begin to read only after the stream has failed, and would then wait for ever.
		const broken = new Promise<never>((_, reject) => {
			if (body.errored) reject(body.errored);
			body.on('error', reject);
			abortSignal.addEventListener('abort', () => reject(canceled()));
		});
		const result = Promise.race([broken, settle(async () => await read(reply))]);
		// Destroying a body that was left unread would not close its connection.
		return await result.finally(() => controller.abort());
	});
}
