import type { IRun } from 'n8n-workflow';

import { hostService } from '../../../coordination/host';
import { recent } from '../../../values/recent';
import { isToolType } from '../n8nInternals';

// Every private detail of n8n's own events that writing once relies on is read here, and nowhere
// else. A sub-workflow runs in its caller's process, so this process hears all that the caller does.
// `test/e2e/repeats.test.ts` checks these details on both n8n versions.

/** The run of the node that an execution is busy with. Its retries are part of it. */
export interface CallingRun {
	failedCalls: number;
	/** It is an AI agent's, which may call a sub-workflow any number of times for one item. */
	usesTools: boolean;
}

interface NodeEnded {
	executionId: string;
	nodeType?: string;
}

interface EventService {
	on(event: 'node-post-execute', listener: (event: NodeEnded) => void): void;
	on(event: 'workflow-post-execute', listener: (event: { runData?: IRun }) => void): void;
}

const AI_NODES = '@n8n/n8n-nodes-langchain.';
const MAX_CALLERS = 10_000;

const runs = recent<CallingRun>({ max: MAX_CALLERS });
const heard = { node: false, execution: false };
let isListening = false;

function onNodeEnded({ executionId, nodeType = '' }: NodeEnded): void {
	heard.node ||= typeof executionId === 'string';
	const run = runs.get(executionId);
	if (!run) return;
	// An agent's model and tools end many times within its one run.
	if (nodeType.startsWith(AI_NODES) || isToolType(nodeType)) run.usesTools = true;
	else runs.delete(executionId);
}

function onExecutionEnded({ runData }: { runData?: IRun }): void {
	const { parentExecution, resultData } = runData?.data ?? {};
	if (!parentExecution || !resultData) return;
	heard.execution = true;
	const run = runs.get(parentExecution.executionId);
	const last = resultData.runData?.[resultData.lastNodeExecuted ?? '']?.at(-1);
	// n8n retries a node that throws, and also one whose first item holds an error.
	if (run && (resultData.error || last?.data?.main?.[0]?.[0]?.json?.error)) run.failedCalls++;
}

function listen(): void {
	try {
		const events = hostService('../dist/events/event.service', 'EventService') as EventService;
		events.on('node-post-execute', onNodeEnded);
		events.on('workflow-post-execute', onExecutionEnded);
	} catch {
		// Nothing is ever heard, which `hearsEvents` reports.
	}
}

/** The same object until that node run ends. Listening begins with the first question. */
export function callingRunOf(executionId: string): CallingRun {
	if (!isListening) listen();
	isListening = true;
	const run = runs.get(executionId) ?? { failedCalls: 0, usesTools: false };
	runs.set(executionId, run);
	return run;
}

/** Once a sub-workflow that asked has ended, false means that this n8n tells its events otherwise. */
export function hearsEvents(): boolean {
	return heard.node && heard.execution;
}
