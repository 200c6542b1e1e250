import type { SavedWorkflow } from '../../sandbox/n8n/editor';
import type { Env } from '../../sandbox/n8n/server';
import type { OwnN8n, Practice } from './support';
import { chain, isN8n2, openPractice, startOwnN8n, until } from './support';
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

	beforeAll(async () => {
		n8n = await startOwnN8n({ env });
		practice = await openPractice(n8n);
		cancelVisit();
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

		const [trigger, next] = workflow.nodes;
		const { nodes, connections } = chain({ ...trigger, name: 'A visit is canceled' }, next);
		const edit = { nodes, connections, versionId: workflow.versionId };
		workflow = await n8n.rest('PATCH', `/workflows/${workflow.id}`, edit);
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

	it('releases nothing that happened while it was switched off', async () => {
		await n8n.deactivate(workflow);
		cancelVisit();
		await untilItIsHistory(practice.clinic);

		await n8n.activate(await n8n.workflow(workflow.id));

		await expectNext(cancelVisit());
	});

	it('shows a revoked client as a failed execution, and catches up once it is restored', async () => {
		const { clinic } = practice;
		const failures = async () => (await n8n.executions(workflow)).flatMap((run) => run.error ?? []);
		expect(await failures()).toEqual([]);

		clinic.revokeClient(clinic.credentials.clientId);
		const id = cancelVisit();
		const error = await until('a failed execution', async () => (await failures())[0]);
		clinic.restoreClient(clinic.credentials.clientId);

		expect(error.message).toContain('did not accept the client ID and secret');
		await expectNext(id);
	});
});
