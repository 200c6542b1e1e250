import { randomUUID } from 'node:crypto';

import { SEED } from '../../../sandbox/clinic';
import { DAY, MINUTE, stamp } from '../../../sandbox/clinic/time';
import { byId, step } from '../../support/steps';
import { MODES } from './host';
import { useTriggers } from './useTriggers';

describe('importBatchFinished', () => {
	const failingUpload = step('testResult.createMany', {
		patientId: byId(SEED.patients.sian),
		title: 'Bloods',
		fileSource: 'url',
		fileUrl: 'https://files.example.com/corrupt.pdf',
	});

	it.each(MODES)(
		"sees an action's batch in which every file fails, also across a kill (%s)",
		async (mode) => {
			const { clinic, run, start, minutes } = await useTriggers({ importMs: 5 * MINUTE });
			const trigger = await start('importBatchFinished', {}, mode);
			await run(failingUpload);
			await minutes(2, trigger);
			const [{ id }] = clinic.data.importBatches.all();
			expect(trigger.ids).toEqual([]);
			expect(JSON.stringify(trigger.saved)).toContain(id);

			await trigger.restart();
			await minutes(6, trigger);

			expect(clinic.data.testResults.size).toBe(0);
			expect(trigger.items).toMatchObject([
				{ id, total_count: 1, failed_count: 1, items: [{ status: 'failed' }] },
			]);
		},
	);

	it("does not see another client's failed batch", async () => {
		const { clinic, run, host, minutes } = await useTriggers();
		const trigger = host('importBatchFinished');
		trigger.credentials = { ...clinic.addClient() };
		await trigger.activate();

		await run(failingUpload);
		await minutes(2, trigger);

		expect(clinic.data.importBatches.all()).toMatchObject([{ failed_count: 1 }]);
		expect(trigger.ids).toEqual([]);
	});

	it('fires once for a batch of many results, when its last file is done', async () => {
		const { act, start, minutes } = await useTriggers();
		const trigger = await start('importBatchFinished');
		const { id } = act.addImportBatch({ items: ['succeeded', 'succeeded', 'processing'] });
		for (let count = 0; count < 2; count++) act.addTestResult({ remote_file_import_batch_id: id });
		await minutes(10, trigger);
		expect(trigger.ids).toEqual([]);

		act.finishImportBatch(id);
		act.addTestResult({ remote_file_import_batch_id: id });
		await minutes(2, trigger);

		expect(trigger.items).toMatchObject([{ id, completed_count: 3, has_failed_item: false }]);
	});

	it('watches chosen batches without reading test results, and filters on a failure', async () => {
		const { act, start, minutes, sent } = await useTriggers();
		const [good, bad] = [1, 2].map(() => act.addImportBatch({ items: ['pending', 'pending'] }).id);
		const trigger = await start('importBatchFinished', {
			filters: { onlyWithFailures: true },
			options: { importBatchIds: `${good}, ${bad}`, onlyChosenBatches: true },
		});

		act.finishImportBatch(good);
		act.finishImportBatch(bad, ['succeeded', 'failed']);

		expect(await minutes(2, trigger)).toEqual([2, 0]);
		expect(trigger.ids).toEqual([bad]);
		expect(sent('GET', '/v1/test_results')).toEqual([]);
	});

	it('names a chosen batch that does not exist', async () => {
		const { start } = await useTriggers();
		const importBatchIds = randomUUID();

		await expect(start('importBatchFinished', { options: { importBatchIds } })).rejects.toThrow(
			`The import batch ${importBatchIds} was not found`,
		);
	});

	it('fetches a test event from more results than one poll can read', async () => {
		const { act, host } = await useTriggers({ quirks: { maxPageSize: 1 } });
		const { id } = act.addImportBatch();
		for (let count = 0; count < 40; count++) act.addTestResult({ remote_file_import_batch_id: id });

		expect((await host('importBatchFinished').fetchTestEvent()).items).toMatchObject([{ id }]);
	});
});

it('testResultCreated can wait for an item to be marked abnormal, days later', async () => {
	const { clock, act, start, minutes } = await useTriggers();
	const trigger = await start('testResultCreated', { filters: { onlyAbnormal: true } });
	const [abnormal, later] = [true, false, false].map((abnormal) => act.addTestResult({ abnormal }));
	clock.advance(5 * DAY);
	await minutes(3, trigger);
	expect(trigger.ids).toEqual([abnormal.id]);

	act.edit('testResults', later.id, { test_result_items: abnormal.test_result_items });
	await minutes(15, trigger);

	expect(trigger.ids).toEqual([abnormal.id, later.id]);
});

describe('paymentReceived', () => {
	it('fires within 15 minutes for a payment entered under an earlier day', async () => {
		const { clinic, act, start, minutes } = await useTriggers();
		const trigger = await start('paymentReceived');

		const { id } = act.addPayment({ paid_at: stamp(clinic.now() - 29 * DAY) });
		await minutes(15, trigger);

		expect(trigger.ids).toEqual([id]);
	});

	it('waits for weeks until a pending payment is paid, and leaves out a failed one', async () => {
		const { clock, act, start, minutes } = await useTriggers();
		const trigger = await start('paymentReceived');
		const [{ id }] = ['pending', 'failed'].map((status) => act.addPayment({ status }));
		clock.advance(20 * DAY);
		await minutes(17, trigger);
		expect(trigger.ids).toEqual([]);

		act.edit('payments', id, { status: 'succeeded' });
		await minutes(15, trigger);

		expect(trigger.ids).toEqual([id]);
	});
});

it('invoiceStatusChanged reports the net change between two looks', async () => {
	const { act, start, minutes } = await useTriggers();
	const [changed, restored] = [1, 2].map(() => act.addInvoice().id);
	const trigger = await start('invoiceStatusChanged');

	for (const status of ['overdue', 'paid']) act.setInvoiceStatus(changed, status);
	for (const status of ['overdue', 'unpaid']) act.setInvoiceStatus(restored, status);
	await minutes(2, trigger);

	expect(trigger.items).toMatchObject([{ id: changed, previous_status: 'unpaid', status: 'paid' }]);
});

it('leadStageChanged fires for the chosen stage, and names the one before', async () => {
	const { act, start, minutes } = await useTriggers();
	const { id } = act.addLead();
	const trigger = await start('leadStageChanged', { filters: { stageId: byId(SEED.stages.lost) } });

	for (const stage of [SEED.stages.contacted, SEED.stages.lost]) {
		act.moveLead(id, stage);
		await minutes(1, trigger);
	}

	expect(trigger.items).toMatchObject([{ stage_name: 'Lost', previous_stage_name: 'Contacted' }]);
});

it.each([
	['patientCreated', 'addPatient'],
	['leadCreated', 'addLead'],
] as const)('%s can leave out what the API created', async (event, add) => {
	const { act, start, minutes } = await useTriggers();
	const trigger = await start(event, { filters: { excludeCreatedByApi: true } });

	act[add]({ creation_source: 'api' });
	const { id } = act[add]();
	await minutes(1, trigger);

	expect(trigger.ids).toEqual([id]);
});
