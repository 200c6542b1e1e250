import type { IncomingHttpHeaders } from 'node:http';
import type { Readable } from 'node:stream';
import { ApiError } from '../errors';

export type Query = Record<string, string | string[]>;

export interface Request {
	method: string;
	path: string;
	query: Query;
	headers: IncomingHttpHeaders;
	raw: Buffer;
	/** Parsed by its content type; undefined when it is empty or cannot be parsed. */
	body: unknown;
}

export interface Reply {
	status: number;
	headers: Record<string, string>;
	body: string | Buffer | Readable;
}

export const JSON_TYPE = 'application/json';
export const FORM_TYPE = 'application/x-www-form-urlencoded';

export const mediaType = (headers: IncomingHttpHeaders): string | undefined =>
	headers['content-type']?.split(';')[0]?.trim().toLowerCase();

export function parseQuery(text: string): Query {
	const query = new Map<string, string | string[]>();
	for (const [name, value] of new URLSearchParams(text)) {
		const earlier = query.get(name);
		query.set(name, earlier === undefined ? value : [earlier, value].flat());
	}
	return Object.fromEntries(query);
}

export function parseBody(headers: IncomingHttpHeaders, raw: Buffer): unknown {
	if (mediaType(headers) === FORM_TYPE) return parseQuery(raw.toString());
	if (raw.length === 0) return undefined;
	try {
		return JSON.parse(raw.toString());
	} catch {
		// The endpoint refuses it, once it has checked the token.
		return undefined;
	}
}

export const json = (status: number, body: unknown, headers: Reply['headers'] = {}): Reply => ({
	status,
	headers: { 'content-type': `${JSON_TYPE}; charset=utf-8`, ...headers },
	body: JSON.stringify(body),
});

export const htmlPage = (status: number, body: string): Reply => ({
	status,
	headers: { 'content-type': 'text/html; charset=utf-8' },
	body,
});

export function errorReply(error: unknown): Reply {
	const refusal =
		error instanceof ApiError ? error : new ApiError(500, 'sandbox_bug', String(error));
	const { retryAfter } = refusal.details;
	const headers: Reply['headers'] =
		retryAfter === undefined ? {} : { 'retry-after': `${retryAfter}` };
	return json(refusal.status, refusal.envelope(), headers);
}
