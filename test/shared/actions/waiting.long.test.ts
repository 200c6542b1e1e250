import { FORBIDDEN } from '../../support/mishaps';
import { rowsOf, step } from '../../support/steps';
import { retryExecution } from '../../support/workflows';
import { CONTINUE, NO_WAIT, useRecords } from './useRecords';

const BATCHES = /remote_file_import_batches/;
const UPLOADS = [
	'letter.create',
	'letter.createMany',
	'testResult.create',
	'testResult.createMany',
];
const named = (...names) => names.map((name) => ({ name }));
const files = (count) => rowsOf(count, (index) => ({ name: `scan-${index}` }));

async function useUploads(options?) {
	const setup = await useRecords(options);
	const file = { fileSource: 'url', fileUrl: '=https://files.example.com/{{ $json.name }}.pdf' };
	const upload = (name, options = {}) =>
		step(
			name,
			name === 'lead.create'
				? {
						additionalFields: {
							firstName: 'Ada',
							lastName: 'Ng',
							attachments: { attachment: [file] },
						},
						options,
					}
				: { patientId: setup.patientId, title: 'Scan', ...file, options },
		);
	return { ...setup, upload };
}

describe.each([...UPLOADS, 'lead.create'])('%s', (name) => {
	const rows = named('a', 'corrupt', 'c');

	it('fails the item whose file fails, and no other, with no option set', async () => {
		const { run, upload } = await useUploads();
		const { items, errorItems } = await run(upload(name), { rows, settings: CONTINUE });

		const stored = { id: expect.any(String), remote_file_import_batch_id: expect.any(String) };
		expect(items).toMatchObject([0, 2].map((item) => ({ json: stored, pairedItem: { item } })));
		expect(errorItems).toMatchObject([
			{ json: { name: 'corrupt', error: expect.stringContaining('could not import the file') } },
		]);
	});

	it('reads nothing when the wait is switched off', async () => {
		const { run, sent, upload } = await useUploads();
		const { json } = await run(upload(name, NO_WAIT), { rows });

		expect(json).toMatchObject(Array(3).fill({ remote_file_import_batch_id: expect.any(String) }));
		expect(sent('GET', /^\/v1\/(?!token)/)).toEqual([]);
	});

	it('sends nothing again when a failed file has the node retried', async () => {
		const { credentials, run, sent, upload } = await useUploads();
		const settings = { retryOnFail: true, maxTries: 3, waitBetweenTries: 1 };
		const failed = await run(upload(name), { rows, settings });
		const retried = await retryExecution(credentials, failed, upload(name));

		expect(failed.error.message).toMatch(/could not import.*item 2/);
		expect(retried.error.message).toBe(failed.error.message);
		expect(sent('POST')).toHaveLength(name.endsWith('Many') ? 1 : 3);
	});
});

it.each(UPLOADS)('%s goes on waiting when retried after its time limit', async (name) => {
	const { credentials, run, sent, upload } = await useUploads({ importMs: 400_000 });
	const failed = await run(upload(name), { rows: named('a') });
	const { json } = await retryExecution(credentials, failed, upload(name));

	expect(failed.error.message).toContain('still being imported');
	expect(json).toMatchObject([{ filename: 'a.pdf', was_replayed: true }]);
	expect(sent('POST')).toHaveLength(1);
});

it('does not wait for a result with no file', async () => {
	const { run, sent, results } = await useUploads();
	const { json } = await run(results('create'), { rows: [{ title: 'Bloods' }] });

	expect(json).toMatchObject([{ title: 'Bloods' }]);
	expect(sent('GET', /^\/v1\/(?!token)/)).toEqual([]);
});

it('sends nothing after a refused item, and still reports an earlier file that failed', async () => {
	const { clinic, run, sent, upload } = await useUploads();
	clinic.faults.add({ ...FORBIDDEN, method: 'POST', skip: 2 });
	const { error } = await run(upload('letter.create'), { rows: named('corrupt', 'b', 'c', 'd') });

	expect(error.message).toMatch(/could not import.*\(item 1; 1 item was written\)/);
	expect(error.description).toContain('These items failed too: 3.');
	expect(sent('POST')).toHaveLength(3);
});

