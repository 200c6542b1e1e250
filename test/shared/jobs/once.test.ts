import { SEED } from '../../../sandbox/clinic';
import { operations } from '../../support/catalog';
import { FORBIDDEN } from '../../support/mishaps';
import { byId, rowsOf, step, taskStep } from '../../support/steps';
import { useClinic } from '../../support/useClinic';
import { retryExecution } from '../../support/workflows';
import { fileItem, useRecords } from '../actions/useRecords';

// Nothing here may rest on what is worked out about sub-workflows, which has tests of its own.
jest.mock('../../../nodes/shared/jobs/once/subWorkflows', () => ({}));
jest.mock('../../../nodes/shared/jobs/once/subWorkflows/rootRun', () => {
	throw new Error('RootRun is disabled');
});

const contents = ({ data }) => data.tasks.all().map(({ content }) => content);
const keysOf = (requests) => requests.map(({ headers }) => headers['idempotency-key']);
const RETRY_ON_FAIL = { retryOnFail: true, maxTries: 2, waitBetweenTries: 1 };
const DRY = { options: { dryRun: true } };

describe('a row that is known to be written', () => {
	it('is not sent again, and is output again as replayed', async () => {
		const { clinic, credentials, run, sent } = await useClinic({ rateLimits: false });
		clinic.faults.add({ ...FORBIDDEN, skip: 45 });
		const failed = await run(taskStep(), { rows: rowsOf(50) });
		clinic.forgetIdempotencyKeys();
		const { json } = await retryExecution(credentials, failed, taskStep());

		expect(sent('POST')).toHaveLength(51);
		expect(json.map(({ id }) => id)).toEqual(clinic.data.tasks.all().map(({ id }) => id));
		expect(json.map(({ was_replayed }) => was_replayed).slice(44, 46)).toEqual([true, undefined]);
	});

	it('is not sent again by Create Many either', async () => {
		const { clinic, credentials, run, results, stored } = await useRecords();
		const rows = rowsOf(150, (index) => ({ title: `Result ${index}` }));
		clinic.faults.add({ ...FORBIDDEN, skip: 1 });
		const failed = await run(results('createMany'), { rows });
		clinic.forgetIdempotencyKeys();
		const { json } = await retryExecution(credentials, failed, results('createMany'));

		expect(stored()).toBe(150);
		expect(json).toMatchObject(rows);
	});

	it('is not deleted again', async () => {
		const { clinic, credentials, run, sent } = await useClinic();
		const remove = step('list.delete', { listId: byId('={{ $json.id }}') });
		clinic.faults.add({ ...FORBIDDEN, method: 'DELETE', skip: 1 });
		const failed = await run(remove, { rows: Object.values(SEED.lists).map((id) => ({ id })) });
		const { json } = await retryExecution(credentials, failed, remove);

		expect(sent('DELETE', `/v1/lists/${SEED.lists.waiting}`)).toHaveLength(1);
		expect(json).toEqual([{ deleted: true }, { deleted: true }]);
	});
});

