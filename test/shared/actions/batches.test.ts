import { FORBIDDEN } from '../../support/mishaps';
import { rowsOf, step } from '../../support/steps';
import { retryExecution } from '../../support/workflows';
import { CONTINUE, fileItem, MB, useRecords } from './useRecords';

const pairs = (items) => items.map(({ json, pairedItem }) => [pairedItem.item, json.title]);

describe('Create Many', () => {
	const titled = (count) => rowsOf(count, (index) => ({ title: `Result ${index}` }));
	const batchSizes = (sent) => sent('POST').map(({ body }) => body.items.length);

	it('stores 1,000 results in 10 writes, each linked to its row', async () => {
		const { run, sent, results, stored } = await useRecords();
		const { items } = await run(results('createMany'), { rows: titled(1000) });

		expect(batchSizes(sent)).toEqual(Array(10).fill(100));
		expect(stored()).toBe(1000);
		expect(pairs(items)).toEqual(titled(1000).map(({ title }, index) => [index, title]));
	});

	it('splits sooner by size, and reads each file only when its batch goes', async () => {
		const { run, sent, results } = await useRecords();
		const items = ['a', 'b', 'c'].map((name) => fileItem(`${name}.pdf`, Buffer.alloc(3 * MB)));
		const last = items[2].binary.data.data;
		const batchesSentAtEachRead = [];
		Object.defineProperty(items[2].binary.data, 'data', {
			get: () => (batchesSentAtEachRead.push(sent('POST').length), last),
		});
		await run(results('createMany', { fileSource: 'binary' }), { items });

		expect(batchSizes(sent)).toEqual([2, 1]);
		expect(batchesSentAtEachRead).toContain(1);
	});

	it('lets the other rows through when one fails its checks, or sends nothing if that stops the workflow', async () => {
		const { run, sent, results } = await useRecords();
		const rows = [{ title: 'A' }, { title: '' }, { title: 'C' }];
		const stopped = await run(results('createMany'), { rows });
		expect(stopped.error.message).toBe("'Title' is empty (item 2; 0 items were written)");
		expect(sent('POST')).toEqual([]);

		const { items, errorItems } = await run(results('createMany'), { rows, settings: CONTINUE });
		expect(pairs(items)).toEqual([
			[0, 'A'],
			[2, 'C'],
		]);
		expect(pairs(errorItems)).toEqual([[1, '']]);
	});

	it('reports every row of a refused batch as unconfirmed, and resends no part of it', async () => {
		const { clinic, run, sent, results } = await useRecords();
		clinic.faults.add({
			method: 'POST',
			kind: 'reply',
			status: 422,
			body: { error: { message: 'items[3] is invalid' } },
		});
		const { items, errorItems } = await run(results('createMany'), {
			rows: titled(105),
			settings: CONTINUE,
		});

		expect(batchSizes(sent)).toEqual([100, 5]);
		expect(items).toHaveLength(5);
		expect(
			errorItems.filter(({ json }) => /unconfirmed.*items 1 to 100/.test(json.error)),
		).toHaveLength(100);
	});

	it('stores each row once when the execution is retried', async () => {
		const { clinic, credentials, run, results, stored } = await useRecords();
		clinic.faults.add({ ...FORBIDDEN, method: 'POST', skip: 1 });
		const failed = await run(results('createMany'), { rows: titled(250) });
		const { json } = await retryExecution(credentials, failed, results('createMany'));

		expect(failed.error.message).toContain('(item 101; 100 items were written)');
		expect(json).toHaveLength(250);
		expect(stored()).toBe(250);
	});

	it.each([
		['was stored', [{ kind: 'errorAfter' }, { kind: 'gatewayHtml', times: 7 }]],
		['never arrived', [{ kind: 'gatewayHtml', times: 8 }]],
	] as const)(
		'stores once a batch that %s and comes back by the error output',
		async (_, faults) => {
			const { clinic, run, results, stored } = await useRecords();
			for (const fault of faults) clinic.faults.add({ ...fault, method: 'POST', path: /^\/v1\// });
			const rows = titled(103);
			const { json, errorItems } = await run(results('createMany'), {
				rows,
				settings: CONTINUE,
				errorLoop: true,
			});

			expect([errorItems.length, json.length, stored()]).toEqual([100, 103, 103]);
		},
	);

	it('loses no row when a retry finds that a row in the middle has become valid', async () => {
		const { clinic, run, sent, results, stored } = await useRecords();
		clinic.faults.add({ ...FORBIDDEN, method: 'POST' });
		const rows = titled(5);
		Object.defineProperty(rows[2], 'title', {
			enumerable: true,
			get: () => (sent('POST').length > 0 ? 'Late' : ''),
		});
		const { json } = await run(results('createMany'), {
			rows,
			settings: { onError: 'continueRegularOutput', retryOnFail: true, waitBetweenTries: 1 },
		});

		expect(json.map(({ title }) => title)).toEqual([
			'Result 0',
			'Result 1',
			'Late',
			'Result 3',
			'Result 4',
		]);
		expect(stored()).toBe(5);
	});

	it("keeps each row's own key once-only, however the rows are grouped", async () => {
		const { run, results, stored } = await useRecords();
		const keyed = results('createMany', { options: { idempotencyKey: '={{ $json.title }}' } });
		await run(keyed, { rows: titled(3) });
		await run(keyed, { rows: titled(5).slice(1) });

		expect(stored()).toBe(5);
	});

	it.each(['testResult', 'letter'])(
		'gives each %s as its record or its failure after waiting',
		async (resource) => {
			const { run, patientId } = await useRecords();
			const title = '={{ $json.title }}';
			const create = step(`${resource}.createMany`, {
				patientId,
				title,
				fileSource: 'binary',
				additionalFields: { title },
			});
			const { items, errorItems } = await run(create, {
				items: ['a.pdf', 'corrupt.pdf', 'c.pdf'].map((name) => fileItem(name)),
				settings: CONTINUE,
			});

			expect(pairs(items)).toEqual([
				[0, 'a.pdf'],
				[2, 'c.pdf'],
			]);
			expect(errorItems).toMatchObject([
				{ json: { error: expect.stringContaining('could not import') }, pairedItem: { item: 1 } },
			]);
		},
	);

	it('matches files to rows by id when only some rows have one', async () => {
		const { run, results } = await useRecords();
		const options = { extraFields: '={{ $json.file ? { file_url: $json.file } : {} }}' };
		const rows = [
			{ title: 'Plain' },
			{ title: 'First', file: 'https://files.example.com/1.pdf' },
			{ title: 'Second', file: 'https://files.example.com/2.pdf' },
		];
		const { json } = await run(results('createMany', { options }), { rows });

		expect(json.map(({ title, filename }) => [title, filename])).toEqual([
			['Plain', null],
			['First', '1.pdf'],
			['Second', '2.pdf'],
		]);
	});
});
