import type { IRun, IRunExecutionData, IWorkflowExecutionDataProcess } from 'n8n-workflow';

import { hostService } from '../../../coordination/host';
import type { SavedExecution } from '../n8nInternals';
import { isToolType, toSavedExecution } from '../n8nInternals';

// Every private detail of n8n's own events that writing once relies on is read here, and nowhere
// else. A sub-workflow begins in its caller's process, so this process hears all that the caller does.
// `test/e2e/repeats.test.ts` checks these details on both n8n versions.

export interface CallBegun {
	executionId: string;
	caller: { executionId: string; isWaiting: boolean };
	/** The caller's item that it is made for. An AI tool's call has none. */
	item?: number;
}

interface Listener {
	onNodeBegun(executionId: string, isAi: boolean): void;
	onCallBegun(call: CallBegun, saved: SavedExecution): void;
	onCallFailed(executionId: string): void;
}

interface N8nEvent {
	executionId: string;
	nodeType?: string;
	runData?: IRun;
}

interface EventService {
	on(name: string, listener: (event: N8nEvent) => void): void;
}

interface ActiveExecutions {
	getExecutionOrFail(id: string): { executionData: IWorkflowExecutionDataProcess };
}

const AI_NODES = '@n8n/n8n-nodes-langchain.';

/** A listener that threw would fail somebody's execution. What goes unheard leads to doubt instead. */
function quietly(work: () => void): void {
	try {
		work();
	} catch {
		return;
	}
}

/** Nothing for an execution that is no sub-workflow, or that resumes. */
function dataOfNewCall(executionId: string): IRunExecutionData | undefined {
	const active = hostService('../dist/active-executions', 'ActiveExecutions') as ActiveExecutions;
	const { executionMode, executionData: data } =
		active.getExecutionOrFail(executionId).executionData;
	return executionMode === 'integrated' && !data?.resultData.lastNodeExecuted ? data : undefined;
}

/** n8n overwrites this link as the first node runs, so no saved node has it. */
function callerItemIn({ executionData }: IRunExecutionData): number | undefined {
	const [link] = [executionData?.nodeExecutionStack[0]?.data.main?.[0]?.[0]?.pairedItem].flat();
	return typeof link === 'object' ? link.item : link;
}

/** As an AI tool sees it, which also fails when it is given no item. */
function hasFailed({ data: { resultData } }: IRun): boolean {
	const last = resultData.runData[resultData.lastNodeExecuted ?? '']?.at(-1);
	const first = last?.data?.main?.[0]?.[0];
	return Boolean(resultData.error ?? (!first || first.json.error));
}

/** Gives a way to ask whether this n8n tells when a node begins. */
export function listenToN8n(listener: Listener): () => boolean {
	let hearsNodes = false;
	const on = (name: string, handle: (event: N8nEvent) => void): void =>
		quietly(() => {
			const events = hostService('../dist/events/event.service', 'EventService') as EventService;
			events.on(name, (event) => quietly(() => handle(event)));
		});

	on('node-pre-execute', ({ executionId, nodeType = '' }) => {
		hearsNodes ||= typeof executionId === 'string';
		listener.onNodeBegun(executionId, nodeType.startsWith(AI_NODES) || isToolType(nodeType));
	});
	on('workflow-pre-execute', ({ executionId }) => {
		const data = dataOfNewCall(executionId);
		const saved = data && toSavedExecution(data);
		if (!data || !saved?.caller) return;
		listener.onCallBegun({ executionId, caller: saved.caller, item: callerItemIn(data) }, saved);
	});
	on('workflow-post-execute', ({ executionId, runData }) => {
		if (runData && hasFailed(runData)) listener.onCallFailed(executionId);
	});
	return () => hearsNodes;
}
