import { ENDPOINTS, SEED } from '../../sandbox/clinic';
import { UNKNOWN_ID } from '../support/mishaps';
import { oauth, open, refusal, requestToken, signIn, START, TASK, until } from './caller';

const statuses = async (count, call) => {
	const replies = await Promise.all(Array.from({ length: count }, call));
	return replies.map(({ status }) => status);
};
const admitted = (all) => all.filter((status) => status !== 429).length;

describe('tokens', () => {
	it('refuses a wrong secret, scope or grant type', async () => {
		const { clinic } = await open();
		const code = async (form) => (await requestToken(clinic.credentials, form)).body.error.code;
		expect(await code({ client_secret: 'wrong' })).toBe('invalid_client');
		expect(await code({ scope: 'everything' })).toBe('invalid_scope');
		expect(await code({ grant_type: 'password' })).toBe('unsupported_grant_type');
	});

	it('takes a refresh token once', async () => {
		const { clinic } = await open();
		const { refresh_token } = (await requestToken(clinic.credentials)).body;
		const refresh = () =>
			requestToken(clinic.credentials, { grant_type: 'refresh_token', refresh_token });
		expect([(await refresh()).status, (await refresh()).status]).toEqual([200, 400]);
	});

	it.each([
		['its lifetime', ({ wait }) => wait(3_600_000)],
		['expireTokens', ({ clinic }) => clinic.expireTokens()],
		['revokeClient', ({ clinic }) => clinic.revokeClient(clinic.credentials.clientId)],
		[
			'/oauth/revoke',
			({ clinic, api }) => oauth(clinic.credentials, 'revoke', { token: api.token }),
		],
	])('answers 401 after %s', async (_, end) => {
		const opened = await open();
		expect((await opened.api.get('/token')).status).toBe(200);
		await end(opened);
		expect((await opened.api.get('/token')).body.error.type).toBe('authentication_error');
	});

	it('guards each of the 76 endpoints but /v1/token with a scope', async () => {
		const { clinic } = await open();
		const api = await signIn(clinic.addClient({ scopes: [] }));
		const unguarded = [];
		for (const { method, path } of ENDPOINTS) {
			const { status } = await api.send(method, path.slice(3).replace(/:\w+/g, UNKNOWN_ID));
			if (status !== 403) unguarded.push(path);
		}
		expect(new Set(ENDPOINTS.map(({ method, path }) => method + path)).size).toBe(76);
		expect(unguarded).toEqual(['/v1/token']);
	});
});

describe('rate limits', () => {
	it.each([
		['requests', 120, (api) => api.get('/token')],
		['writes', 30, (api) => api.post('/human_tasks', TASK)],
		['patient creates', 10, (api) => api.post('/patients', { first_name: 'A', last_name: 'B' })],
	])('admits a token its %s (%i) in a rolling minute', async (_, limit, call) => {
		const { api, wait } = await open({ rateLimits: true });
		await call(api);
		wait(59_999);
		expect(admitted(await statuses(limit, () => call(api)))).toBe(limit - 1);
		expect((await call(api)).headers.get('retry-after')).toBe('60');
		wait(1);
		expect(admitted(await statuses(2, () => call(api)))).toBe(1);
	});

	it('counts writes for the project and the organization too', async () => {
		const { clinic } = await open({ rateLimits: true });
		const counts = [];
		const { credentials: first } = clinic;
		for (const client of [first, first, first, clinic.addClient(), clinic.addClient()]) {
			const api = await signIn(client);
			counts.push(admitted(await statuses(30, () => api.post('/human_tasks', TASK))));
		}
		expect(counts).toEqual([30, 30, 0, 30, 0]);
	});

	it('gives out ten tokens a minute', async () => {
		const { clinic } = await open({ rateLimits: true });
		await statuses(12, () => requestToken(clinic.credentials));
		expect(clinic.issuedTokens).toHaveLength(10);
	});
});

describe('idempotency', () => {
	const write = (api, key, body = TASK) => api.post('/human_tasks', body, { key });

	it('needs a key of at most 255 characters', async () => {
		const { api } = await open();
		expect((await write(api, '')).body.error.code).toBe('idempotency_key_required');
		expect((await write(api, 'k'.repeat(256))).body.error.code).toBe('idempotency_key_too_long');
		expect((await write(api, 'k'.repeat(255))).status).toBe(201);
	});

	it('replays to the same client with a new token, and not to another client', async () => {
		const { clinic, api } = await open();
		const first = await write(api, 'k');
		const again = await write(await signIn(clinic.credentials), 'k');
		expect(again.body).toEqual(first.body);
		expect(again.headers.get('idempotency-replayed')).toBe('true');
		await write(await signIn(clinic.addClient()), 'k');
		expect(clinic.data.tasks.size).toBe(2);
	});

	it.each([
		[false, 201],
		[true, 422],
	])(
		'with rememberRefusals %s, answers a corrected body with %i',
		async (rememberRefusals, status) => {
			const { api } = await open({ quirks: { rememberRefusals } });
			await write(api, 'k', {});
			expect((await write(api, 'k')).status).toBe(status);
			const changed = await write(api, 'k', { ...TASK, is_urgent: true });
			expect(changed.body.error.code).toBe('idempotency_key_reused');
		},
	);

	it('answers 409 while the first request is in flight', async () => {
		const { clinic, api } = await open();
		clinic.faults.add({ kind: 'slow', delayMs: 60_000 });
		write(api, 'k').catch(() => 'cut off when the clinic closes');
		await until(() => clinic.stalled === 1);
		const { status, headers } = await write(api, 'k');
		expect([status, headers.get('retry-after')]).toEqual([409, '1']);
	});
});