describe('a client that may not read', () => {
	it.each(['testResult.create', 'testResult.createMany'])(
		'the record still has the success of %s',
		async (name) => {
			const { clinic, patientId, run, sent, upload } = await useUploads();
			clinic.faults.add({ ...FORBIDDEN, method: 'GET', path: /test_results/, times: 9 });
			const { json } = await run(upload(name), { rows: files(3) });

			expect(json).toMatchObject(Array(3).fill({ title: 'Scan', patient_id: patientId.value }));
			expect(json.map(({ id }) => clinic.data.testResults.get(id as string).filename)).toEqual(
				files(3).map((row) => `${row.name}.pdf`),
			);
			expect(sent('GET', /test_results/)).toHaveLength(1);
		},
	);

	it('import batches is told that the file went, and how to go on', async () => {
		const { clinic, run, sent, upload } = await useUploads();
		clinic.faults.add({ ...FORBIDDEN, path: BATCHES, times: 9 });
		const { errorItems } = await run(upload('letter.create'), {
			rows: files(3),
			settings: CONTINUE,
		});

		const advice = /file was sent.*do not send this item again.*switch off 'Wait Until Finished'/;
		expect(errorItems).toMatchObject(
			Array(3).fill({ json: { error: expect.stringMatching(advice) } }),
		);
		expect(sent('GET')).toHaveLength(1);
	});

	it.each(['letter.create', 'letter.createMany'])(
		'import batches is not told that the stored items of %s failed',
		async (name) => {
			const { clinic, run, upload } = await useUploads();
			clinic.faults.add({ ...FORBIDDEN, path: BATCHES, times: 9 });
			const { error } = await run(upload(name), { rows: files(3) });

			expect(error.message).toContain('3 items were written');
			expect(error.description).toMatch(/were written, so do not send them again: 2, 3\.$/);
			expect(error.description).not.toContain('failed');
		},
	);
});

it("names each of a lead's files that failed", async () => {
	const { run } = await useUploads();
	const attachment = ['a.pdf', 'corrupt.pdf?key=secret', 'infected.pdf'].map((name) => ({
		fileSource: 'url',
		fileUrl: `https://files.example.com/${name}`,
	}));
	const additionalFields = { firstName: 'Ada', lastName: 'Ng', attachments: { attachment } };
	const { error } = await run(step('lead.create', { additionalFields }));

	expect(error.message.match(/attachment \d \(.*?\)/g)).toEqual([
		'attachment 2 (corrupt.pdf)',
		'attachment 3 (infected.pdf)',
	]);
});

it.each(['letter.createMany', 'testResult.createMany'])(
	"%s keeps each item's place in its batch",
	async (name) => {
		const { run, upload } = await useUploads();

		expect((await run(upload(name), { rows: files(2) })).json).toMatchObject(
			[0, 1].map((position) => ({
				position,
				remote_file_import_batch_item_id: expect.any(String),
			})),
		);
	},
);

it('waits for a batch that is not visible at first', async () => {
	const { clinic, run, upload } = await useUploads();
	clinic.faults.add({ ...FORBIDDEN, status: 404, path: BATCHES });

	expect((await run(upload('letter.create'), { rows: named('a') })).json).toMatchObject([
		{ filename: 'a.pdf' },
	]);
});

describe('a bulk run', () => {
	async function secondsFor(name, count, options, clinicOptions) {
		const { run, upload } = await useUploads(clinicOptions);
		const start = Date.now();
		const { json } = await run(upload(name, options), { rows: files(count), settings: CONTINUE });
		return { seconds: (Date.now() - start) / 1000, json };
	}

	it.each([
		['testResult.create', 90],
		['letter.create', 90],
		['testResult.createMany', 300],
		['letter.createMany', 300],
	])('of %s with %i files is slower by one wait, under the real limits', async (name, count) => {
		const clinic = { importMs: 20_000 };
		const unwatched = await secondsFor(name, count, NO_WAIT, clinic);
		const { seconds, json } = await secondsFor(name, count, {}, clinic);

		expect(json.map(({ filename }) => filename)).toEqual(files(count).map((f) => `${f.name}.pdf`));
		expect(seconds - unwatched.seconds).toBeLessThan(30);
	});

	it('reaches the time limit once when no import ever ends', async () => {
		const { seconds, json } = await secondsFor('letter.create', 10, {}, { importMs: 86_400_000 });

		expect(json).toEqual([]);
		expect(seconds).toBeGreaterThanOrEqual(300);
		expect(seconds).toBeLessThan(310);
	});

	it('gives up on a list that does not hold its records', async () => {
		const { clinic, run, sent, upload } = await useUploads({
			rateLimits: false,
			quirks: { listOrder: 'oldestFirst', maxPageSize: 1 },
		});
		await run(upload('letter.createMany'), { rows: files(9) });
		clinic.requests.length = 0;
		const { json } = await run(upload('letter.createMany'), { rows: files(20) });

		expect(json).toMatchObject(Array(20).fill({ object: 'letter' }));
		expect(sent('GET', '/v1/letters')).toHaveLength(2);
	});
});
