import { DataDeduplicationService } from 'n8n-core';

import { SEED } from '../../../sandbox/clinic';
import { FORBIDDEN } from '../../support/mishaps';
import { processedItems } from '../../support/n8nHost';
import { byId, step, taskStep } from '../../support/steps';
import { useClinic } from '../../support/useClinic';
import { retryExecution } from '../../support/workflows';
import { fileItem } from '../actions/useRecords';

const options = { idempotencyKey: 'event' };
const REFUSAL = "An earlier run used this 'Idempotency Key' with other values";
const [ADA, BEN] = ['Ada', 'Ben'].map((name) => ({ rows: [{ name }] }));

const LOST = { kind: 'errorAfter', method: 'POST' } as const;
const NEVER_ARRIVES = { kind: 'gatewayHtml', method: 'POST' } as const;
const HOUR_MS = 3_600_000;
const contents = ({ data }) => data.tasks.all().map(({ content }) => content);

afterEach(() => jest.restoreAllMocks());

describe.each(['=Ring {{ $json.name }}', '=Ring {{ $json.name }} at {{ $now }}'])(
	'a key that an earlier run used for %s',
	(content) => {
		const write = taskStep({ content, options });
		async function afterAda() {
			const setup = await useClinic();
			await setup.run(write, ADA);
			setup.clock.advance(1000);
			return { ...setup, stored: () => setup.clinic.data.tasks.size };
		}

		it('refuses another row each time, and still knows its own', async () => {
			const { run, stored } = await afterAda();
			const others = [await run(write, BEN), await run(write, BEN)];
			const { json } = await run(write, ADA);

			for (const { error } of others) expect(error.message).toContain(REFUSAL);
			expect(json[0].was_replayed ?? json[0].already_written).toBe(true);
			expect(stored()).toBe(1);
		});

		it('refuses another row whose first try went unanswered', async () => {
			const { clinic, credentials, run } = await afterAda();
			processedItems.clear();
			clinic.faults.add({ kind: 'reply', status: 502, method: 'POST' });
			clinic.faults.add(FORBIDDEN);
			const failed = await run(write, BEN);
			const { error } = await retryExecution(credentials, failed, write);

			expect(failed.error.description).toContain('unconfirmed');
			expect(error.message).toContain('An earlier try of this item failed');
		});

		it('refuses another row where only the API remembers the key', async () => {
			const { run, stored } = await afterAda();
			processedItems.clear();

			expect((await run(write, BEN)).error.message).toContain(REFUSAL);
			expect(stored()).toBe(1);
		});

		it('refuses another row that comes twice at once', async () => {
			const { run } = await afterAda();
			const runs = await Promise.all([run(write, BEN), run(write, BEN)]);

			for (const { error } of runs) expect(error.message).toContain(REFUSAL);
		});

		it('writes neither its own row nor another once the API has forgotten it', async () => {
			const { clinic, clock, run, stored } = await afterAda();
			clinic.forgetIdempotencyKeys();
			expect((await run(write, BEN)).error.message).toContain(REFUSAL);
			clock.advance(2 * HOUR_MS);

			expect((await run(write, ADA)).json).toEqual([{ already_written: true }]);
			expect(stored()).toBe(1);
		});

		it('is unused in another clinic', async () => {
			await afterAda();
			const { clinic, run } = await useClinic();
			await run(write, ADA);

			expect(contents(clinic)).toHaveLength(1);
		});

		it('knows its row after an edit that changes nothing stored', async () => {
			const { run } = await afterAda();
			const edited = taskStep({
				content: content.replace('.name', '["name"]'),
				options: { ...options, dryRun: '={{ $now.year < 2000 }}' },
			});

			expect((await run(edited, ADA)).error).toBeUndefined();
		});

		it('leaves nothing readable in n8n', async () => {
			await afterAda();

			expect([...processedItems]).toEqual(Array(4).fill(expect.stringMatching(/ [0-9a-f]{64}$/)));
		});
	},
);

