import { randomUUID } from 'node:crypto';

import { SEED } from '../../../sandbox/clinic';
import { DAY, HOUR, MINUTE, stamp } from '../../../sandbox/clinic/time';
import { byId, step } from '../../support/steps';
import { changingLists, MODES } from './host';
import { eventIds, many, sorted, useTriggers } from './useTriggers';

describe('importBatchFinished', () => {
	const failingUpload = step('testResult.createMany', {
		patientId: byId(SEED.patients.sian),
		title: 'Bloods',
		fileSource: 'url',
		fileUrl: 'https://files.example.com/corrupt.pdf',
		options: { waitUntilFinished: false },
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

	it('takes no requests from a trigger of test results, however many batches it watches', async () => {
		const { act, start, minutes } = await useTriggers();
		const ids = many(6, () => act.addImportBatch({ items: ['pending'] }).id);
		const options = { importBatchIds: ids.join(), onlyChosenBatches: true };
		const batches = await start('importBatchFinished', { options });
		const results = await start('testResultCreated', { options: { maxRequests: 5 } });
		await minutes(1, results);

		const { id } = act.addTestResult();
		await minutes(1, batches, results);

		expect(results.ids).toEqual([id]);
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

it('testResultCreated fires once for an item that is marked abnormal after 8 weeks', async () => {
	const { clinic, clock, act, start, minutes } = await useTriggers();
	act.addTestResult({ abnormal: true, created_at: stamp(clinic.now() - 20 * DAY) });
	const trigger = await start('testResultCreated', { filters: { onlyAbnormal: true } });
	const [abnormal, later] = [true, false, false].map((abnormal) => act.addTestResult({ abnormal }));

	for (let day = 0; day < 70; day += 2) {
		if (day === 56)
			act.edit('testResults', later.id, { test_result_items: abnormal.test_result_items });
		if (day === 30) await trigger.restart();
		await minutes(1, trigger);
		clock.advance(2 * DAY);
	}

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

	const STATUSES = ['paid', 'partially_refunded', 'scheduled', 'refunded', 'on_hold'];

	it.each([
		[{}, ['paid', 'partially_refunded']],
		[{ extraStatuses: 'On hold, refunded' }, ['on_hold', 'paid', 'partially_refunded', 'refunded']],
	])('with the options %j fires for %j', async (options, expected) => {
		const { act, start, minutes } = await useTriggers();
		const trigger = await start('paymentReceived', { options });

		for (const status of STATUSES) act.addPayment({ status });
		await minutes(1, trigger);

		expect(sorted(trigger.items.map(({ status }) => status))).toEqual(expected);
	});

	it('does not fire for money from before the start that is disputed, or given another date', async () => {
		const { clinic, act, start, minutes } = await useTriggers();
		const created_at = stamp(clinic.now() - HOUR);
		const [disputed, redated] = many(2, () => act.addPayment({ created_at }).id);
		const trigger = await start('paymentReceived');

		for (const status of ['disputed', 'paid']) {
			act.edit('payments', disputed, { status });
			await minutes(1, trigger);
			act.edit('payments', redated, { paid_at: stamp(clinic.now()) });
		}

		expect(trigger.ids).toEqual([]);
	});

	it('fires for a payment that was pending when the workflow was switched on', async () => {
		const { clinic, act, start, minutes } = await useTriggers();
		const { id } = act.addPayment({ status: 'pending', created_at: stamp(clinic.now() - 3 * DAY) });
		const trigger = await start('paymentReceived');

		act.edit('payments', id, { status: 'paid' });
		await trigger.restart();
		await minutes(31, trigger);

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

it('paymentRefunded fires for each refund, once it has succeeded', async () => {
	const { clinic, act, start, minutes } = await useTriggers();
	const { id } = act.addPayment();
	const trigger = await start('paymentRefunded');

	act.refundPayment(id, { amount: 100 });
	const { refunds } = act.refundPayment(id, { amount: 200, status: 'pending' });
	await minutes(1, trigger);
	expect(trigger.ids).toEqual([id]);
	const succeeded = { ...refunds[1], status: 'succeeded', succeeded_at: stamp(clinic.now()) };
	act.edit('payments', id, { refunds: [refunds[0], succeeded] });
	await minutes(2, trigger);

	expect(trigger.items).toMatchObject([{ refund: { amount: 100 } }, { refund: { amount: 200 } }]);
	expect(eventIds(trigger)).toBe(2);
});

it('fires for a result from before the start that turns out abnormal after it', async () => {
	const { clinic, act, start, minutes } = await useTriggers();
	const created_at = stamp(clinic.now() - DAY);
	const [, normal] = [true, false].map((abnormal) => act.addTestResult({ abnormal, created_at }));
	const trigger = await start('testResultCreated', { filters: { onlyAbnormal: true } });

	const [item] = normal.test_result_items;
	const unflagged = { ...item, is_abnormal: null, observation_value: 80 };
	act.edit('testResults', normal.id, { test_result_items: [unflagged] });
	await minutes(31, trigger);

	expect(trigger.ids).toEqual([normal.id]);
});

it('follows members who are the patients themselves as they join, leave and come back', async () => {
	const { act, host, minutes } = await useTriggers();
	const [{ id }, other] = many(2, () => act.addPatient({ created_at: '2020-01-01T00:00:00Z' }));
	act.addListMember(SEED.lists.waiting, other.id);
	const triggers = ['listMemberAdded', 'listMemberRemoved'].map((event) => host(event));
	for (const trigger of triggers) {
		trigger.intercept = changingLists(({ data }) => ({ data: data.map(({ patient }) => patient) }));
		await trigger.activate();
	}

	for (const move of ['addListMember', 'removeListMember', 'addListMember'] as const) {
		act[move](SEED.lists.waiting, id);
		await minutes(3, ...triggers);
		for (const trigger of triggers) await trigger.restart();
		expect(JSON.stringify(triggers.map(({ saved }) => saved))).not.toMatch(
			new RegExp(`${id}|${other.id}`),
		);
	}

	expect(triggers.map(({ items }) => items.map(({ patient_id }) => patient_id))).toEqual([
		[id, id],
		[id],
	]);
	expect(eventIds(triggers[0])).toBe(2);
});
