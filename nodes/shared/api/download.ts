import { isLoopback } from './account';
import type { ApiClient } from './client';
import { isSuccess } from './errors';
import { Failure } from './failure';
import type { HttpReply } from './http';
import { exchange } from './http';
import { withRetries } from './retry';

const MAX_REDIRECTS = 5;
const DOWNLOAD_TIMEOUT_MS = 5 * 60_000;

function checkedUrl(link: string, from: string, baseUrl: string): string {
	const url = URL.canParse(link, from) ? new URL(link, from) : undefined;
	// Only an API that is itself on this machine may point at this machine, or use plain HTTP.
	const isAllowed =
		url && (isLoopback(url) ? isLoopback(new URL(baseUrl)) : url.protocol === 'https:');
	if (isAllowed) return url.href;
	throw new Failure(
		'The link to the file is not a public HTTPS address',
		'The file was not downloaded. Tell the provider if this lasts.',
	);
}

function hostFailure({ status }: HttpReply): Failure {
	return new Failure(
		`The file could not be downloaded (HTTP ${status})`,
		'Links to files are short-lived. Run the node again to get a fresh one.',
		{ kind: status >= 500 || status === 429 ? 'unavailable' : 'refused' },
	);
}

/** Fetches a signed link. The link is its own permission, so no request here carries the token. */
export async function download(api: ApiClient, link: string): Promise<HttpReply> {
	const { http, account, patience } = api;
	return await withRetries(patience, async (deadline) => {
		let url = checkedUrl(link, account.baseUrl, account.baseUrl);
		for (let redirects = 0; ; redirects++) {
			const timeoutMs = Math.min(DOWNLOAD_TIMEOUT_MS, deadline - Date.now());
			const reply = await exchange(http, { method: 'GET', url }, timeoutMs, patience.signal);
			if (isSuccess(reply)) return reply;
			const { location } = reply.headers;
			if (reply.status >= 400 || !location || redirects === MAX_REDIRECTS) throw hostFailure(reply);
			url = checkedUrl(location, url, account.baseUrl);
		}
	});
}
