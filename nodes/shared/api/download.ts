import { isLoopback } from './account';
import type { ApiClient } from './client';
import { isSuccess } from './errors';
import { Failure } from './failure';
import type { ByteStream, HttpReply } from './http';
import { exchangeStream } from './http';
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

function hostFailure(status: number): Failure {
	return new Failure(
		`The file could not be downloaded (HTTP ${status})`,
		'Links to files are short-lived. Run the node again to get a fresh one.',
		{ kind: status >= 500 || status === 429 ? 'unavailable' : 'refused' },
	);
}

/**
 * Streams a signed link's file into `store`, again from its start if it breaks off. The link is its
 * own permission, so no request here carries the token.
 */
export async function download<Stored>(
	{ http, account, retryPolicy }: ApiClient,
	link: string,
	store: (reply: HttpReply<ByteStream>) => Promise<Stored>,
): Promise<Stored> {
	async function read(
		reply: HttpReply<ByteStream>,
	): Promise<{ stored: Stored } | { unread: HttpReply<unknown> }> {
		return isSuccess(reply) ? { stored: await store(reply) } : { unread: reply };
	}

	return await withRetries(retryPolicy, async (deadline) => {
		let url = checkedUrl(link, account.baseUrl, account.baseUrl);
		for (let redirects = 0; ; redirects++) {
			const timeoutMs = Math.min(DOWNLOAD_TIMEOUT_MS, deadline.at - Date.now());
			const result = await exchangeStream(
				http,
				{ method: 'GET', url },
				timeoutMs,
				retryPolicy.signal,
				read,
			);
			if (result instanceof Failure) throw result;
			if ('stored' in result) return result.stored;

			const {
				status,
				headers: { location },
			} = result.unread;
			if (status >= 400 || !location || redirects === MAX_REDIRECTS) throw hostFailure(status);
			url = checkedUrl(location, url, account.baseUrl);
		}
	});
}
