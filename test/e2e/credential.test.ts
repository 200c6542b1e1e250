import { SEED } from '../../sandbox/clinic';
import { CREDENTIAL_TYPE } from '../../sandbox/n8n/editor';
import { rowsOf, step } from '../support/steps';
import { fromRows, node, sharedN8n, STEP, usePractices } from './support';

const n8n = sharedN8n();
const openPractice = usePractices(n8n);

describe("the credential's test", () => {
	it.each(['', '/', '/v1', '/v1/'])(
		'passes for a client with one scope, and a URL ending in %j',
		async (ending) => {
			const { clinic } = await openPractice();
			const narrow = clinic.addClient({ scopes: ['human_tasks.create'] });

			expect(await n8n.testCredential({ ...narrow, baseUrl: clinic.url + ending })).toMatchObject({
				status: 'OK',
			});
		},
	);

	it.each([
		[
			'a wrong secret',
			() => ({ clientSecret: 'wrong' }),
			'did not accept the client ID and secret',
		],
		['another service', ({ filesUrl }) => ({ baseUrl: filesUrl }), 'Check that the base URL'],
		['plain HTTP', () => ({ baseUrl: 'http://api.example.com' }), 'https://'],
	])('names the cause for %s', async (_, change, cause) => {
		const { clinic } = await openPractice();

		expect(await n8n.testCredential({ ...clinic.credentials, ...change(clinic) })).toEqual({
			status: 'Error',
			message: expect.stringContaining(cause),
		});
	});
});

describe('the HTTP Request node', () => {
	const request = (credential, url) =>
		node(
			'httpRequest',
			{ url, authentication: 'predefinedCredentialType', nodeCredentialType: CREDENTIAL_TYPE },
			{ typeVersion: 4.2, credentials: { [CREDENTIAL_TYPE]: credential } },
		);

	it('gets one token for many items, and another when that has expired', async () => {
		const { clinic, credential } = await openPractice();
		const getPatient = request(credential, `${clinic.url}/v1/patients/${SEED.patients.sian}`);

		const first = await n8n.run(fromRows(rowsOf(20), getPatient));
		expect(first.succeeded().json('httpRequest')).toHaveLength(20);
		expect(clinic.issuedTokens).toHaveLength(1);

		clinic.expireTokens();
		const second = await n8n.run(fromRows([{}], getPatient));
		expect(second.succeeded().json('httpRequest')).toMatchObject([{ first_name: 'Siân' }]);
		expect(clinic.issuedTokens).toHaveLength(2);
	});

	it('sends nothing to another origin', async () => {
		const { clinic, credential } = await openPractice();

		const { error } = await n8n.run(fromRows([{}], request(credential, clinic.filesUrl)));

		expect(JSON.stringify(error)).toContain('only works for addresses under');
		expect(clinic.requests.filter(({ host }) => host === 'files')).toEqual([]);
	});

	it('acts for the new client once the credential is edited, as the nodes do', async () => {
		const { clinic, credential, nodeOf } = await openPractice();
		const both = fromRows(
			[{}],
			request(credential, `${clinic.url}/v1/token`),
			nodeOf(step('token.get')),
		);
		(await n8n.run(both)).succeeded();

		const scopes = ['patients.read'];
		await n8n.updateCredential(credential, clinic.addClient({ scopes }));
		const run = (await n8n.run({ ...both, name: `${both.name} again` })).succeeded();

		expect([...run.json('httpRequest'), ...run.json(STEP)]).toMatchObject([{ scopes }, { scopes }]);
	});
});
