import { randomUUID } from 'node:crypto';
import type { IDataObject, INode } from 'n8n-workflow';

import { SEED } from '../../../sandbox/clinic';
import { fetchAndClose } from '../../../sandbox/loopback';
import type { Workflow } from '../../../sandbox/n8n/editor';
import { until } from '../../../sandbox/until';
import { FORBIDDEN } from '../../support/mishaps';
import { byId, rowsOf, step, taskStep } from '../../support/steps';
import type { N8n } from './n8n';
import { isN8n2 } from './n8n';
import type { Practice } from './practice';
import { openPractice } from './practice';
import { chain, fromRows, node } from './workflows';

export const RETRY_ON_FAIL = { retryOnFail: true, maxTries: 3, waitBetweenTries: 10 };
export const TASKS = { method: 'POST', path: '/v1/human_tasks' };

export const contents = ({ clinic }: Practice) =>
	clinic.data.tasks.all().map(({ content }) => content);
export const tasksFor = (count: number) => rowsOf(count).map(({ index }) => `Task ${index}`);

export const MOVE_HOUSE = step('patient.update', {
	patientId: byId(SEED.patients.sian),
	updateFields: { city: '={{ $json.city }}' },
});
export const THERE_AND_BACK = ['Ayr', 'Bath', 'Ayr'].map((city) => ({ city }));
export const cityOf = ({ clinic }: Practice) => clinic.data.patients.get(SEED.patients.sian).city;

/** Ways to build and start workflows in one n8n. What they open is closed when the file ends. */
export function useJobs(n8n: () => N8n) {
	const practices: Practice[] = [];
	afterAll(() => Promise.all(practices.map(({ clinic }) => clinic.close())));

	async function practice(options?: Parameters<typeof openPractice>[1]) {
		practices.push(await openPractice(n8n(), options));
		return practices.at(-1);
	}

	/** A node that calls this sub-workflow, whose first node is made here. */
	async function calling(
		mode: 'once' | 'each',
		nodes: INode[],
		settings: Partial<INode> = {},
		workflowSettings: Workflow['settings'] = {},
	) {
		const start = node(
			'executeWorkflowTrigger',
			{ inputSource: 'passthrough' },
			{ typeVersion: 1.1 },
		);
		const draft = { ...chain(start, ...nodes), settings: workflowSettings };
		const saved = await n8n().createWorkflow(draft);
		if (isN8n2) await n8n().activate(saved);
		return node('executeWorkflow', { workflowId: saved.id, mode }, settings);
	}

	/** "Webhook → one item for each row → the nodes". */
	async function webhook(nodes: INode[], change?: (workflow: Workflow) => void) {
		const path = randomUUID();
		const draft = chain(
			node('webhook', { path, httpMethod: 'POST' }, { webhookId: path }),
			node('splitOut', { fieldToSplitOut: 'body.rows' }),
			...nodes,
		);
		change?.(draft);
		const workflow = await n8n().activate(draft);
		const post = (rows: IDataObject[]) =>
			fetchAndClose(`${n8n().url}/webhook/${path}`, {
				method: 'POST',
				headers: { 'content-type': 'application/json' },
				body: JSON.stringify({ rows }),
			}).then((response) => response.text());
		const ended = (count = 1) =>
			until(
				`${count} executions to end`,
				async () => {
					const runs = await n8n().executions(workflow);
					return runs.length >= count && runs;
				},
				240_000,
			);
		const run = async (rows: IDataObject[]) => (await post(rows).then(() => ended()))[0];
		return { post, ended, run };
	}

	return { practice, calling, webhook };
}

/** Makes the last node the body of a Loop Over Items that takes one item at a time. */
export function inALoop({ nodes, connections }: Workflow) {
	const [before, body] = nodes.slice(-2);
	const to = (name: string) => [{ node: name, type: 'main' as const, index: 0 }];
	nodes.push(node('splitInBatches', { batchSize: 1 }, { name: 'Loop', typeVersion: 3 }));
	connections[before.name] = { main: [to('Loop')] };
	connections.Loop = { main: [[], to(body.name)] };
	connections[body.name] = { main: [to('Loop')] };
}

