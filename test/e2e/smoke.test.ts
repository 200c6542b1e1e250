import { randomBytes } from 'node:crypto';

import { fetchAndClose } from '../../sandbox/loopback';
import { chain, fromRows, node, sharedN8n, until } from './support';

const n8n = sharedN8n();

const set = (jsonOutput: string) => node('set', { mode: 'raw', jsonOutput }, { typeVersion: 3.4 });

describe('the n8n under test', () => {
	it('evaluates expressions for each row', async () => {
		const run = await n8n.run(fromRows([{ n: 1 }, { n: 2 }], set('={{ { twice: $json.n * 2 } }}')));

		expect(run.succeeded().json('set')).toEqual([{ twice: 2 }, { twice: 4 }]);
	});

	it('keeps binary data in files', async () => {
		const bytes = randomBytes(100_000);

		const run = await n8n.run(fromRows([{}], await n8n.filesNode({ 'scan.pdf': bytes })));

		const [item] = run.succeeded().items('readWriteFile');
		expect(item.binary?.data.id).toMatch(/^filesystem/);
		expect(bytes.equals(await n8n.download(item))).toBe(true);
	});

	it('retries a failed execution', async () => {
		const failed = await n8n.run(fromRows([{}], node('stopAndError', { errorMessage: 'No' })));

		const retried = await n8n.retry(failed.id);

		expect(retried.id).not.toBe(failed.id);
		expect(retried.error?.message).toBe('No');
	});

	it('stops a running execution', async () => {
		const id = await n8n.start(fromRows([{}], node('wait', { amount: 60, unit: 'seconds' })));

		expect((await n8n.stopExecution(id)).status).toBe('canceled');
	});

	it('runs an active workflow', async () => {
		const webhook = node('webhook', { path: 'smoke' }, { webhookId: 'smoke' });
		const workflow = await n8n.activate(chain(webhook));

		await fetchAndClose(`${n8n.url}/webhook/smoke?visit=1`);
		const run = await until('an execution', async () => (await n8n.executions(workflow))[0]);
		await n8n.deactivate(workflow);

		expect(run.json('webhook')).toMatchObject([{ query: { visit: '1' } }]);
	});
});