describe('what the API has not confirmed', () => {
	const write = taskStep({ content: '=Ring {{ $json.name }} at {{ $now }}', options });

	it('does not pass for written once another row has its key', async () => {
		const { clinic, credentials, run } = await useClinic();
		clinic.faults.add({ ...NEVER_ARRIVES, times: 8 });
		const failed = await run(write, ADA);
		await run(write, BEN);

		expect((await retryExecution(credentials, failed, write)).error.message).toContain(REFUSAL);
		expect((await run(write, ADA)).error.message).toContain(REFUSAL);
	});

	it('does not pass for written where the other row is unconfirmed too', async () => {
		const { clinic, credentials, run } = await useClinic();
		clinic.faults.add({ ...NEVER_ARRIVES, times: 8 });
		const failed = await run(write, ADA);
		[LOST, FORBIDDEN].forEach((fault) => clinic.faults.add(fault));
		await run(write, BEN);
		const { error } = await retryExecution(credentials, failed, write);

		expect(error.message).toContain(REFUSAL);
		expect(error.description).toContain('unconfirmed');
	});

	it('does not pass for written after a refusal that the API remembers', async () => {
		const { clinic, run } = await useClinic({ quirks: { rememberRefusals: true } });
		const bad = taskStep({ ...write.parameters, options: { ...options, extraFields: '{"x":1}' } });
		clinic.faults.add(NEVER_ARRIVES);

		expect((await run(bad, ADA)).error.description).toContain("a new 'Idempotency Key'");
		expect((await run(write, ADA)).error.message).toContain(REFUSAL);
	});

	it('does not pass for written where n8n stopped while it read its notes', async () => {
		const { clinic, run } = await useClinic();
		jest.spyOn(DataDeduplicationService.prototype, 'removeProcessed').mockResolvedValueOnce();
		clinic.faults.add(FORBIDDEN);
		await run(write, ADA);
		await run(write, ADA);

		expect(contents(clinic)).toHaveLength(1);
		expect((await run(write, ADA)).json).toEqual([{ already_written: true }]);
	});

	it('does not take away the note of a run beside it', async () => {
		const { clinic, clock, run } = await useClinic();
		clinic.faults.add(FORBIDDEN);
		await Promise.all([run(write, ADA), run(write, ADA)]);
		clock.advance(1000);

		expect((await run(write, ADA)).json).toEqual([{ already_written: true }]);
	});
});

it('is not noted for a file that the API took and then failed to import', async () => {
	const { clock, run } = await useClinic();
	const write = step('letter.create', {
		patientId: byId(SEED.patients.sian),
		fileSource: 'url',
		fileUrl: 'https://files.example.com/infected.pdf',
		options,
	});
	const first = await run(write);
	clock.advance(2 * HOUR_MS);

	for (const { error } of [first, await run(write)]) expect(error.message).toContain('malware');
});

describe('a row whose answer was lost', () => {
	const keyed = (idempotencyKey?: string) =>
		taskStep({
			content: '=Ring {{ $json.name }} {{ Math.random() }}',
			options: idempotencyKey ? { idempotencyKey } : {},
		});
	async function losingAnAnswer() {
		const setup = await useClinic();
		[LOST, FORBIDDEN].forEach((fault) => setup.clinic.faults.add(fault));
		return setup;
	}

	it.each([
		['stays', 'event', 'event'],
		['changes', '={{ $execution.id }}', '={{ $execution.id }}'],
		['is added', undefined, 'event'],
		['is removed', 'event', undefined],
	])('is found by a retry where its key %s', async (_, before, after) => {
		const { clinic, credentials, run } = await losingAnAnswer();
		const failed = await run(keyed(before), ADA);
		const { json } = await retryExecution(credentials, failed, keyed(after));

		expect(json).toMatchObject([{ content: contents(clinic)[0], already_written: true }]);
		expect(contents(clinic)).toHaveLength(1);
	});
});

it('is recognized by a retry after a crash, though an earlier node has added another time', async () => {
	const { clinic, run } = await useClinic();
	const write = taskStep({ content: '=Ring at {{ $json.at }}', options });
	const origin = { establishedAt: 1, resumeToken: 'first' };
	await run(write, { rows: [{ at: 1 }], origin });
	const settings = { onError: 'continueRegularOutput' } as const;
	const { json } = await run(write, { rows: [{ at: 2 }, { at: 3 }], origin, settings });

	expect(json).toEqual([{ already_written: true }, { error: expect.stringContaining('Item 1') }]);
	expect((await run(write, { rows: [{ at: 2 }] })).error.message).toContain(REFUSAL);
	expect(contents(clinic)).toHaveLength(1);
});

