import { PollContext } from 'n8n-core';

import { PracticePlatformOAuth2Api } from '../credentials/PracticePlatformOAuth2Api.credentials';
import { readAccount } from '../nodes/shared/api/account';
import { additionalDataFor } from './support/n8nHost';
import { step } from './support/steps';
import { useClinic } from './support/useClinic';
import { nodeFor, workflowOf } from './support/workflows';

const credential = new PracticePlatformOAuth2Api();
const client = { clientId: 'id', clientSecret: 'secret' };

function preAuthenticate(data) {
	const node = nodeFor(step('token.get'));
	const { helpers } = new PollContext(
		workflowOf([node]),
		node,
		additionalDataFor(data),
		'internal',
		'init',
	);
	return credential.preAuthentication.call({ helpers }, data);
}

describe('the base URL', () => {
	it.each([
		['https://api.example.com', 'https://api.example.com'],
		[' https://API.example.com/ ', 'https://api.example.com'],
		['https://api.example.com/v1', 'https://api.example.com'],
		['https://example.com/api/v1//', 'https://example.com/api'],
		['http://127.0.0.1:8080/v1/', 'http://127.0.0.1:8080'],
		['http://localhost:8080', 'http://localhost:8080'],
		['http://[::1]:8080', 'http://[::1]:8080'],
	])('reads %j as %s', (baseUrl, expected) => {
		expect(readAccount({ ...client, baseUrl }).baseUrl).toBe(expected);
	});

	it.each([
		['http://api.example.com', 'https://'],
		['http://127.0.0.1.example.com', 'https://'],
		['http://localhost.example.com', 'https://'],
		['api.example.com', 'not a web address'],
		['https://user:password@api.example.com', 'user name'],
		['https://api.example.com/?clinic=1', '"?"'],
	])('refuses %s', (baseUrl, cause) => {
		expect(() => readAccount({ ...client, baseUrl })).toThrow(cause);
	});
});

describe('getting a token for n8n', () => {
	it('shares one token among callers, and keeps it while it works', async () => {
		const { clinic, sent } = await useClinic();
		const narrow = clinic.addClient({ scopes: ['human_tasks.create'] });
		const stored = await Promise.all(Array.from({ length: 20 }, () => preAuthenticate(narrow)));
		stored.push(await preAuthenticate(narrow));

		expect(new Set(stored.map(({ accessToken }) => accessToken)).size).toBe(1);
		expect(sent('POST', '/oauth/token')).toHaveLength(1);

		clinic.expireTokens();
		expect((await preAuthenticate(narrow)).accessToken).not.toBe(stored[0].accessToken);
	});

	it.each([
		[{ clientSecret: 'wrong' }, 'did not accept the client ID and secret'],
		[{ scope: 'everything' }, "Correct the credential's Scope"],
		[{ writesPerMinute: 0 }, 'not a number of 1 or more'],
	])('names the cause for %j', async (change, cause) => {
		const { credentials } = await useClinic();
		await expect(preAuthenticate({ ...credentials, ...change })).rejects.toThrow(cause);
	});

	it.each([
		[{ error: { message: 'Forbidden' } }, /to sign in: Forbidden\. .*disabled or archived/],
		['<Error>AccessDenied</Error>', /blocked before it reached the API.*base URL.*firewall/],
	])('names the causes of a 403 with %j', async (body, causes) => {
		const { clinic, credentials } = await useClinic();
		clinic.faults.add({ kind: 'reply', path: '/oauth/token', status: 403, body });
		await expect(preAuthenticate(credentials)).rejects.toThrow(causes);
	});

	it.each([
		{ kind: 'htmlOk', path: '/oauth/token' },
		{ kind: 'htmlOk', path: '/v1/token' },
		{ kind: 'reply', path: '/oauth/token', status: 400, body: 'Bad request' },
		{ kind: 'reply', path: '/oauth/token', status: 401, body: '<h1>Sign in</h1>' },
		{ kind: 'reply', path: '/oauth/token', status: 200, body: { hello: 'world' } },
	] as const)('says that %j is not this API', async (fault) => {
		const { clinic, credentials } = await useClinic();
		clinic.faults.add(fault);
		await expect(preAuthenticate(credentials)).rejects.toThrow(
			/did not come from this API.*base URL/,
		);
	});
});

describe('authenticating a request of the HTTP Request node', () => {
	const data = { ...client, baseUrl: 'https://api.example.com/v1' };
	const stored = { ...data, accessToken: 'token', fingerprint: readAccount(data).fingerprint };
	const request = () => ({ uri: 'https://api.example.com/v1/patients' }) as never;

	it('adds the stored token', async () => {
		expect(await credential.authenticate(stored, request())).toMatchObject({
			headers: { Authorization: 'Bearer token' },
			sendCredentialsOnCrossOriginRedirect: false,
		});
	});

	it.each([{ clientId: 'other' }, { clientSecret: 'other' }, { scope: 'patients.read' }])(
		'does not use it after the edit %j',
		async (edit) => {
			expect(
				(await credential.authenticate({ ...stored, ...edit }, request())).headers,
			).toBeUndefined();
		},
	);

	it.each([
		{ uri: 'https://files.example.com/a.pdf' },
		{ url: 'http://api.example.com/v1/patients' },
		{ url: '//files.example.com/a.pdf' },
	])('refuses to send it to %j', (foreign) => {
		expect(() => credential.authenticate(stored, foreign as never)).toThrow(
			'only works for addresses under https://api.example.com',
		);
	});
});
