import type { INode } from 'n8n-workflow';

import type { SubCall } from '../origin';
import type { CallingRun } from './n8nEvents';

/** What can be found out about a workflow that calls sub-workflows. */
export interface CallerFacts {
	callingRunOf(executionId: string): CallingRun;
	hearsEvents(): boolean;
	nodesOf(caller: SubCall['caller']): Promise<INode[] | undefined>;
}

/** A write that has been given its place among those with the same content. */
export interface CountedWrite {
	content: string;
	/** The record that it changes, if it is an update. */
	record?: string;
	ordinal: number;
}

/** How a call follows on from its caller's previous one. */
type Sequel = 'next item' | 'new work' | 'retry' | 'cannot tell';

/** What follows a failed call, by the settings of the nodes that may have made it. */
function sequelOfFailure(nodes: INode[] | undefined): Sequel {
	const calling = nodes?.filter(({ type }) => /\.(execute|tool)Workflow$/.test(type)) ?? [];
	if (calling.length === 0) return 'cannot tell';
	if (!calling.some(({ retryOnFail }) => retryOnFail)) return 'next item';
	const goesOn = calling.some(
		(node) => node.continueOnFail || node.onError?.startsWith('continue'),
	);
	return goesOn ? 'cannot tell' : 'retry';
}

/** One execution that calls sub-workflows. It decides which of its calls are retries. */
export class Caller {
	private previous?: { call: SubCall; run: CallingRun; failedCalls: number };
	private made = new Set<CountedWrite>();
	/** By content, the writes of earlier tries that this try has not yet reached. */
	private readonly repeatable = new Map<string, CountedWrite[]>();
	/** What it offers as repeatable may as well be new. */
	isInDoubt = false;

	constructor(private readonly facts: CallerFacts) {}

	async noteCall(call: SubCall): Promise<void> {
		const { previous } = this;
		if (previous?.call.executionId === call.executionId) return;
		const run = this.facts.callingRunOf(call.caller.executionId);
		this.previous = { call, run, failedCalls: run.failedCalls };
		const sequel = previous ? await this.judge(previous, call, run) : 'new work';
		if (sequel === 'next item') return;

		const earlier = sequel === 'new work' ? [] : [...this.made, ...this.repeatable.values()].flat();
		this.isInDoubt = sequel === 'cannot tell';
		this.made = new Set();
		this.repeatable.clear();
		// The last is the first to be repeated.
		for (const write of earlier.sort((a, b) => b.ordinal - a.ordinal)) {
			const alike = this.repeatable.get(write.content) ?? [];
			alike.push(write);
			this.repeatable.set(write.content, alike);
		}
	}

	/** The write of an earlier try that one with this content repeats. */
	takeRepeated(content: string): CountedWrite | undefined {
		return this.repeatable.get(content)?.pop();
	}

	noteWrite(write: CountedWrite, isNew: boolean): void {
		this.made.add(write);
		if (!isNew || !write.record) return;
		// A new update may undo earlier ones, so none of those can stand for a later write.
		for (const [content, [alike]] of this.repeatable) {
			if (alike?.record === write.record) this.repeatable.delete(content);
		}
	}

	private async judge(
		previous: NonNullable<Caller['previous']>,
		call: SubCall,
		run: CallingRun,
	): Promise<Sequel> {
		if (!call.caller.isWaiting || run !== previous.run) return 'new work';
		const [before, now] = [previous.call.callerItem, call.callerItem];
		const knowsItems = before !== undefined && now !== undefined;
		if (knowsItems && before < now) return 'next item';
		if (!this.facts.hearsEvents()) return 'cannot tell';

		const hasFailed = run.failedCalls > previous.failedCalls;
		if (run.usesTools) return hasFailed ? 'retry' : 'new work';
		// Within one node run, only Retry On Fail goes back to an earlier item.
		if (knowsItems) return 'retry';
		return hasFailed ? sequelOfFailure(await this.facts.nodesOf(call.caller)) : 'next item';
	}
}
