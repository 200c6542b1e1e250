import { randomBytes } from 'node:crypto';

import { byId, step } from '../../support/steps';
import { useClinic } from '../../support/useClinic';
import { retryExecution } from '../../support/workflows';
import { CONTINUE, fileItem, MB, NO_WAIT, useRecords } from './useRecords';

describe('uploads and downloads', () => {
	it('returns the bytes that were uploaded, and never shows the file host the token', async () => {
		const { clinic, clock, run, results } = await useRecords();
		const content = randomBytes(50_000);
		const uploaded = await run(results('create', { fileSource: 'binary' }), {
			items: [fileItem('bloods.pdf', content)],
		});
		clock.advance(10_000);
		const { items } = await run(
			step('testResult.download', {
				testResultId: byId(uploaded.json[0].id),
				binaryPropertyName: 'report',
			}),
		);

		expect(items[0].binary.report).toMatchObject({
			data: content.toString('base64'),
			fileName: 'bloods.pdf',
		});
		expect(
			clinic.requests
				.filter(({ host }) => host === 'files')
				.map(({ headers }) => headers.authorization),
		).toEqual([undefined]);
	});

	it.each([
		['larger than the 7 MB', [fileItem('big.pdf', Buffer.alloc(7 * MB + 1))]],
		['is empty', [fileItem('empty.pdf', Buffer.alloc(0))]],
		["binary file 'data'", [{ json: { title: 'No file' } }]],
	])('refuses unsent: %s', async (message, items) => {
		const { clinic, run, results } = await useRecords();
		const { error } = await run(results('create', { fileSource: 'binary' }), { items });

		expect(error.message).toContain(message);
		expect(clinic.requests).toEqual([]);
	});

	it('says that a file is still being scanned, still being generated, or not there', async () => {
		const { clock, run, results } = await useRecords({
			importMs: 0,
			scanMs: 60_000,
			reportMs: 60_000,
		});
		const scanned = await run(results('create', { fileSource: 'binary' }), {
			items: [fileItem('a.pdf')],
		});
		const bare = await run(results('create'), { rows: [{ title: 'Bare' }] });
		const report = await run(
			step('report.create', { additionalFields: { reportType: 'bookings' }, options: NO_WAIT }),
		);
		clock.advance(1000);
		const messageOf = async (what) => (await run(what)).error.message;

		expect(
			await messageOf(step('testResult.download', { testResultId: byId(scanned.json[0].id) })),
		).toContain('still being scanned');
		expect(
			await messageOf(step('testResult.download', { testResultId: byId(bare.json[0].id) })),
		).toContain('has no file');
		expect(await messageOf(step('file.download', { fileId: byId(report.json[0].id) }))).toContain(
			'still being generated',
		);
	});

	it('follows a redirect without the token, and refuses a link that is not HTTPS', async () => {
		const { clinic, run } = await useClinic();
		const download = step('letter.download', { letterId: byId(clinic.data.letters.all()[0].id) });
		const linkTo = (download_url) =>
			clinic.faults.add({ kind: 'reply', status: 200, body: { download_url } });
		linkTo(`${clinic.url}/moved`);
		clinic.faults.add({
			kind: 'reply',
			path: '/moved',
			status: 302,
			headers: { location: '/here.txt' },
			body: '',
		});
		const headers = { 'content-type': 'text/plain' };
		clinic.faults.add({ kind: 'reply', path: '/here.txt', headers, body: 'Dear Doctor' });
		const moved = await run(download);
		linkTo('file:///letter.pdf');
		const refused = await run(download);

		expect(Buffer.from(moved.items[0].binary.data.data, 'base64').toString()).toBe('Dear Doctor');
		expect(
			clinic.requests
				.filter(({ path }) => /moved|here/.test(path))
				.map(({ headers }) => headers.authorization),
		).toEqual([undefined, undefined]);
		expect(refused.error.message).toContain('not a public HTTPS address');
	});

	it('attaches files to a lead, and names the lead when one fails', async () => {
		const { run } = await useClinic();
		const attachment = [
			{ fileSource: 'binary', binaryPropertyName: 'data' },
			{ fileSource: 'url', fileUrl: 'https://files.example.com/referral.pdf' },
		];
		const create = step('lead.create', {
			additionalFields: { firstName: 'Ada', lastName: 'Test', attachments: { attachment } },
			simplify: false,
		});
		const { json, errorItems } = await run(create, {
			items: [fileItem('scan.pdf'), fileItem('corrupt.pdf')],
			settings: CONTINUE,
		});

		expect(json[0].attachments.map(({ filename }) => filename)).toEqual([
			'scan.pdf',
			'referral.pdf',
		]);
		expect(errorItems[0].json.error).toMatch(
			/could not import.*The write itself went through.*the lead [0-9a-f-]{36}/,
		);
	});

	it('does not pass a failed import off as written when it is retried with another file', async () => {
		const { credentials, run, results } = await useRecords();
		const from = (name) =>
			results('create', {
				fileSource: 'url',
				fileUrl: `https://files.example.com/${name}.pdf`,
			});
		const failed = await run(from('corrupt'), { rows: [{ title: 'Bloods' }] });
		const retried = await retryExecution(credentials, failed, from('good'));

		expect(failed.error.message).toMatch(/could not import.*0 items were written/);
		expect(retried.error.message).toContain('An earlier try of this item failed');
	});
});

describe('waiting', () => {
	it('gives the files of an import batch as records and failures', async () => {
		const { run, results } = await useRecords();
		const pending = await run(results('createMany', { fileSource: 'binary', options: NO_WAIT }), {
			items: [fileItem('a.pdf'), fileItem('corrupt.pdf')],
		});
		const importBatchId = byId(pending.json[0].remote_file_import_batch_id);
		const { json, errorItems } = await run(step('importBatch.wait', { importBatchId }), {
			settings: CONTINUE,
		});

		expect(json).toMatchObject([{ object: 'test_result', title: 'a.pdf' }]);
		expect(errorItems[0].json.error).toContain('File 2 of 2: The API could not import');
	});

	it('ends at the time limit, saying that the write stands', async () => {
		const { run, results } = await useRecords({ importMs: 3_600_000 });
		const started = Date.now();
		const { error } = await run(
			results('create', { fileSource: 'binary', options: { maxWaitSeconds: 45 } }),
			{ items: [fileItem('a.pdf')] },
		);

		expect(error.message).toMatch(/still being imported.*1 item was written/);
		expect(error.description).toContain('do not send this item again');
		expect(Date.now() - started).toBeGreaterThanOrEqual(45_000);
		expect(Date.now() - started).toBeLessThan(55_000);
	});

	it('gives a report as its file', async () => {
		const { run } = await useClinic();
		const { items } = await run(
			step('report.create', { additionalFields: { reportType: 'bookings' } }),
		);

		expect(items[0].json.status).toBe('succeeded');
		expect(items[0].binary.data).toMatchObject({
			mimeType: 'text/csv',
			fileName: expect.stringMatching(/\.csv$/),
		});
	});
});

it("waits for a report's file, unless told not to", async () => {
	const { run } = await useClinic();
	const report = (options = {}) => step('report.create', { options });
	const hasFile = async (what) => Boolean((await run(what)).items[0].binary?.data);

	expect(await hasFile(report())).toBe(true);
	expect(await hasFile(report(NO_WAIT))).toBe(false);
});