describe('a retry after a crash', () => {
	const ORIGIN = { establishedAt: 1_800_000_000_000, resumeToken: 'first' };

	it('writes only the rows that are new, though they have been read again in another order', async () => {
		const { clinic, run } = await useClinic();
		const rows = (...indexes) => indexes.map((index) => ({ index }));
		const write = taskStep({ content: '=Task {{ $json.index }}', dueDate: '={{ $now }}' });
		await run(write, { rows: rows(1, 2, 2), origin: ORIGIN });
		await run(write, { rows: rows(3, 2, 1, 2, 2), origin: ORIGIN });

		expect(contents(clinic)).toEqual(['Task 1', 'Task 2', 'Task 2', 'Task 3', 'Task 2']);
	});

	it.each([
		'{{ $json.date.trim() }}',
		'{{ DateTime.fromISO($json["date"]).toISODate() }}',
		"{{ $('Input').item.json.date + ' seen ' + $now }}",
		'{{ $input.all()[$itemIndex].json.date + $today }}',
		"{{ $('Input').itemMatching($itemIndex).json.date + $now }}",
		"{{ $node['Input'].json.date + Math.random() }}",
		'{{ `${$json.date} at ${$now}` }}',
		"{{ ['date'].map((name) => $json[name] + $now).join() }}",
	])('tells rows apart by what %s reads', async (expression) => {
		const { clinic, run } = await useClinic();
		const write = taskStep({ content: `=${expression}` });
		const [first, second] = [{ date: '2027-07-01' }, { date: '2027-07-02' }];
		await run(write, { rows: [first], origin: ORIGIN });
		await run(write, { rows: [second, first], origin: ORIGIN });

		expect(contents(clinic).map((text) => text.slice(0, 10))).toEqual([first.date, second.date]);
	});

	it('tells rows apart by their files, where the text holds $now', async () => {
		const { run, sent } = await useClinic();
		const write = step('letter.create', {
			patientId: byId(SEED.patients.sian),
			additionalFields: { title: '=Letter of {{ $now }}' },
			waitUntilFinished: false,
		});
		await run(write, { items: [fileItem('a.pdf')], origin: ORIGIN });
		await run(write, { items: [fileItem('b.pdf'), fileItem('a.pdf')], origin: ORIGIN });

		const [a, b, again] = keysOf(sent('POST'));
		expect([b === a, again === a]).toEqual([false, true]);
	});

	it('finds the key that a row took after a refusal which the API remembers', async () => {
		const { clinic, credentials, run } = await useClinic({ quirks: { rememberRefusals: true } });
		const id = '3f2b8c1e-5a47-4d09-9b6e-7c1d2e3f4a5b';
		const write = taskStep({ additionalFields: { patientId: byId(id) } });
		const failed = await run(write, { origin: ORIGIN });
		clinic.act.addPatient({ id });
		await retryExecution(credentials, failed, write);
		const { json } = await run(write, { origin: ORIGIN });

		expect(failed.error).toBeDefined();
		expect(json).toMatchObject([{ patient_id: id, was_replayed: true }]);
		expect(contents(clinic)).toHaveLength(1);
	});

	it('does not take a stored booking for a clash with itself', async () => {
		const { clinic, credentials, run } = await useClinic();
		const book = step('booking.create', {
			patientId: byId(SEED.patients.sian),
			serviceVariantId: byId(SEED.variants.consultation),
			startTime: '2040-07-02 10:00',
			options: { onlyFreeSlot: true },
		});
		const before = clinic.data.bookings.size;
		clinic.faults.add({ kind: 'errorAfter', method: 'POST', path: '/v1/bookings' });
		clinic.faults.add({ ...FORBIDDEN, method: 'POST', path: '/v1/bookings' });
		const crashed = await run(book, { origin: ORIGIN });
		crashed.run.data.executionData.contextData = {};
		const { json } = await retryExecution(credentials, crashed, book);

		expect(json).toMatchObject([{ start_time: '2040-07-02T09:00:00Z', was_replayed: true }]);
		expect(clinic.data.bookings.size).toBe(before + 1);
	});

	it('does not pass off a batch with other rows as written', async () => {
		const { run, results, stored } = await useRecords();
		const rows = (...titles) => titles.map((title) => ({ title }));
		await run(results('createMany'), { rows: rows('A', 'B'), origin: ORIGIN });
		const { error } = await run(results('createMany'), { rows: rows('A', 'C'), origin: ORIGIN });

		expect(error.message).toContain('sent a different batch');
		expect(stored()).toBe(2);
	});

	it('does not pass it off at the next try either', async () => {
		const { run, results } = await useRecords();
		const rows = (...titles) => titles.map((title) => ({ title }));
		await run(results('createMany'), { rows: rows('A', 'B'), origin: ORIGIN });
		const again = { rows: rows('A', 'C'), origin: ORIGIN, settings: RETRY_ON_FAIL };

		expect((await run(results('createMany'), again)).error.description).toContain('unconfirmed');
	});

	it.each([
		['n8n 2', ['first', 'second']],
		['n8n 1', [undefined, undefined]],
	])('is told from another execution of the same millisecond on %s', async (_, tokens) => {
		const { clinic, run } = await useClinic();
		for (const resumeToken of tokens) await run(taskStep(), { origin: { ...ORIGIN, resumeToken } });

		expect(contents(clinic)).toHaveLength(2);
	});
});

describe('updates to one record', () => {
	it.each([{}, { idempotencyKey: '={{ $json.city }}' }])(
		'end as the last where Retry On Fail sends the first after it, with options %j',
		async (options) => {
			const { clinic, run, sent } = await useClinic();
			const { sian, wei } = SEED.patients;
			const move = step('patient.update', {
				patientId: byId('={{ $json.id }}'),
				updateFields: { city: '={{ $json.city }}' },
				options,
			});
			clinic.faults.add({ ...FORBIDDEN, method: 'PATCH' });
			await run(move, {
				rows: [
					{ id: sian, city: 'Ayr' },
					{ id: wei, city: 'Hull' },
					{ id: sian, city: 'Bath' },
				],
				settings: { ...RETRY_ON_FAIL, onError: 'continueRegularOutput' },
			});

			expect(clinic.data.patients.get(sian).city).toBe('Bath');
			expect(sent('PATCH', `/v1/patients/${wei}`)).toHaveLength(1);
		},
	);
});

