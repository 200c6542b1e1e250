import { randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { pipeline, Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { ApiError, keyInFlight, rateLimited } from '../errors';
import type { Handler } from './api';
import type { Auth } from './auth';
import { Faults, type Fault, type FaultKind } from './faults';
import { errorReply, htmlPage, json, parseBody, parseQuery } from './messages';
import type { Query, Reply, Request } from './messages';

export interface LoggedRequest {
	host: 'api' | 'files';
	method: string;
	path: string;
	query: Query;
	headers: IncomingHttpHeaders;
	/** Parsed, with each `file_base64` replaced by its length. */
	body: unknown;
	/** Undefined until it is answered, and for ever if it is dropped or stalled. */
	status: number | undefined;
	at: number;
	fault?: FaultKind;
}

type Outcome = Reply | 'drop' | 'stall';

const WORK_IS_DONE: FaultKind[] = ['dropAfter', 'errorAfter', 'stallAfter'];

function withoutFiles(value: unknown): unknown {
	if (Array.isArray(value)) return value.map(withoutFiles);
	if (typeof value !== 'object' || value === null) return value;
	return Object.fromEntries(
		Object.entries(value).map(([field, content]: [string, unknown]) => [
			field,
			field === 'file_base64' && typeof content === 'string'
				? content.length
				: withoutFiles(content),
		]),
	);
}

function cannedReply({ status = 200, headers = {}, body = '' }: Fault): Reply {
	const isRaw = typeof body === 'string' || Buffer.isBuffer(body);
	return isRaw ? { status, headers, body } : json(status, body, headers);
}

/** What the caller gets in place of the real answer, if the fault replaces it. */
function outcomeOf(fault: Fault): Outcome | undefined {
	const { retryAfter } = fault;
	switch (fault.kind) {
		case 'rateLimit':
			return errorReply(rateLimited(retryAfter));
		case 'conflict':
			return errorReply(keyInFlight(retryAfter));
		case 'serverError':
		case 'errorAfter':
			return errorReply(
				new ApiError(500, 'internal_error', 'Something went wrong', { retryAfter }),
			);
		case 'gatewayHtml':
			return htmlPage(502, '<html><body><h1>502 Bad Gateway</h1></body></html>');
		case 'htmlOk':
			return htmlPage(200, '<html><body><h1>Sign in to continue</h1></body></html>');
		case 'dropBefore':
		case 'dropAfter':
			return 'drop';
		case 'stall':
		case 'stallAfter':
			return 'stall';
		case 'reply':
			return cannedReply(fault);
		case 'expireToken':
		case 'slow':
			return undefined;
	}
}

/** Stands between the sockets and the handlers: logs each request and applies the faults. */
export class Gateway {
	readonly requests: LoggedRequest[] = [];
	readonly faults = new Faults();
	readonly held = new Set<ServerResponse>();

	constructor(
		private readonly now: () => number,
		private readonly auth: Auth,
		private readonly requestIdPrefix: string,
	) {}

	listener(
		host: LoggedRequest['host'],
		handler: Handler,
	): (incoming: IncomingMessage, response: ServerResponse) => void {
		return (incoming, response) => {
			this.serve(host, handler, incoming, response).catch((error: unknown) => {
				// A caller that hangs up in mid-upload ends here too, and then nobody hears the reply.
				this.send(response, errorReply(error));
			});
		};
	}

	private async serve(
		host: LoggedRequest['host'],
		handler: Handler,
		incoming: IncomingMessage,
		response: ServerResponse,
	): Promise<void> {
		const at = this.now();
		const { method = 'GET', url = '/', headers } = incoming;
		const [path = '', ...search] = url.split('?');
		const chunks: Buffer[] = [];
		for await (const chunk of incoming) chunks.push(chunk as Buffer);
		const raw = Buffer.concat(chunks);
		const body = parseBody(headers, raw);
		const head = { method, path, query: parseQuery(search.join('?')), headers };

		const fault = this.faults.take(head);
		const entry: LoggedRequest = { host, ...head, body: withoutFiles(body), status: undefined, at };
		if (fault) entry.fault = fault.kind;
		this.requests.push(entry);

		const outcome = await this.outcome(handler, { ...head, raw, body }, response, fault);
		if (outcome === 'drop') response.destroy();
		else if (outcome === 'stall') this.hold(response);
		else {
			entry.status = outcome.status;
			this.send(response, outcome);
		}
	}

	private async outcome(
		handler: Handler,
		request: Request,
		response: ServerResponse,
		fault: Fault | undefined,
	): Promise<Outcome> {
		const replacement = fault && outcomeOf(fault);
		if (replacement && !WORK_IS_DONE.includes(fault.kind)) return replacement;
		if (fault?.kind === 'expireToken') this.auth.expire(request);
		const pause = async (): Promise<void> => {
			this.hold(response);
			await sleep(fault?.delayMs ?? 200, undefined, { ref: false });
			this.held.delete(response);
		};
		try {
			const reply = await handler(request, fault?.kind === 'slow' ? pause : undefined);
			return replacement ?? reply;
		} catch (error) {
			return replacement ?? errorReply(error);
		}
	}

	private hold(response: ServerResponse): void {
		if (response.closed) return;
		this.held.add(response);
		response.once('close', () => this.held.delete(response));
	}

	private send(response: ServerResponse, { status, headers, body }: Reply): void {
		response.statusCode = status;
		response.setHeader('date', new Date(this.now()).toUTCString());
		response.setHeader(`${this.requestIdPrefix}-Developer-Platform-API-Request-Id`, randomUUID());
		for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
		// A stream fails only when the caller hangs up, and then nobody is left to tell.
		if (body instanceof Readable) pipeline(body, response, () => undefined);
		else response.end(body);
	}
}
