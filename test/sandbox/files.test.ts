import { randomBytes } from 'node:crypto';
import { SEED } from '../../sandbox/clinic';
import { open, refusal } from './caller';

const RESULT = { patient_id: SEED.patients.wei, title: 'Lipids' };
const upload = (bytes, filename = 'lipids.pdf') => ({
	...RESULT,
	filename,
	file_base64: bytes.toString('base64'),
});
const remote = (name) => ({ ...RESULT, file_url: `https://example.com/${name}` });

describe('uploads', () => {
	it('links to a file only once it has been imported and scanned', async () => {
		const { clinic, api, wait } = await open();
		const bytes = randomBytes(300);
		const { id, remote_file_import_batch_id } = (await api.post('/test_results', upload(bytes)))
			.body;
		const look = async () => [
			(await api.get(`/remote_file_import_batches/${remote_file_import_batch_id}`)).body
				.completed_count,
			(await api.get(`/test_results/${id}`)).body.download_url,
		];
		expect(await look()).toEqual([0, null]);
		wait(3999);
		expect(await look()).toEqual([1, null]);
		wait(1);
		const [, url] = await look();
		expect(Buffer.from(await (await fetch(url)).arrayBuffer())).toEqual(bytes);
		expect(clinic.requests[1].body.file_base64).toBe(400);
		expect(clinic.requests.at(-1).host).toBe('files');
	});

	it('takes 7 MB and not a byte more', async () => {
		const { clinic, api } = await open({ importMs: 0 });
		const size = 7 * 1024 * 1024;
		const { id } = (await api.post('/letters', upload(Buffer.alloc(size)))).body;
		expect(clinic.fileBytes(id).length).toBe(size);
		const over = await api.post('/letters', upload(Buffer.alloc(size + 1)));
		expect(refusal(over)).toEqual([422, 'file_base64']);
	});

	it.each([
		[{}, 'file_url'],
		[{ file_url: 'http://example.com/a.pdf' }, 'file_url'],
		[{ file_base64: 'AAAA' }, 'filename'],
		[{ file_base64: 'data:,AA', filename: 'a' }, 'file_base64'],
		[{ file_base64: 'AAAA', filename: 'a', file_url: 'https://example.com/a' }, 'file_url'],
	])('refuses a letter with %j', async (file, param) => {
		const { api } = await open();
		expect(refusal(await api.post('/letters', { ...RESULT, ...file }))).toEqual([422, param]);
	});

	it("attaches a lead's files", async () => {
		const { api } = await open({ importMs: 0, scanMs: 0 });
		const attachments = [{ file_url: 'https://example.com/referral.pdf' }];
		const lead = (await api.post('/leads', { first_name: 'A', last_name: 'B', attachments })).body;
		expect(lead.links.remote_file_import_batch).toContain(lead.remote_file_import_batch_id);
		const [attached] = (await api.get(`/leads/${lead.id}`)).body.attachments;
		expect(attached.filename).toBe('referral.pdf');
		expect(await (await fetch(attached.download_url)).text()).toMatch(/^%PDF/);
	});
});

describe('batches', () => {
	it('imports only the items with files, at positions of their own', async () => {
		const { clinic, api, wait } = await open();
		const items = [RESULT, remote('infected.pdf'), RESULT, remote('fine.pdf')];
		const { status, body } = await api.post('/test_result_batches', { items });
		expect(status).toBe(202);
		expect(body.items.map((item) => item.status)).toEqual([
			'succeeded',
			'pending',
			'succeeded',
			'pending',
		]);
		wait(60_000);
		const batch = (await api.get(`/remote_file_import_batches/${body.remote_file_import_batch.id}`))
			.body;
		expect(batch).toMatchObject({ total_count: 2, completed_count: 1, failed_count: 1 });
		expect(batch.items).toMatchObject([
			{ id: body.items[1].remote_file_import_batch_item_id, position: 0, status: 'failed' },
			{ id: body.items[3].remote_file_import_batch_item_id, position: 1, status: 'succeeded' },
		]);
		expect(clinic.data.testResults.get(batch.items[1].created_resource_id)).toMatchObject({
			filename: 'fine.pdf',
			created_at: '2027-03-26T08:00:02Z',
		});
	});

	it('stores up to 100 items, all or none', async () => {
		const { clinic, api } = await open();
		const before = clinic.data.testResults.size;
		const send = (items) => api.post('/test_result_batches', { items });
		expect(refusal(await send([RESULT, { ...RESULT, title: ' ' }]))).toEqual([
			422,
			'items[1].title',
		]);
		expect(refusal(await send(Array(101).fill(RESULT)))).toEqual([422, 'items']);
		expect((await send(Array(100).fill(RESULT))).status).toBe(201);
		expect(clinic.data.testResults.size).toBe(before + 100);
	});
});

it('writes a report as CSV, in which text stays text', async () => {
	const { clinic, api, wait } = await open();
	const lead = clinic.act.addLead({ first_name: '=1+1', last_name: 'Lee, "Jo"' });
	const days = { start_date: '2027-03-26', end_date: '2027-03-26' };
	const { body } = await api.post('/reports', { report_type: 'leads_and_enquiries', ...days });
	expect(body).toMatchObject({ status: 'processing', attachment_url: null });
	wait(2000);
	const { attachment_url } = (await api.get(`/expirable_files/${body.id}`)).body;
	expect((await (await fetch(attachment_url)).text()).split('\r\n')).toEqual([
		'created_at,first_name,last_name,lead_type,id',
		`2027-03-26T08:00:00Z,'=1+1,"Lee, ""Jo""",inquiry,${lead.id}`,
		'',
	]);
});

it('serves a link from another origin, unaltered, without a token and for 15 minutes', async () => {
	const { clinic, api, wait } = await open();
	const url = (await api.get(`/letters/${SEED.letters.clinic}`)).body.download_url;
	expect(new URL(url).origin).not.toBe(clinic.url);
	expect((await fetch(url)).status).toBe(200);
	expect((await fetch(`${url}0`)).status).toBe(403);
	expect((await fetch(url, { headers: { authorization: `Bearer ${api.token}` } })).status).toBe(
		400,
	);
	wait(15 * 60_000 + 1);
	expect((await fetch(url)).status).toBe(403);
});
