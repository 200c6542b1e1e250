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

beforeEach(() => processedItems.clear());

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
			clinic.faults.add({ kind: 'reply', status: 502, method: 'POST' });
			clinic.faults.add(FORBIDDEN);
			const failed = await run(write, BEN);
			const { error } = await retryExecution(credentials, failed, write);

			expect(failed.error.description).toContain('unconfirmed');
			expect(error.message).toContain(REFUSAL);
		});

		it('refuses another row where only the API remembers the key', async () => {
			const { run, stored } = await afterAda();
			processedItems.clear();

			expect((await run(write, BEN)).error.message).toContain(REFUSAL);
			expect(stored()).toBe(1);
		});

		it('leaves nothing readable in n8n', async () => {
			await afterAda();

			expect([...processedItems]).toEqual(Array(2).fill(expect.stringMatching(/ [0-9a-f]{64}$/)));
		});
	},
);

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
