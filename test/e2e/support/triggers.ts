import type { INodeParameters } from 'n8n-workflow';

import type { Clinic } from '../../../sandbox/clinic';
import type { Saved } from '../../../sandbox/n8n/editor';
import { until } from '../../../sandbox/until';
import { CASES } from '../../shared/triggers/cases';
import type { N8n } from './n8n';
import { chain, node, pollEvery, practiceNode } from './workflows';

/** "The event's trigger → `noOp`", polling every few seconds. */
export function triggerWorkflow(event: string, credential: Saved, seconds: number) {
	const { node: type, parameters } = CASES[event];
	const settings = { event, ...parameters, pollTimes: pollEvery(seconds) } as INodeParameters;
	return chain(practiceNode(type, credential, settings), node('noOp'));
}

/** The items that have reached `noOp` in an active workflow, oldest first. */
export async function emitted(n8n: N8n, workflow: Saved) {
	const runs = await n8n.executions(workflow);
	return runs.filter(({ saved }) => saved.mode === 'trigger').flatMap((run) => run.json('noOp'));
}

export function untilEmitted(n8n: N8n, workflow: Saved, id: string) {
	return until(`"${workflow.name}" to emit ${id}`, async () =>
		(await emitted(n8n, workflow)).some((item) => item.id === id),
	);
}

/** Times are in whole seconds, so a record is only history once its second has passed. */
export async function untilItIsHistory({ now }: Clinic) {
	const then = now();
	await until('the second to pass', () => now() > then + 1000);
}