describe('validation', () => {
	it('names every bad field and stores nothing', async () => {
		const { clinic, api } = await open();
		const assignees = [{ assignee_type: 'robot', assignee_id: 'Beth' }];
		const body = { due_date: '2027-02-30', is_urgent: 'yes', colour: 'red', assignees };
		expect(refusal(await api.post('/human_tasks', body))).toEqual([
			...[422, 'content', 'due_date', 'is_urgent', 'colour'],
			...['assignees[0].assignee_type', 'assignees[0].assignee_id'],
		]);
		expect(clinic.data.tasks.size).toBe(0);
	});

	it('answers 404 for an id that names nothing, at any depth', async () => {
		const { api } = await open();
		const assignees = [{ assignee_type: 'staff_member', assignee_id: UNKNOWN_ID }];
		const reply = await api.post('/human_tasks', { ...TASK, assignees });
		expect(refusal(reply)).toEqual([404, 'assignees[0].assignee_id']);
		expect(refusal(await api.get(`/patients/${UNKNOWN_ID}/payors`))).toEqual([404, 'patient_id']);
	});

	it.each([
		['/patients', { search: 'smith' }, 'search'],
		['/patients', { limit: 101 }, 'limit'],
		['/patients', { phone_number: '07700900201' }, 'phone_number'],
		['/patients', { cursor: 'made-up' }, 'cursor'],
		['/patients', { cursor: 'a', starting_after: SEED.patients.sian }, 'cursor'],
		['/organizations', { name: 'R' }, 'name'],
		['/organizations', {}, 'name'],
		['/digital_form_responses', {}, 'patient_id'],
		['/organization', { expand: 'all' }, 'expand'],
	])('refuses GET %s with %j', async (path, query, param) => {
		const { api } = await open();
		expect(refusal(await api.get(path, query))).toEqual([400, param]);
	});

	it.each([
		['BP <120 & stable', 'BP &lt;120 &amp; stable'],
		['Allergies: <none known>', 'Allergies: '],
		['<p onclick="x()">a &amp; b<br/></p><script>x()</script>', '<p>a &amp; b<br></p>'],
		['<a href="javascript:x()">a</a>', '<a>a</a>'],
		['<a href="https://example.com">a</a>', '<a href="https://example.com">a</a>'],
	])('sanitises %s', async (content, stored) => {
		const { api } = await open();
		expect((await api.post('/human_tasks', { ...TASK, content })).body.content).toBe(stored);
	});
});

describe('faults', () => {
	it.each([
		['rateLimit', 429, 0],
		['conflict', 409, 0],
		['serverError', 500, 0],
		['gatewayHtml', 502, 0],
		['htmlOk', 200, 0],
		['expireToken', 401, 0],
		['dropBefore', undefined, 0],
		['dropAfter', undefined, 1],
		['errorAfter', 500, 1],
		['slow', 201, 1],
	])('%s answers %s and writes %i, and a retry leaves one', async (kind, status, written) => {
		const { clinic, api } = await open();
		clinic.faults.add({ kind, delayMs: 1 });
		const reply = await api.post('/human_tasks', TASK, { key: 'k' }).catch(() => ({}));
		expect([reply.status, clinic.data.tasks.size]).toEqual([status, written]);
		await (await signIn(clinic.credentials)).post('/human_tasks', TASK, { key: 'k' });
		expect(clinic.data.tasks.size).toBe(1);
	});

	it.each([
		['stall', 0],
		['stallAfter', 1],
	])('%s writes %i and is held until the caller gives up', async (kind, written) => {
		const { clinic, api } = await open();
		clinic.faults.add({ kind });
		const caller = new AbortController();
		const reply = api.post('/human_tasks', TASK, { signal: caller.signal });
		await until(() => clinic.stalled === 1);
		expect(clinic.data.tasks.size).toBe(written);
		caller.abort();
		await expect(reply).rejects.toThrow('aborted');
		await until(() => clinic.stalled === 0);
	});

	it('applies a fault by path, skip and times', async () => {
		const { clinic, api } = await open();
		clinic.faults.add({ kind: 'reply', status: 418, body: {}, path: /lists/, skip: 1, times: 2 });
		for (const path of ['/lists', '/leads', '/lists', '/lists', '/lists']) await api.get(path);
		expect(clinic.requests.slice(1).map(({ status }) => status)).toEqual([200, 200, 418, 418, 200]);
	});

	it('draws the same random faults from the same seed', async () => {
		const { clinic, api } = await open();
		const run = async () => {
			clinic.faults.random({ seed: 7, rate: 0.5, kinds: ['serverError', 'gatewayHtml'] });
			for (let count = 0; count < 16; count++) await api.get('/token');
			return clinic.requests.splice(-16).map(({ status }) => status);
		};
		const first = await run();
		expect(new Set(first)).toEqual(new Set([200, 500, 502]));
		expect(await run()).toEqual(first);
	});

	it('comes back up on the same port with its data and tokens', async () => {
		const { clinic, api } = await open();
		const { id } = clinic.act.addPatient();
		await clinic.goDown();
		await expect(api.get('/token')).rejects.toThrow('fetch failed');
		await clinic.comeUp();
		expect((await api.get(`/patients/${id}`)).status).toBe(200);
	});
});

it('dates replies and records by its own clock, and gives each request an id', async () => {
	const { api } = await open({ clockOffsetMs: -300_000 });
	const { headers, body } = await api.post('/human_tasks', TASK);
	expect(Date.parse(headers.get('date'))).toBe(START - 300_000);
	expect(body.created_at).toBe('2027-03-26T07:55:00Z');
	expect(headers.get('service-developer-platform-api-request-id')).toHaveLength(36);
});