describe('in a node that reads the clock', () => {
	const due = (dueDate: string, content = 'Ring') => taskStep({ content, dueDate, options });

	it.each([
		[due('={{ $now }}', 'Ring Ada'), due('={{ $now }}', 'Cancel Ben')],
		[due('2027-07-01', '=Ring Ada {{ $now }}'), due('2027-07-01', '=Cancel Ben {{ $now }}')],
		[due("={{ DateTime.fromISO('2027-07-01') }}"), due("={{ DateTime.fromISO('2027-07-02') }}")],
		[due('={{ $now.plus({ days: 1 }) }}'), due('={{ $now.plus({ days: 2 }) }}')],
	])('an edit of what is stored makes another row (%#)', async (before, after) => {
		const { run } = await useClinic();
		await run(before);

		expect((await run(after)).error.message).toContain(REFUSAL);
	});

	it.each([
		"[0].map((at) => $('Input').itemMatching(at).json.name).join() + $now",
		"['Input'].map((name) => $(name).first().json.name).join() + $now",
		"['Input'].map((name) => $node[name].json.name).join() + Date.now()",
		"(() => { const input = $('Input'); return input.item.json.name + new Date().getTime() })()",
		"($now.year > 2010 ? $json.name : 'Nobody') + $now",
		"$json.name + '2020-01-01'.toDateTime().diffToNow('seconds').toFixed(3) + $execution.id",
		'JSON.stringify({ who: $json.name, $now })',
	])('%s tells its own row from another', async (code) => {
		const { clock, run } = await useClinic();
		const write = due('2027-07-01', `={{ ${code} }}`);
		await run(write, ADA);
		clock.advance(1000);

		expect((await run(write, ADA)).json).toEqual([{ already_written: true }]);
		expect((await run(write, BEN)).error.message).toContain(REFUSAL);
	});
});

it('is free for a corrected row after a refusal', async () => {
	const { clinic, run } = await useClinic();
	const write = taskStep({ content: '=Ring {{ $json.name }} at {{ $now }}', options });
	clinic.faults.add(FORBIDDEN);
	await run(write, ADA);

	expect((await run(write, BEN)).error).toBeUndefined();
	expect((await run(write, ADA)).error.message).toContain(REFUSAL);
});

it('takes the same row twice in one run, though its text changes', async () => {
	const { run } = await useClinic();
	const write = taskStep({ content: '=Ring {{ $json.name }} {{ Math.random() }}', options });
	const rows = [...ADA.rows, ...ADA.rows, ...BEN.rows];
	const { json } = await run(write, { rows, settings: { onError: 'continueRegularOutput' } });

	expect(json.slice(1)).toEqual([
		{ already_written: true },
		{ error: expect.stringContaining("Item 1 has the same 'Idempotency Key'") },
	]);
});

it('refuses another file of the same name and size', async () => {
	const { run } = await useClinic();
	const write = step('letter.create', { patientId: byId(SEED.patients.sian), options });
	const [file, other] = [fileItem('a.pdf'), fileItem('a.pdf')];
	other.binary.data.data = Buffer.from(file.binary.data.data, 'base64')
		.reverse()
		.toString('base64');
	await run(write, { items: [file] });

	expect((await run(write, { items: [other] })).error.message).toContain(REFUSAL);
});

it('knows the same file in another binary field', async () => {
	const { run } = await useClinic();
	const letter = { patientId: byId(SEED.patients.sian), options };
	const file = fileItem('a.pdf');
	await run(step('letter.create', letter), { items: [file] });

	const { json } = await run(step('letter.create', { ...letter, binaryPropertyName: 'other' }), {
		items: [{ ...file, binary: { other: file.binary.data } }],
	});

	expect(json).toEqual([{ already_written: true }]);
});

describe('of a booking', () => {
	const book = (parameters) =>
		step('booking.create', {
			patientId: byId(SEED.patients.sian),
			serviceVariantId: byId(SEED.variants.consultation),
			options,
			...parameters,
		});

	it('knows its row, though the next free slot is another by then', async () => {
		const { clinic, clock, run } = await useClinic();
		await run(book({ timing: 'nextFreeSlot' }));
		const booked = clinic.data.bookings.size;
		clock.advance(60_000);

		expect((await run(book({ timing: 'nextFreeSlot' }))).error).toBeUndefined();
		expect(clinic.data.bookings.size).toBe(booked);
	});

	it('does not pass its visit off as one at another time', async () => {
		const { run } = await useClinic();
		await run(book({ startTime: '2040-07-02 10:00' }));
		const { error, json } = await run(book({ startTime: '2040-07-02 10:05' }));

		expect(json).toEqual([]);
		expect(error).toBeDefined();
	});
});
