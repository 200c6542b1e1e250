import type { IDataObject } from 'n8n-workflow';

import type { FailureKind } from './failure';
import { Failure } from './failure';
import type { HttpReply } from './http';
import { parseRecord, recordOf, recordsOf, stringOf } from './json';

export interface ErrorContext {
	/** The scope that the endpoint needs, where it is known. */
	scope?: string;
	/** Struck from anything that the server echoes. */
	secrets: string[];
}

const MAX_QUOTED_LENGTH = 2000;
const CHECK_BASE_URL = 'Check that the base URL in the credential is the address of the API.';

export function redact(text: string, secrets: string[]): string {
	return secrets
		.flatMap((secret) => [secret, encodeURIComponent(secret)])
		.reduce((clean, secret) => clean.replaceAll(secret, '[hidden]'), text);
}

export function withRequestId(advice: string, { headers }: HttpReply): string {
	// The header's first word varies by deployment.
	const name = Object.keys(headers).find((header) =>
		header.endsWith('-developer-platform-api-request-id'),
	);
	return name ? `${advice} Request ID: ${headers[name]}.` : advice;
}

function kindOf(status: number, code: string | undefined): FailureKind {
	// Only the idempotency conflict is specified; a 409 with another code would not clear by waiting.
	const keyInFlight = status === 409 && (code ?? 'idempotency_conflict') === 'idempotency_conflict';
	if (status === 429 || keyInFlight) return 'throttled';
	return status >= 500 || status === 408 ? 'unavailable' : 'refused';
}

function retryAfterMs({ status, headers }: HttpReply): number | undefined {
	const header = headers['retry-after']?.trim() ?? '';
	if (/^\d+(\.\d+)?$/.test(header)) return Number(header) * 1000;
	const untilDate = Date.parse(header) - (Date.parse(headers.date ?? '') || Date.now());
	if (untilDate >= 0) return untilDate;
	if (status === 429) return 60_000;
	return status === 409 ? 1000 : undefined;
}

/** The API's own explanation, with every field that it names. */
function explanation(error: IDataObject): string {
	const parts = [error, ...recordsOf(error.errors)].map(({ param, message }) =>
		[stringOf(param), stringOf(message)?.replace(/\.$/, '')].filter(Boolean).join(': '),
	);
	return [...new Set(parts.filter(Boolean))].join('; ');
}

function headline(status: number, scope: string | undefined): [message: string, advice: string] {
	switch (status) {
		case 401:
			return ['The API did not accept the access token', 'Check that the client is still active.'];
		case 403:
			return [
				'The API did not allow this',
				`Give the client ${scope ? `the scope "${scope}"` : 'the scope for this operation'}, list it in the credential if its Scope is filled in, and check that the developer project is enabled.`,
			];
		case 404:
			return ['The API did not find the record', 'Check that each ID belongs to this practice.'];
		case 409:
			return ['The API reported a conflict', 'Check the record, then try again.'];
		case 413:
			return ['The request was too large for the API', 'Send smaller files, or fewer at a time.'];
		case 429:
			return [
				"The API's rate limit was reached",
				'Try again in a minute. If other programs or workers use this client, lower the pace in the credential.',
			];
		default:
			return status >= 500 || status === 408
				? [`The API had a fault (HTTP ${status})`, 'Try again later.']
				: ['The API refused the request', 'Correct what it names and run the item again.'];
	}
}

export function notThisApi(reply: HttpReply, what = 'is not JSON'): Failure {
	return new Failure(
		`The reply (HTTP ${reply.status}) ${what}, so it did not come from this API`,
		withRequestId(CHECK_BASE_URL, reply),
		{ kind: 'malformed', outcomeUnknown: reply.status < 400 },
	);
}

export function isSuccess({ status }: HttpReply): boolean {
	return status >= 200 && status < 300;
}

export function failureFromReply(reply: HttpReply, { scope, secrets }: ErrorContext): Failure {
	const { status } = reply;
	if (status < 400) return notThisApi(reply, 'is a redirect');

	const body = parseRecord(reply.body);
	const error = recordOf(body?.error);
	const code = stringOf(error.code);
	const kind = kindOf(status, code);
	const said = redact(explanation(error), secrets).slice(0, MAX_QUOTED_LENGTH);
	// Another site refuses in its own way, and advice about scopes or ids would mislead.
	const isPage = !body && reply.body.length > 0 && status <= 403;
	if (isPage || (!said && [404, 405].includes(status))) {
		return notThisApi(reply, 'is not an API error');
	}

	const [message, advice] = headline(status, scope);
	return new Failure(said ? `${message}: ${said}` : message, withRequestId(advice, reply), {
		kind,
		status,
		code,
		retryAfterMs: retryAfterMs(reply),
		outcomeUnknown: kind === 'unavailable' || (kind === 'throttled' && status === 409),
	});
}
