import { randomUUID } from 'node:crypto';

import type { SavedWorkflow } from '../../sandbox/n8n/editor';
import { CASES } from '../shared/triggers/cases';
import { sharedN8n, usePractices } from './support';
import { emitted, triggerWorkflow, untilEmitted, untilItIsHistory } from './support/triggers';

const n8n = sharedN8n();
const openPractice = usePractices(n8n);

const triggers = Object.entries(CASES).map(([event, details]) => ({
	...details,
	event,
	history: randomUUID(),
	ids: [randomUUID(), randomUUID()],
	workflow: {} as SavedWorkflow,
}));

// All the triggers watch one clinic together, so each may also see the others' records.
beforeAll(async () => {
	const { clinic, credential } = await openPractice();
	for (const { prepare, happen, history, ids } of triggers) {
		for (const id of [history, ...ids]) prepare?.(clinic, id);
		happen(clinic, history);
	}
	await untilItIsHistory(clinic);
	for (const trigger of triggers) {
		trigger.workflow = await n8n.createWorkflow(triggerWorkflow(trigger.event, credential, 10));
	}
	try {
		await Promise.all(triggers.map(({ workflow }) => n8n.activate(workflow)));
		// The poll that finds the second event is a chance to repeat the first.
		for (const round of [0, 1]) {
			for (const { happen, ids } of triggers) happen(clinic, ids[round]);
			for (const { workflow, ids } of triggers) await untilEmitted(n8n, workflow, ids[round]);
		}
	} finally {
		await Promise.all(triggers.map(({ workflow }) => n8n.deactivate(workflow)));
	}
});

describe.each(triggers)('$event', (trigger) => {
	const { event, item, history, ids } = trigger;
	const event_id = expect.stringMatching(/^[0-9a-f]{32}$/);

	it('fires once for each event, and not for history', async () => {
		const items = await emitted(n8n, trigger.workflow);

		const ours = items.filter(({ id }) => [history, ...ids].some((each) => each === id));
		expect(ours).toMatchObject(ids.map((id) => ({ ...item, id, event, event_id })));
		expect(new Set(items.map((each) => each.event_id)).size).toBe(items.length);
	});

	it('fetches a record as a test event, and saves nothing', async () => {
		const before = await n8n.workflow(trigger.workflow.id);

		const run = await n8n.run(before);

		expect(run.succeeded().json('noOp')).toMatchObject([
			{ id: expect.any(String), event, event_id },
		]);
		expect(JSON.stringify(before.staticData)).toContain('checkpoint');
		expect((await n8n.workflow(before.id)).staticData).toEqual(before.staticData);
	});
});