describe('keys', () => {
	it("of the user's own must not be blank", async () => {
		const { run } = await useClinic();
		const write = taskStep({ options: { idempotencyKey: '={{ $json.missing }}' } });

		expect((await run(write)).error.message).toContain("'Idempotency Key' is empty");
		expect((await run(write, { rows: [{ missing: 'given' }] })).error).toBeUndefined();
	});

	it('differ between two nodes of one execution', async () => {
		const { run, sent } = await useClinic();
		const origin = { establishedAt: 1, resumeToken: 'same' };
		for (const id of ['first', 'second']) await run(taskStep(), { origin, settings: { id } });

		expect(new Set(keysOf(sent('POST'))).size).toBe(2);
	});

	it.each([1, 2])(
		"of the user's own are each workflow's own, on node version %d",
		async (version) => {
			const { clinic, run } = await useClinic();
			const write = { ...taskStep({ options: { idempotencyKey: 'event' } }), version };
			for (const workflowId of ['original', 'copy', 'copy']) await run(write, { workflowId });

			expect(contents(clinic)).toHaveLength(2);
		},
	);
});

describe('bad rows under Stop Workflow', () => {
	const write = taskStep({ content: '={{ $json.text }}', dueDate: '={{ $json.due }}' });
	const good = { text: 'Call', due: '01/07/2027' };
	const rows = [good, { ...good, text: '' }, good, { ...good, due: 'soon' }, { ...good, due: '?' }];

	it.each([1, 2])(
		'are all named before anything is written, on node version %d',
		async (version) => {
			const { run, sent } = await useClinic();
			const { error } = await run({ ...write, version }, { rows });

			expect(error.message).toBe("'Content' is empty (item 2; 0 items were written)");
			expect(error.description).toContain("'Due Date' is not a date (items 4, 5)");
			expect(sent('POST')).toEqual([]);
		},
	);
});

describe('a dry run', () => {
	it('is offered by every write', () => {
		const lacking = operations
			.filter(({ endpoint }) => endpoint.method !== 'GET')
			.filter(({ fields }) => !JSON.stringify(fields).includes('"name":"dryRun"'));

		expect(lacking.map(({ name }) => name)).toEqual([]);
	});

	it('shows what would be sent, look-ups included, and leaves the real run as it was', async () => {
		const { run, sent } = await useClinic();
		const book = (dryRun) =>
			step('booking.create', {
				patientId: byId('={{ $json.patient }}'),
				serviceVariantId: byId(SEED.variants.consultation),
				timing: 'nextFreeSlot',
				fromDate: '2040-07-02',
				options: { dryRun, idempotencyKey: '={{ $json.patient }}' },
			});
		const rows = [SEED.patients.sian, SEED.patients.wei].map((patient) => ({ patient }));
		const { json } = await run(book(true), { rows });
		expect(sent('POST')).toEqual([]);

		await run(book(false), { rows });
		expect(json).toEqual(
			sent('POST').map(({ method, path, body }) => ({
				dry_run: true,
				summary: expect.any(String),
				method,
				path,
				body,
			})),
		);
	});

	it.each([
		step('list.delete', { listId: byId(SEED.lists.waiting), ...DRY }),
		step('token.revoke', DRY),
		step('letter.createMany', { patientId: byId(SEED.patients.sian), ...DRY }),
		step('letter.create', { patientId: byId(SEED.patients.sian), ...DRY }),
	])(
		'of $parameters.resource $parameters.operation writes nothing, and outputs no file',
		async (write) => {
			const { clinic, run } = await useClinic();
			const file = fileItem('a.pdf');
			const { json } = await run(write, { items: [file, file] });

			expect(json).toMatchObject([{ dry_run: true }, { dry_run: true }]);
			expect(JSON.stringify(json)).not.toContain(file.binary.data.data);
			const calls = clinic.requests.filter(({ path }) => path !== '/oauth/token');
			expect(calls.filter(({ method }) => method !== 'GET')).toEqual([]);
		},
	);

	it('is never taken for a real run because its switch is blank', async () => {
		const { run, sent } = await useClinic();
		const { error } = await run(taskStep({ options: { dryRun: '={{ $json.missing }}' } }));

		expect(error.message).toContain("'Dry Run' is empty");
		expect(sent('POST')).toEqual([]);
	});
});
