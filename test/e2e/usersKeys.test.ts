import type { INode } from 'n8n-workflow';

import { FORBIDDEN } from '../support/mishaps';
import { rowsOf, taskStep } from '../support/steps';
import { node, sharedN8n, STEP } from './support';
import { contents, inALoop, RETRY_ON_FAIL, TASKS, useJobs } from './support/retries';

const n8n = sharedN8n();
const { practice, calling, webhook } = useJobs(() => n8n);

const REFUSAL = "An earlier run used this 'Idempotency Key' with other values";
const LOST = { kind: 'errorAfter', ...TASKS } as const;
const addTime = () =>
	node('set', { values: { string: [{ name: 'at', value: '={{ $now.toISO() }}' }] } });
const keyed = (idempotencyKey: string) =>
	taskStep({ content: '=Task {{ $json.index }} {{ $json.at }}', options: { idempotencyKey } });
const indexes = (opened) => contents(opened).map((text) => Number(text.split(' ')[1]));

describe('a sub-workflow that adds the time to a keyed row', () => {
	const write = keyed('=row {{ $json.index }}');

	it.concurrent.each([
		['Retry On Fail', 'refused', RETRY_ON_FAIL, []],
		['"Retry execution"', 'refused', {}, []],
		['Retry On Fail', 'stored unconfirmed', RETRY_ON_FAIL, [LOST]],
	])('writes each once under %s, where the third was %s', async (_, __, settings, faults) => {
		const opened = await practice();
		for (const fault of [...faults, FORBIDDEN]) {
			opened.clinic.faults.add({ ...fault, ...TASKS, skip: 2 });
		}
		const call = await calling('each', [addTime(), opened.nodeOf(write)], settings);
		const first = await (await webhook([call])).run(rowsOf(4));
		const last = settings === RETRY_ON_FAIL ? first : await n8n.retry(first.id);

		expect(indexes(opened)).toEqual([0, 1, 2, 3]);
		expect(last.succeeded().json(call.name)).toMatchObject(
			opened.clinic.data.tasks.all().map(({ id }) => ({ id })),
		);
	});

	it.concurrent('refuses another row under the key, in a later pass or run', async () => {
		const opened = await practice();
		const call = await calling('once', [addTime(), opened.nodeOf(keyed('event'))]);
		const job = await webhook([call], inALoop);
		await job.run(rowsOf(2));
		await job.post([{ index: 2 }]);

		for (const { error } of await job.ended(2)) expect(error?.message).toContain(REFUSAL);
		expect(indexes(opened)).toEqual([0]);
	});
});

it.concurrent('refuses another row that comes twice at once', async () => {
	const opened = await practice();
	const job = await webhook([opened.nodeOf(keyed('event'))]);
	await job.run([{ index: 0 }]);
	await Promise.all([job.post([{ index: 1 }]), job.post([{ index: 1 }])]);
	const [, ...others] = await job.ended(3);

	for (const { error } of others) expect(error?.message).toContain(REFUSAL);
});

describe('an error output that leads back to its node', () => {
	const settings: Partial<INode> = { onError: 'continueErrorOutput' };
	const to = (name: string) => [{ node: name, type: 'main' as const, index: 0 }];

	it.concurrent.each([{}, { idempotencyKey: 'event' }])(
		'finds the row whose answer was lost, with options %j',
		async (options) => {
			const opened = await practice();
			[LOST, { ...FORBIDDEN, ...TASKS }].forEach((fault) => opened.clinic.faults.add(fault));
			const write = taskStep({ content: '=Task {{ $json.index }} {{ $now }}', options });
			const job = await webhook([opened.nodeOf(write, settings)], (draft) => {
				draft.connections[STEP] = { main: [[], to(STEP)] };
				draft.settings = { executionTimeout: 60 };
			});

			expect((await job.run(rowsOf(1))).succeeded().runs(STEP)).toHaveLength(2);
			expect(indexes(opened)).toEqual([0]);
		},
	);

	it.concurrent('is not confused with an identical row in the next pass of a loop', async () => {
		const opened = await practice();
		[LOST, { ...FORBIDDEN, ...TASKS }].forEach((fault) => opened.clinic.faults.add(fault));
		const job = await webhook([opened.nodeOf(taskStep(), settings)], (draft) => {
			inALoop(draft);
			draft.connections[STEP] = { main: [to('Loop'), to('Loop')] };
		});
		await job.run([{ index: 0 }, { index: 0 }]);

		expect(indexes(opened)).toEqual([0, 0]);
	});
});
