import type { ApiError } from '../model/records/envelopes';
import { errorReply } from '../model/records/envelopes';
import type { FailureKind } from './failure';
import { Failure } from './failure';
import type { HttpReply } from './http';
import { jsonOf } from './http';
import type { Problem } from './problems';
import { explain } from './problems';
import { redact } from './secrets';

export interface ErrorContext {
	/** The scope that the endpoint needs, where it is known. */
	scope?: string;
	/** Struck from anything that the server echoes. */
	secrets: string[];
}

const MAX_QUOTED_LENGTH = 500;
const MAX_QUOTED_PROBLEMS = 20;
const CHECK_BASE_URL = 'Check that the base URL in the credential is the address of the API.';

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

/** Where the API lists its problems, its own message only sums them up. */
function problemsIn(error: ApiError, secrets: string[]): Problem[] {
	const quote = (text?: string | null): string =>
		redact(text ?? '', secrets)
			.slice(0, MAX_QUOTED_LENGTH)
			.replace(/\.$/, '');
	const listed = error.errors?.filter(({ message }) => message) ?? [];
	return (listed.length > 0 ? listed : [error])
		.slice(0, MAX_QUOTED_PROBLEMS)
		.map(({ param, message }) => ({ param: quote(param), message: quote(message) }))
		.filter(({ param, message }) => param || message);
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
				'Try again in a minute. If other programs use this client, lower the pace in the credential.',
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

/** Every refusal of the API itself comes in its error envelope. */
function blocked(reply: HttpReply): Failure {
	return new Failure(
		'The request was blocked before it reached the API (HTTP 403)',
		withRequestId(
			`${CHECK_BASE_URL} If it is, a firewall or proxy turned n8n away: ask whoever runs your network, or the provider, to allow n8n's IP address.`,
			reply,
		),
		{ kind: 'malformed' },
	);
}

export function isReplay({ headers }: HttpReply): boolean {
	return headers['idempotency-replayed'] === 'true';
}

export function isSuccess({ status }: HttpReply<unknown>): boolean {
	return status >= 200 && status < 300;
}

export function failureFromReply(reply: HttpReply, { scope, secrets }: ErrorContext): Failure {
	const { status } = reply;
	if (status < 400) return notThisApi(reply, 'is a redirect');

	const body = errorReply(jsonOf(reply));
	const error = body?.error ?? {};
	const code = error.code || undefined;
	const kind = kindOf(status, code);
	const problems = problemsIn(error, secrets);
	const said = explain(problems);
	if (status === 403 && !body?.error) return blocked(reply);
	// Another site refuses in its own way, and advice about scopes or ids would mislead.
	const isPage = !body && reply.body.length > 0 && status < 403;
	if (isPage || (!said && [404, 405].includes(status))) {
		return notThisApi(reply, 'is not an API error');
	}

	const [message, advice] = headline(status, scope);
	return new Failure(said ? `${message}: ${said}` : message, withRequestId(advice, reply), {
		kind,
		status,
		code,
		problems,
		retryAfterMs: retryAfterMs(reply),
		isReplay: isReplay(reply),
		outcomeUnknown: kind === 'unavailable' || (kind === 'throttled' && status === 409),
	});
}
