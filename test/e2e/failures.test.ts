import { SEED } from '../../sandbox/clinic';
import { FORBIDDEN, UNKNOWN_ID } from '../support/mishaps';
import { byId, rowsOf, step, taskStep } from '../support/steps';
import { fromRows, node, sharedN8n, STEP, until, usePractices } from './support';

const n8n = sharedN8n();
const openPractice = usePractices(n8n);

const TO_ERROR_OUTPUT = { onError: 'continueErrorOutput' } as const;

const secondIsUnknown = rowsOf(4, (index) => ({
	index,
	patient: index === 1 ? UNKNOWN_ID : SEED.patients.sian,
}));
const patientId = byId('={{ $json.patient }}');
const storedTasks = (clinic) =>
	clinic.data.tasks
		.all()
		.map(({ content }) => /Task \d+/.exec(content)?.[0])
		.filter(Boolean);
const tasks = (...indexes) => indexes.map((index) => `Task ${index}`);

it.each([
	['a write', taskStep({ additionalFields: { patientId } })],
	['a read', step('patient.get', { patientId })],
	[
		'a batch',
		step('testResult.createMany', {
			patientId: byId('={{ $json.index === 1 ? "?" : $json.patient }}'),
			title: 'Bloods',
		}),
	],
])('sends the failed row of %s to the error output, and links every row', async (_, what) => {
	const { run } = await openPractice();

	const execution = (await run(what, secondIsUnknown, TO_ERROR_OUTPUT)).succeeded();

	expect(execution.items(STEP).map(({ pairedItem }) => pairedItem)).toMatchObject([
		{ item: 0 },
		{ item: 2 },
		{ item: 3 },
	]);
	expect(execution.items(STEP, 1)).toMatchObject([
		{ json: { index: 1, error: expect.stringContaining('(item 2)') }, pairedItem: { item: 1 } },
	]);
});

it.each([
	['the API refuses a row', { additionalFields: { patientId } }, /request ID/i, '1 item was', [0]],
	[
		'an expression throws',
		{ content: "={{ $json.index === 1 ? $('Missing').item.json.x : 'Task ' + $json.index }}" },
		/doesn't exist/,
		'0 items were',
		[],
	],
])('writes nothing more once %s', async (_, parameters, detail, count, written) => {
	const { clinic, run } = await openPractice();

	const { error } = await run(taskStep(parameters), secondIsUnknown);
	await run(step('organization.get'));

	expect(error.message).toContain(`(item 2; ${count} written)`);
	expect(`${error.message} ${error.description}`).toMatch(detail);
	expect(storedTasks(clinic)).toEqual(tasks(...written));
});

it('ends as an error, though the refusal says that a booking is canceled', async () => {
	const { run } = await openPractice();
	const updateFields = { informationForStaffMembers: 'Rang back' };

	const execution = await run(
		step('booking.update', { bookingId: byId(SEED.bookings.canceled), updateFields }),
	);

	expect(execution.status).toBe('error');
	expect(execution.error.message).toMatch(/already canceled/i);
});

it('writes each row once under Retry On Fail, though its body has changed', async () => {
	const { clinic, run } = await openPractice();
	clinic.faults.add({ ...FORBIDDEN, skip: 1 });

	const execution = await run(
		taskStep({ content: '=Task {{ $json.index }} {{ $now }}' }),
		rowsOf(3),
		{
			retryOnFail: true,
			waitBetweenTries: 50,
		},
	);

	expect(execution.succeeded().json(STEP)).toMatchObject([
		{ already_written: true },
		{ object: 'human_task' },
		{ object: 'human_task' },
	]);
	expect(storedTasks(clinic)).toEqual(tasks(0, 1, 2));
});

it('writes each row once under "Retry execution"', async () => {
	const { clinic, run } = await openPractice();
	clinic.faults.add({ ...FORBIDDEN, skip: 2 });
	const failed = await run(taskStep(), rowsOf(4));

	const retried = await n8n.retry(failed.id);

	expect(failed.error.message).toContain('2 items were written');
	expect(retried.succeeded().json(STEP)).toHaveLength(4);
	expect(storedTasks(clinic)).toEqual(tasks(0, 1, 2, 3));
});

it('writes identical rows of a loop each in turn', async () => {
	const { clinic, nodeOf } = await openPractice();
	const loop = node('splitInBatches', { batchSize: 1 }, { typeVersion: 3 });
	const workflow = fromRows(
		rowsOf(3, () => ({ index: 7 })),
		loop,
		nodeOf(taskStep()),
	);
	workflow.connections[loop.name].main.unshift([]);
	workflow.connections[STEP] = { main: [[{ node: loop.name, type: 'main', index: 0 }]] };

	(await n8n.run(workflow)).succeeded();

	expect(storedTasks(clinic)).toEqual(tasks(7, 7, 7));
});

it('stops waiting, and writes no more, when the execution is stopped', async () => {
	const { clinic, nodeOf, run } = await openPractice();
	clinic.faults.add({ kind: 'stall', skip: 1 });
	const id = await n8n.start(fromRows(rowsOf(4), nodeOf(taskStep())));
	await until('the second write to hang', () => clinic.stalled);

	const { status } = await n8n.stopExecution(id);
	// Well before the 30 s after which the node would give the request up by itself.
	await until('the request to be abandoned', () => clinic.stalled === 0, 15_000);
	await run(step('organization.get'));

	expect(status).toBe('canceled');
	expect(storedTasks(clinic)).toEqual(tasks(0));
});
