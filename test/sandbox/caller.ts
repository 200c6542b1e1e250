import { randomUUID } from 'node:crypto';
import { startClinic } from '../../sandbox/clinic';

const running = [];
afterEach(async () => {
	jest.restoreAllMocks();
	await Promise.all(running.splice(0).map((clinic) => clinic.close()));
});

/** A Friday, two days before the clocks go forward. */
export const START = Date.parse('2027-03-26T08:00:00Z');
export const TASK = { content: 'Call back', due_date: '2027-04-01' };

async function read(response) {
	const text = await response.text();
	const isJson = response.headers.get('content-type')?.includes('json');
	return {
		status: response.status,
		headers: response.headers,
		body: isJson ? JSON.parse(text) : text,
	};
}

export const oauth = async ({ baseUrl, clientId, clientSecret }, endpoint, form) =>
	read(
		await fetch(`${baseUrl}/oauth/${endpoint}`, {
			method: 'POST',
			body: new URLSearchParams({ client_id: clientId, client_secret: clientSecret, ...form }),
		}),
	);

export const requestToken = (credentials, form = {}) =>
	oauth(credentials, 'token', { grant_type: 'client_credentials', ...form });

/** A bare HTTP client with a token of its own, which shares no code with the nodes. */
export async function signIn(credentials) {
	const token = (await requestToken(credentials)).body.access_token;
	const send = async (method, path, body, { key = randomUUID(), signal } = {}) => {
		const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
		if (key) headers['idempotency-key'] = key;
		const url = `${credentials.baseUrl}/v1${path}`;
		return read(await fetch(url, { method, headers, body: JSON.stringify(body), signal }));
	};
	const get = (path, query = {}) => send('GET', `${path}?${new URLSearchParams(query)}`);
	return {
		token,
		send,
		get,
		list: async (path, query) => (await get(path, query)).body.data,
		post: (path, body, options) => send('POST', path, body, options),
		patch: (path, body) => send('PATCH', path, body),
	};
}

/** A clinic without rate limits, on a clock that moves only by `wait`. */
export async function open(options = {}) {
	let now = START;
	jest.spyOn(Date, 'now').mockImplementation(() => now);
	const clinic = await startClinic({ rateLimits: false, ...options });
	running.push(clinic);
	return { clinic, api: await signIn(clinic.credentials), wait: (ms) => (now += ms) };
}

export const ids = (records) => records.map(({ id }) => id);

/** The status, and each parameter that the error names. */
export const refusal = ({ status, body }) => [
	status,
	...(body.error?.errors?.map(({ param }) => param) ?? [body.error?.param]),
];

export async function until(condition) {
	while (!condition()) await new Promise((resolve) => setTimeout(resolve, 1));
}