/** The cases that must hold in every way of running n8n. */
export function itWritesEachRowOnce(n8n: () => N8n, jobs: ReturnType<typeof useJobs>) {
	const { practice, calling, webhook } = jobs;
	type Wrap = (write: INode, settings?: Partial<INode>) => Promise<INode>;
	const SHAPES: Array<[string, Wrap]> = [
		['the workflow itself', async (write, settings) => ({ ...write, ...settings })],
		['a sub-workflow', (write, settings) => calling('once', [write], settings)],
		['a sub-workflow for each row', (write, settings) => calling('each', [write], settings)],
		[
			'nested sub-workflows',
			async (write, settings) => calling('once', [await calling('each', [write])], settings),
		],
	];

	describe.each(SHAPES)('nine rows, the sixth refused once, in %s', (_, wrap) => {
		async function refusingTheSixth() {
			const opened = await practice();
			opened.clinic.faults.add({ ...FORBIDDEN, ...TASKS, skip: 5 });
			return opened;
		}

		it('are stored once after "Retry execution"', async () => {
			const opened = await refusingTheSixth();
			const job = await webhook([await wrap(opened.nodeOf(taskStep()))]);
			const failed = await job.run(rowsOf(9));
			(await n8n().retry(failed.id)).succeeded();

			expect(failed.status).toBe('error');
			expect(contents(opened)).toEqual(tasksFor(9));
		});

		it('are stored once under Retry On Fail, even if they are alike', async () => {
			const opened = await refusingTheSixth();
			const write = await wrap(opened.nodeOf(taskStep()), RETRY_ON_FAIL);
			(await n8n().run(fromRows(Array(9).fill({ index: 1 }), write))).succeeded();

			expect(contents(opened)).toEqual(Array(9).fill('Task 1'));
		});
	});

	it('sends no written row again after the API has forgotten its keys', async () => {
		const opened = await practice();
		opened.clinic.faults.add({ ...FORBIDDEN, ...TASKS, skip: 5 });
		const failed = await (await webhook([opened.nodeOf(taskStep())])).run(rowsOf(9));
		opened.clinic.forgetIdempotencyKeys();
		const retried = (await n8n().retry(failed.id)).succeeded();

		expect(contents(opened)).toEqual(tasksFor(9));
		expect(retried.json('Step').map(({ content }) => content)).toEqual(tasksFor(9));
	});

	it('ends as A where passes of a loop set A, B and A, and the last is retried', async () => {
		const opened = await practice();
		opened.clinic.faults.add({ ...FORBIDDEN, method: 'PATCH', skip: 2 });
		const job = await webhook([await calling('once', [opened.nodeOf(MOVE_HOUSE)])], inALoop);
		const failed = await job.run(THERE_AND_BACK);
		(await n8n().retry(failed.id)).succeeded();

		expect(cityOf(opened)).toBe('Ayr');
	});
}

/** Six patients ask for one clinician's next free slot at the same moment. Gives their start times. */
export async function sixCallers(
	{ practice, webhook }: ReturnType<typeof useJobs>,
	acceptsClashes: boolean,
) {
	const { clinic, nodeOf } = await practice({ quirks: { acceptsClashes } });
	const patients = rowsOf(6).map(() => clinic.act.addPatient().id);
	const book = step('booking.create', {
		patientId: byId('={{ $json.id }}'),
		serviceVariantId: byId(SEED.variants.consultation),
		timing: 'nextFreeSlot',
	});
	// So that the callers overlap however slowly n8n starts them.
	clinic.faults.add({ kind: 'slow', method: 'POST', path: '/v1/bookings', delayMs: 500, times: 6 });
	const job = await webhook([nodeOf(book)]);
	await Promise.all(patients.map((id) => job.post([{ id }])));
	(await job.ended(6)).forEach((run) => run.succeeded());
	return clinic.data.bookings
		.all()
		.filter(({ patient_id }) => patients.includes(patient_id))
		.map(({ start_time }) => start_time);
}

/** Thirty rows, with `crash` called while the thirteenth is on its way. Gives the retry. */
export async function retryAfterCrash(
	n8n: N8n,
	{ practice, calling, webhook }: ReturnType<typeof useJobs>,
	crash: () => Promise<void>,
) {
	const started = [];
	for (const isInSubWorkflow of [false, true]) {
		const opened = await practice();
		opened.clinic.faults.add({ kind: 'stallAfter', ...TASKS, skip: 12 });
		const write = opened.nodeOf(taskStep());
		const job = await webhook([isInSubWorkflow ? await calling('each', [write]) : write]);
		started.push({ opened, job });
	}
	await Promise.all(started.map(({ job }) => job.post(rowsOf(30))));
	await until('the thirteenth rows', () => started.every(({ opened }) => opened.clinic.stalled));
	await crash();

	const results = [];
	for (const { opened, job } of started) {
		const [crashed] = await job.ended();
		results.push({ retried: await n8n.retry(crashed.id), stored: contents(opened) });
	}
	return results;
}
