import { parse } from 'flatted';
import type { INodeExecutionData, IRunExecutionData } from 'n8n-workflow';

export interface ExecutionSummary {
	id: string;
	status: string;
	mode: string;
	startedAt: string;
	stoppedAt: string | null;
}

export const hasEnded = ({ status }: ExecutionSummary) => !['new', 'running'].includes(status);

/** A saved execution, with its data unpacked. */
export class Execution {
	readonly id: string;

	readonly status: string;

	/** By n8n's own clock. */
	readonly durationMs: number;

	readonly data: IRunExecutionData;

	constructor(readonly saved: ExecutionSummary & { data: string }) {
		this.id = saved.id;
		this.status = saved.status;
		this.durationMs = Date.parse(saved.stoppedAt ?? '') - Date.parse(saved.startedAt);
		this.data = parse(saved.data);
	}

	/** n8n 1 saves the final status a moment before the data that goes with it. */
	get isComplete() {
		const { resultData, executionData } = this.data ?? {};
		if (this.status === 'error') return resultData?.error !== undefined;
		if (this.status !== 'success') return hasEnded(this.saved);
		return resultData !== undefined && !executionData?.nodeExecutionStack.length;
	}

	/** What stopped the workflow, if anything did. */
	get error() {
		return this.data.resultData.error;
	}

	/** One entry for each time the node ran. */
	runs(nodeName: string) {
		return this.data.resultData.runData[nodeName] ?? [];
	}

	/** What left the node by one output (1 is the error output), over all its runs. */
	items(nodeName: string, output = 0): INodeExecutionData[] {
		return this.runs(nodeName).flatMap((run) => run.data?.main?.[output] ?? []);
	}

	json(nodeName: string, output = 0) {
		return this.items(nodeName, output).map((item) => item.json);
	}

	/** Throws the workflow's own error unless it succeeded. */
	succeeded() {
		if (this.status === 'success') return this;
		const { message = '', description = '' } = this.error ?? {};
		const node = this.data.resultData.lastNodeExecuted;
		throw new Error(`Execution ended as "${this.status}" at ${node}: ${message} ${description}`);
	}
}
