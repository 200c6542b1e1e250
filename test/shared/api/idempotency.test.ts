import { FORBIDDEN, UNKNOWN_ID } from '../../support/mishaps';
import { byId, rowsOf, step, taskStep } from '../../support/steps';
import { useClinic } from '../../support/useClinic';
import { retryExecution } from '../../support/workflows';

const RETRY_ON_FAIL = { retryOnFail: true, maxTries: 3, waitBetweenTries: 1 };
const CHANGING = '=Task {{ $json.index }} {{ Math.random() }}';

async function countingTasks(options?) {
	const setup = await useClinic(options);
	const before = setup.clinic.data.tasks.size;
	return { ...setup, stored: () => setup.clinic.data.tasks.size - before };
}

describe('automatic keys', () => {
	it('writes each row once under Retry On Fail', async () => {
		const { clinic, run, sent, stored } = await countingTasks();
		clinic.faults.add({ ...FORBIDDEN, skip: 2 });
		const { json } = await run(taskStep(), { rows: rowsOf(4), settings: RETRY_ON_FAIL });

		expect(sent('POST')).toHaveLength(5);
		expect(json.map(({ content }) => content)).toEqual(['Task 0', 'Task 1', 'Task 2', 'Task 3']);
		expect(stored()).toBe(4);
	});

	it('writes each row once under "Retry execution", however often it is retried', async () => {
		const { clinic, credentials, run, stored } = await countingTasks();
		clinic.faults.add({ ...FORBIDDEN, skip: 2 });
		const failed = await run(taskStep(), { rows: rowsOf(4) });
		const retried = await retryExecution(credentials, failed, taskStep());
		await retryExecution(credentials, failed, taskStep());

		expect(failed.error).toBeDefined();
		expect(retried.json).toHaveLength(4);
		expect(stored()).toBe(4);
	});

	it('says "already written", linked to its row, when the body changed between tries', async () => {
		const { clinic, run, stored } = await countingTasks();
		clinic.faults.add({ ...FORBIDDEN, skip: 1 });
		const { items, run: execution } = await run(taskStep({ content: CHANGING }), {
			rows: rowsOf(2),
			settings: RETRY_ON_FAIL,
		});

		expect(items[0]).toMatchObject({
			json: { already_written: true, id: clinic.data.tasks.all()[0].id },
			pairedItem: { item: 0 },
		});
		expect(items[1].json.object).toBe('human_task');
		expect(stored()).toBe(2);
		expect(JSON.stringify(execution.data.executionData.contextData)).not.toContain('Task');
	});

	it('writes a corrected row, even if the server remembers its refusal', async () => {
		const { credentials, run, stored } = await countingTasks({
			quirks: { rememberRefusals: true },
		});
		const failed = await run(taskStep({ options: { extraFields: '{"is_urgent": "very"}' } }));
		const { json } = await retryExecution(credentials, failed, taskStep());

		expect(json[0].object).toBe('human_task');
		expect(stored()).toBe(1);
	});

	it('keeps the key of a written row when a later try is refused', async () => {
		const { clinic, run, stored } = await countingTasks();
		clinic.faults.add({
			kind: 'reply',
			status: 422,
			body: { error: { message: 'No' } },
			skip: 1,
			times: 2,
		});
		const { error } = await run(taskStep(), { rows: rowsOf(2), settings: RETRY_ON_FAIL });

		expect(error).toBeUndefined();
		expect(stored()).toBe(2);
	});

	it('treats identical rows, loop passes and runs each as a write of its own', async () => {
		const { run, stored } = await countingTasks();
		const rows = [{ index: 1 }, { index: 1 }];
		await run(taskStep(), { rows, loop: true });
		await run(taskStep(), { rows });

		expect(stored()).toBe(8);
	});

	it('keys an update too', async () => {
		const { clinic, run, sent } = await useClinic();
		await run(
			step('list.update', {
				listId: byId(clinic.data.lists.all()[0].id),
				updateFields: { name: 'Renamed' },
			}),
		);

		expect(sent('PATCH')[0].headers['idempotency-key']).toMatch(/^[0-9a-f]{64}$/);
	});
});

describe("the user's own key", () => {
	const keyed = () =>
		taskStep({ options: { idempotencyKey: '=sian@example.com {{ $json.index }}' } });

	it('makes a write once-only across runs, and reaches the API only as a hash', async () => {
		const { run, sent, stored } = await countingTasks();
		const first = await run(keyed(), { rows: rowsOf(2) });
		const again = await run(keyed(), { rows: rowsOf(2) });

		expect(again.json).toEqual(first.json.map((task) => ({ ...task, was_replayed: true })));
		expect(stored()).toBe(2);
		expect(sent('POST')[0].headers['idempotency-key']).toMatch(/^[0-9a-f]{64}$/);
	});

	it('is separate for each node and each path', async () => {
		const { clinic, run, stored } = await countingTasks();
		await run(keyed());
		await run(keyed(), { settings: { id: 'another-node' } });
		const rename = ({ id }) =>
			run(
				step('patient.update', {
					patientId: byId(id),
					updateFields: { city: 'Leeds' },
					options: { idempotencyKey: 'same' },
					simplify: false,
				}),
			);
		const patients = clinic.data.patients.all().slice(0, 2);
		const updated = [await rename(patients[0]), await rename(patients[1])];

		expect(stored()).toBe(2);
		expect(updated.map(({ json }) => json[0].id)).toEqual(patients.map(({ id }) => id));
	});
});

describe('deletes, which have no key', () => {
	const deleteList = step('list.delete', { listId: byId('={{ $json.id }}') });
	const twoLists = async (run) =>
		(
			await run(step('list.create', { additionalFields: { name: '=List {{ $json.index }}' } }), {
				rows: rowsOf(2),
			})
		).json;

	it('counts "not found" after a lost reply as deleted', async () => {
		const { clinic, run } = await useClinic();
		const rows = await twoLists(run);
		clinic.faults.add({ kind: 'dropAfter' });

		expect((await run(deleteList, { rows })).json).toEqual([{ deleted: true }, { deleted: true }]);
	});

	it('does not fail on the rows that an earlier try deleted', async () => {
		const { clinic, run } = await useClinic();
		const rows = await twoLists(run);
		clinic.faults.add({ ...FORBIDDEN, skip: 1 });

		expect((await run(deleteList, { rows, settings: RETRY_ON_FAIL })).json).toHaveLength(2);
	});

	it('fails for a record that was never there', async () => {
		const { run } = await useClinic();
		const { error } = await run(deleteList, {
			rows: [{ id: UNKNOWN_ID }],
			settings: RETRY_ON_FAIL,
		});

		expect(error.message).toContain('did not find');
	});
});
