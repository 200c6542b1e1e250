import { readFileSync } from 'node:fs';

import type { Workflow } from '../../sandbox/n8n/editor';
import type { N8n } from '../e2e/support';

/** A line of the report. */
export interface Result {
	work: string;
	builtIn: string;
	ours: string;
	target: string;
	isMet: boolean;
}

export const seconds = (ms: number) => `${(ms / 1000).toFixed(ms < 10_000 ? 2 : 1)} s`;

export const times = (ratio: number) => `${ratio.toFixed(2)} ×`;

/** The median duration of each workflow. They take turns, after one round to warm up. */
export async function medianMs(n8n: N8n, rounds: number, workflows: Workflow[]) {
	const saved = await Promise.all(workflows.map((workflow) => n8n.createWorkflow(workflow)));
	const durations = saved.map((): number[] => []);
	for (let round = 0; round <= rounds; round++) {
		for (const [index, workflow] of saved.entries()) {
			const { durationMs } = (await n8n.run(workflow)).succeeded();
			if (round > 0) durations[index].push(durationMs);
		}
	}
	return durations.map((each) => each.sort((a, b) => a - b)[Math.floor(rounds / 2)]);
}

function residentMb(pid: number) {
	return Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
}

/** How far the process's resident memory rises during `work`, sampled every 5 ms. Linux only. */
export async function memoryGrowthMb(pid: number, work: () => Promise<unknown>) {
	const before = residentMb(pid);
	let peak = before;
	const sampler = setInterval(() => (peak = Math.max(peak, residentMb(pid))), 5);
	await work().finally(() => clearInterval(sampler));
	return Math.round(peak - before);
}
