import type { INodeParameters } from 'n8n-workflow';

import { DAY, stamp } from '../../sandbox/clinic/time';
import type { SavedWorkflow } from '../../sandbox/n8n/editor';
import type { Env } from '../../sandbox/n8n/server';
import type { OwnN8n, Practice } from './support';
import { chain, isN8n2, openPractice, startOwnN8n, until } from './support';
import { runSql } from './support/database';
import { emitted, triggerWorkflow, untilEmitted, untilItIsHistory } from './support/triggers';

const SCHEDULER = {
	N8N_SCHEDULER_ENABLED: 'true',
	N8N_SCHEDULER_POLL_TRIGGERS_ENABLED: 'true',
	// Only so that the test need not wait for the scheduler's rounds.
	N8N_SCHEDULER_MATERIALIZATION_INTERVAL: '1',
	N8N_SCHEDULER_EXECUTOR_INTERVAL: '1',
};

const FLAGS: Record<string, Env> = {
	'no flags': {},
	...(isN8n2 && {
		'the scheduler': SCHEDULER,
		'durable cursors': { ...SCHEDULER, N8N_POLLER_DURABLE_CURSORS_ENABLED: 'true' },
	}),
};

// Each test carries on from the one before it, with the same trigger.
describe.each(Object.entries(FLAGS))('with %s, a trigger', (_, env) => {
	let n8n: OwnN8n;
	let practice: Practice;
	let workflow: SavedWorkflow;
	let history: string;
	const expected: string[] = [];

	function cancelVisit() {
		const { act } = practice.clinic;
		return act.cancelBooking(act.addBooking().id).id;
	}

	async function expectNext(id: string) {
		expected.push(id);
		await untilEmitted(n8n, workflow, id);
		expect((await emitted(n8n, workflow)).map((item) => item.id)).toEqual(expected);
	}

	async function publishWith(options: INodeParameters) {
		const { nodes, connections, versionId } = await n8n.workflow(workflow.id);
		nodes[0].parameters.options = options;
		workflow = await n8n.rest('PATCH', `/workflows/${workflow.id}`, {
			nodes,
			connections,
			versionId,
		});
		await n8n.activate(workflow);
	}

	async function rename(name: string) {
		const { nodes, versionId } = await n8n.workflow(workflow.id);
		const renamed = chain({ ...nodes[0], name }, nodes[1]);
		const edit = { nodes: renamed.nodes, connections: renamed.connections, versionId };
		workflow = await n8n.rest('PATCH', `/workflows/${workflow.id}`, edit);
	}

	/** Moves the last poll back in the database of the stopped n8n. */
	async function age(days: number) {
		const [table, column, path] = env.N8N_POLLER_DURABLE_CURSORS_ENABLED
			? ['poller_state', 'cursor', '$']
			: ['workflow_entity', 'staticData', `$."node:${workflow.nodes[0].name}"`];
		const sql = `UPDATE ${table} SET ${column} = json_set(${column}, ?, ${Date.now() - days * DAY})`;
		await runSql(n8n, sql, `${path}.checkpoint.polledAt`);
	}

	beforeAll(async () => {
		n8n = await startOwnN8n({ env });
		practice = await openPractice(n8n);
		history = cancelVisit();
		await untilItIsHistory(practice.clinic);
		workflow = await n8n.activate(triggerWorkflow('bookingCanceled', practice.credential, 2));
	});

	afterAll(async () => {
		await n8n?.server.kill();
		await practice?.clinic.close();
	});

	it('fires, and keeps its state where the flags say', async () => {
		await expectNext(cancelVisit());

		const state = JSON.stringify((await n8n.workflow(workflow.id)).staticData);
		expect(state.includes('checkpoint')).toBe(!env.N8N_POLLER_DURABLE_CURSORS_ENABLED);
	});

	it('loses nothing when it is renamed and published again while the API is down', async () => {
		await practice.clinic.goDown();
		const id = cancelVisit();
		await untilItIsHistory(practice.clinic);

		await rename('A visit is canceled');
		await n8n.activate(workflow);
		await practice.clinic.comeUp();

		await expectNext(id);
	});

	it('survives kill -9 with the API down at the restart', async () => {
		await n8n.server.kill();
		await practice.clinic.goDown();
		const id = cancelVisit();
		const earlier = n8n.log().length;

		await n8n.server.start();
		const failedPolls = () => n8n.log().slice(earlier).split('will try again').length - 1;
		await until('two polls to fail', () => failedPolls() >= 2);
		await practice.clinic.comeUp();

		await expectNext(id);
	});

	it('emits what happened while it was switched off', async () => {
		await n8n.deactivate(workflow);
		const id = cancelVisit();
		await untilItIsHistory(practice.clinic);

		await n8n.activate(await n8n.workflow(workflow.id));

		await expectNext(id);
	});

	it('asks after a long pause in which it was renamed, and catches up when told to', async () => {
		await n8n.deactivate(workflow);
		const id = cancelVisit();
		await n8n.server.kill();
		await age(9);
		await n8n.server.start();
		await rename('Cancellation');

		await expect(n8n.activate(await n8n.workflow(workflow.id))).rejects.toThrow(
			/switched off for about 9 days.*After a Long Pause/,
		);
		await publishWith({ afterLongPause: 'catchUp' });

		await expectNext(id);
	});

	it('gives history from a day, with the ids that it gave before', async () => {
		const before = await emitted(n8n, workflow);

		await publishWith({ startFrom: stamp(Date.now() - DAY).slice(0, 10) });

		expected.push(history, ...expected);
		await until(
			'the history',
			async () => (await emitted(n8n, workflow)).length >= expected.length,
		);
		expect((await emitted(n8n, workflow)).slice(before.length + 1)).toEqual(before);
	});

	it('shows a revoked client as a failed execution, and catches up once it is restored', async () => {
		const { clinic } = practice;
		// n8n 2 keeps a refused workflow published, so it may have polled before the long pause was answered.
		const failures = async () =>
			(await n8n.executions(workflow))
				.flatMap((run) => run.error ?? [])
				.filter(({ message }) => !message.includes('After a Long Pause'));
		expect(await failures()).toEqual([]);

		clinic.revokeClient(clinic.credentials.clientId);
		const id = cancelVisit();
		const error = await until('a failed execution', async () => (await failures())[0]);
		clinic.restoreClient(clinic.credentials.clientId);

		expect(error.message).toContain('did not accept the client ID and secret');
		await expectNext(id);
	});
});
