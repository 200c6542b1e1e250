import { createHash, randomBytes } from 'node:crypto';

import { SEED } from '../../sandbox/clinic';
import { FORBIDDEN } from '../support/mishaps';
import { byId, rowsOf, step } from '../support/steps';
import { fromRows, sharedN8n, STEP, usePractices } from './support';

const n8n = sharedN8n();
const openPractice = usePractices(n8n);

const SEVEN_MB = 7 * 1024 * 1024;
const patientId = byId(SEED.patients.sian);
const title = '={{ $json.fileName }}';
const options = { waitUntilFinished: true };
const checksum = (bytes) => createHash('sha256').update(bytes).digest('hex');

describe('in filesystem mode', () => {
	const upload = step('testResult.create', { patientId, title, fileSource: 'binary', options });

	it('keeps the checksum of a 7 MB file that is uploaded and downloaded', async () => {
		const { nodeOf } = await openPractice({ importMs: 500, scanMs: 0 });
		const bytes = randomBytes(SEVEN_MB);
		const download = step('testResult.download', { testResultId: byId('={{ $json.id }}') });

		const run = await n8n.run(
			fromRows(
				[{}],
				await n8n.filesNode({ 'scan.pdf': bytes }),
				nodeOf(upload, { name: 'Upload' }),
				nodeOf(download),
			),
		);

		const [item] = run.succeeded().items(STEP);
		expect(item.binary.data).toMatchObject({
			fileName: 'scan.pdf',
			id: expect.stringMatching(/^filesystem/),
		});
		expect(checksum(await n8n.download(item))).toBe(checksum(bytes));
	});

	it('refuses a file one byte larger, unsent', async () => {
		const { clinic, nodeOf } = await openPractice();
		const files = await n8n.filesNode({ 'scan.pdf': Buffer.alloc(SEVEN_MB + 1) });

		const { error } = await n8n.run(fromRows([{}], files, nodeOf(upload)));

		expect(error.message).toContain('larger than the 7 MB');
		expect(clinic.requests).toEqual([]);
	});

	it('attaches a file to a lead', async () => {
		const { clinic, nodeOf } = await openPractice({ importMs: 500 });
		const attachments = { attachment: [{ fileSource: 'binary', binaryPropertyName: 'data' }] };
		const additionalFields = { firstName: 'Ada', lastName: 'Quill', attachments };
		const create = step('lead.create', { additionalFields, simplify: false, options });
		const files = await n8n.filesNode({ 'referral.txt': 'Please see Ada' });

		const [lead] = (await n8n.run(fromRows([{}], files, nodeOf(create)))).succeeded().json(STEP);

		expect(String(clinic.fileBytes(lead.attachments[0].id))).toBe('Please see Ada');
	});

	it.each(['letter', 'testResult'])(
		'gives each %s of a batch as its record or its failure',
		async (resource) => {
			const { nodeOf } = await openPractice({ importMs: 500 });
			const named = resource === 'letter' ? { additionalFields: { title } } : { title };
			const create = step(`${resource}.createMany`, {
				patientId,
				fileSource: 'binary',
				options,
				...named,
			});
			const files = await n8n.filesNode({ 'a.pdf': 'A', 'corrupt.pdf': 'B', 'z.pdf': 'C' });

			const run = await n8n.run(
				fromRows([{}], files, nodeOf(create, { onError: 'continueErrorOutput' })),
			);

			expect(run.succeeded().json(STEP)).toMatchObject([
				{ title: 'a.pdf', filename: 'a.pdf' },
				{ title: 'z.pdf', filename: 'z.pdf' },
			]);
			expect(run.json(STEP, 1)).toMatchObject([
				{ fileName: 'corrupt.pdf', error: expect.stringContaining('could not import') },
			]);
		},
	);
});

it('stores 1,000 results in 10 writes under the real limits, each linked to its row', async () => {
	const { clinic, run } = await openPractice({ rateLimits: true });
	const rows = rowsOf(1000, (index) => ({ fileName: `Result ${index}` }));

	const execution = await run(step('testResult.createMany', { patientId, title }), rows);

	expect(execution.succeeded().items(STEP)).toMatchObject(
		rows.map(({ fileName }, item) => ({ json: { title: fileName }, pairedItem: { item } })),
	);
	const sent = clinic.requests.filter(
		({ path }) => path.startsWith('/v1/') && path !== '/v1/token',
	);
	expect(sent).toHaveLength(10);
});

it('waits for a report, and gives its file', async () => {
	const { clinic, run } = await openPractice({ reportMs: 1000 });
	const create = step('report.create', { additionalFields: { reportType: 'bookings' }, options });

	const [item] = (await run(create)).succeeded().items(STEP);

	expect(item.binary.data.mimeType).toBe('text/csv');
	expect(await n8n.download(item)).toEqual(clinic.fileBytes(item.json.id as string));
});

it('books one free slot, though the node is retried after the booking was made', async () => {
	const { clinic, run } = await openPractice();
	const before = clinic.data.bookings.size;
	clinic.faults.add({ ...FORBIDDEN, method: 'POST', skip: 1 });
	const serviceVariantId = byId(SEED.variants.consultation);
	const book = step('booking.create', {
		patientId: byId('={{ $json.id }}'),
		serviceVariantId,
		timing: 'nextFreeSlot',
	});
	const patients = rowsOf(2).map(() => ({ id: clinic.act.addPatient().id }));

	const execution = await run(book, patients, { retryOnFail: true, waitBetweenTries: 50 });

	const starts = execution
		.succeeded()
		.json(STEP)
		.map(({ start_time }) => start_time);
	expect(starts).toEqual([expect.any(String), expect.any(String)]);
	expect(starts[0]).not.toBe(starts[1]);
	expect(clinic.data.bookings.size - before).toBe(2);
});
