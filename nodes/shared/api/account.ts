import type { ICredentialDataDecryptedObject } from 'n8n-workflow';

import { digest } from '../values/digest';
import { Failure } from './failure';

export const CREDENTIAL_NAME = 'practicePlatformOAuth2Api';

export interface Pace {
	requestsPerMinute: number;
	writesPerMinute: number;
	patientCreatesPerMinute: number;
}

export interface Account {
	/** With no trailing slash and no `/v1`. */
	baseUrl: string;
	clientId: string;
	clientSecret: string;
	scope: string;
	pace: Pace;
	/** Names the clinic and client. Everything with one key shares the rate limits. */
	clientKey: string;
	/** Changes with anything that a token depends on. */
	fingerprint: string;
}

const API_LIMITS: Pace = {
	requestsPerMinute: 120,
	writesPerMinute: 30,
	patientCreatesPerMinute: 10,
};

export function isLoopback({ hostname }: URL): boolean {
	return hostname === 'localhost' || hostname === '[::1]' || /^127(\.\d+){3}$/.test(hostname);
}

export function isSecure(url: URL): boolean {
	return url.protocol === 'https:' || (url.protocol === 'http:' && isLoopback(url));
}

function trimmed(value: unknown): string {
	return typeof value === 'string' || typeof value === 'number' ? String(value).trim() : '';
}

function readBaseUrl(text: string): string {
	const advice =
		'In the credential, enter the address of the API, such as https://api.example.com.';
	if (!URL.canParse(text)) throw new Failure('The base URL is not a web address', advice);
	const url = new URL(text);
	if (!isSecure(url)) throw new Failure('The base URL must start with https://', advice);
	if (url.username || url.password || url.search || url.hash) {
		throw new Failure('The base URL must not hold a user name, a "?" or a "#"', advice);
	}
	const segments = url.pathname.split('/').filter(Boolean);
	if (segments.at(-1)?.toLowerCase() === 'v1') segments.pop();
	return [url.origin, ...segments].join('/');
}

function readPace(credentials: ICredentialDataDecryptedObject, name: keyof Pace): number {
	const pace = Number(trimmed(credentials[name]) || API_LIMITS[name]);
	if (pace >= 1) return Math.floor(pace);
	throw new Failure(
		'A pace in the credential is not a number of 1 or more',
		`The API allows ${API_LIMITS.requestsPerMinute} requests, ${API_LIMITS.writesPerMinute} writes and ${API_LIMITS.patientCreatesPerMinute} patient creates a minute.`,
	);
}

export function readAccount(credentials: ICredentialDataDecryptedObject): Account {
	const baseUrl = readBaseUrl(trimmed(credentials.baseUrl));
	const clientId = trimmed(credentials.clientId);
	const clientSecret = trimmed(credentials.clientSecret);
	if (!clientId || !clientSecret) {
		throw new Failure(
			'The credential has no client ID or no client secret',
			'Copy both from your developer project into the credential.',
		);
	}
	const scope = trimmed(credentials.scope)
		.split(/[\s,]+/)
		.join(' ');
	return {
		baseUrl,
		clientId,
		clientSecret,
		scope,
		pace: {
			requestsPerMinute: readPace(credentials, 'requestsPerMinute'),
			writesPerMinute: readPace(credentials, 'writesPerMinute'),
			patientCreatesPerMinute: readPace(credentials, 'patientCreatesPerMinute'),
		},
		clientKey: digest(baseUrl, clientId),
		fingerprint: digest(baseUrl, clientId, clientSecret, scope),
	};
}
