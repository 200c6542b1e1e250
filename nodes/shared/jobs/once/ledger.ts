import { randomUUID } from 'node:crypto';
import type { IExecuteFunctions, INode } from 'n8n-workflow';

import { digest } from '../../api/digest';
import { Failure } from '../../api/failure';
import type { Endpoint, PathIds } from '../../model/endpoint';
import { pathTo } from '../../model/endpoint';
import type { RunContext } from '../inputItem';
import { lastingContent } from './content';
import { ItemWrite } from './itemWrite';
import type { Origin } from './origin';
import { executionReader, readOrigin } from './origin';
import type { SavedLedger, SavedWrite } from './saved';
import { readLedger } from './saved';
import { RootRun, sharedWrite } from './subWorkflows';

export interface Intent {
	endpoint: Endpoint;
	ids?: PathIds;
	/** All that it is to store. */
	values: unknown;
	usersKey?: string;
}

/** Gives each write of a node run a key that its retries share and no other write has. */
export interface WriteLedger {
	open(itemIndex: number, intent: Intent): Promise<ItemWrite>;
	/** Call it when the node run has ended with nothing left to retry. */
	close(): void;
}

function lostInCrash(): Failure {
	return new Failure(
		'This execution was cut off, and this version of n8n did not keep what it had written',
		'Nothing was sent again. Check in the practice software which rows are there, and send the others in a new run.',
		{ outcomeUnknown: true },
	);
}

function targetOf({ endpoint, ids }: Intent): string[] {
	// A delete has no key, and may still have to find its ids.
	return [endpoint.method, endpoint.method === 'DELETE' ? endpoint.path : pathTo(endpoint, ids)];
}

function updatedRecord({ endpoint, ids }: Intent): string | undefined {
	return endpoint.method === 'PATCH' ? pathTo(endpoint, ids) : undefined;
}

class UsersKeys {
	private readonly firstItems = new Map<string, number>();

	private readonly scope: unknown[];

	/** Copies of a template share their node ids, so a key covers the workflow too. */
	constructor(context: RunContext, isNodeWide = false) {
		const { id, name } = context.getNode();
		this.scope = [...(isNodeWide ? [] : [context.getWorkflow().id]), id ?? name];
	}

	keyFor(itemIndex: number, intent: Intent): { key: string; earlierItem?: number } | undefined {
		if (intent.usersKey === undefined) return undefined;
		const key = digest(intent.usersKey, ...this.scope, ...targetOf(intent));
		const earlierItem = this.firstItems.get(key);
		if (earlierItem === undefined) this.firstItems.set(key, itemIndex);
		return { key, earlierItem };
	}
}

/**
 * A write is known by its execution's origin, its node, its content and how many like it came
 * before. Its place in the input would not do: after a crash, the rows may be read again.
 */
class NodeLedger implements WriteLedger {
	private readonly saved: SavedLedger;

	private readonly usersKeys: UsersKeys;
	/** The updates that were still due when this try reached them, by record. */
	private readonly dueUpdates = new Map<string, ItemWrite[]>();
	private ancestry?: Promise<{ origin: Origin; rootRun?: RootRun }>;

	constructor(
		private readonly context: IExecuteFunctions,
		private readonly node: INode,
	) {
		this.saved = readLedger(context.getContext('node'), node);
		this.usersKeys = new UsersKeys(context, this.saved.hasNodeWideKeys);
		const runIndex = context.getWorkflowDataProxy(0).$thisRunIndex;
		if (this.saved.runIndex !== runIndex) Object.assign(this.saved, { runIndex, rows: {} });
	}

	async open(itemIndex: number, intent: Intent): Promise<ItemWrite> {
		const values = digest(intent.values).slice(0, 16);
		// An item keeps its identity through retries, even if the workflow is edited between them.
		const row = (this.saved.rows[itemIndex] ??= await this.identify(itemIndex, intent));
		const write = new ItemWrite(
			row,
			values,
			targetOf(intent),
			this.usersKeys.keyFor(itemIndex, intent),
		);
		const record = updatedRecord(intent);
		if (record) this.keepInOrder(record, write);
		return write;
	}

	close(): void {
		// The node's output holds the same records.
		for (const [index, row] of Object.entries(this.saved.rows)) {
			this.saved.rows[Number(index)] = { ...row, reply: undefined };
		}
	}

	/** Under Continue, a retry may send an update after a later one to the same record was written. */
	private keepInOrder(record: string, write: ItemWrite): void {
		const earlier = this.dueUpdates.get(record) ?? [];
		if (write.mayBeStored && earlier.some(({ mayBeStored }) => mayBeStored)) write.repeat();
		if (!write.isAnswered) this.dueUpdates.set(record, [...earlier, write]);
	}

	private async identify(itemIndex: number, intent: Intent): Promise<SavedWrite> {
		const { context, node, saved } = this;
		const { origin, rootRun } = await (this.ancestry ??= this.readAncestry());
		if (origin.isLost && intent.usersKey === undefined) throw lostInCrash();

		const stored = await lastingContent(context, itemIndex, intent.values);
		const whole = digest(context.getWorkflow().id, node.id ?? node.name, targetOf(intent), stored);
		const content = whole.slice(0, 16);
		const least = saved.counts[content] ?? 0;
		const record = updatedRecord(intent);
		const ordinal = rootRun?.claim({ content, record, calls: origin.calls }, least) ?? least;
		saved.counts[content] = ordinal + 1;

		const identity = [(saved.seed ??= origin.seed), content, ordinal];
		if (!rootRun) return { identity };
		// An update may be sent twice, but must never be taken for one that a later update has undone.
		if (rootRun.hasUnknownWrites && record) identity.push(origin.rootId);
		return sharedWrite({ identity });
	}

	private async readAncestry(): Promise<{ origin: Origin; rootRun?: RootRun }> {
		const origin = await readOrigin(this.context);
		if (origin.calls.length === 0) return { origin };
		return { origin, rootRun: await RootRun.enter(origin, executionReader(this.context)) };
	}
}

/** A write that nothing will retry as a whole. */
export function freshWrite(intent: Intent, usersKey?: ReturnType<UsersKeys['keyFor']>): ItemWrite {
	return new ItemWrite({ identity: [randomUUID()] }, '', targetOf(intent), usersKey);
}

export function openLedger(context: RunContext): WriteLedger {
	const node = context.getNode();

	// Different tool calls can share a run index, and a retried one can get a new index.
	if (!node.type.endsWith('Tool') && 'getExecutionDataById' in context) {
		return new NodeLedger(context, node);
	}
	const usersKeys = new UsersKeys(context);
	return {
		open: async (itemIndex, intent) =>
			await Promise.resolve(freshWrite(intent, usersKeys.keyFor(itemIndex, intent))),
		close: () => {},
	};
}
