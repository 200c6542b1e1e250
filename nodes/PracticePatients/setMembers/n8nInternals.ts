import type { INode, IRunExecutionData, ITaskData, Workflow } from 'n8n-workflow';

import type { RunContext } from '../../shared/jobs/inputItem';

// Every private detail of n8n that Set relies on is read here. Its public interface shows a node
// neither the other nodes' settings nor what waits to run. `test/e2e/patientJobs.test.ts` checks them.

interface ContextFields {
	workflow: Workflow;
	runExecutionData: IRunExecutionData;
}

/** A node whose items can reach this one. A node is among its own, for the sake of its earlier runs. */
export interface Upstream {
	node: INode;
	runs: ITaskData[];
	/** It has items waiting, or is given this node's successful ones. */
	mayRunAgain: boolean;
}

/** Absent where this n8n keeps them in a way that is not known here. */
export function upstreamOf(context: RunContext): Upstream[] | undefined {
	const { workflow, runExecutionData } = context as Partial<ContextFields>;
	const waiting = runExecutionData?.executionData?.nodeExecutionStack;
	if (!workflow || !waiting) return undefined;
	const { name } = context.getNode();
	const next = workflow.connectionsBySourceNode[name]?.main?.[0] ?? [];
	const due = new Set([...waiting.map(({ node }) => node.name), ...next.map(({ node }) => node)]);
	return [...new Set([name, ...workflow.getParentNodes(name)])]
		.flatMap((each) => workflow.getNode(each) ?? [])
		.map((node) => ({
			node,
			runs: runExecutionData.resultData.runData[node.name] ?? [],
			mayRunAgain: due.has(node.name),
		}));
}
