import { randomUUID } from 'node:crypto';
import type { IExecuteFunctions, INode } from 'n8n-workflow';

import type { Endpoint, PathIds } from '../../model/endpoint';
import { pathTo } from '../../model/endpoint';
import { digest } from '../../values/digest';
import type { RunContext } from '../inputItem';
import { LastingContent } from './content';
import { ItemWrite } from './itemWrite';
import { isToolType, runIndexOf, seesAllItems } from './n8nInternals';
import type { Origin } from './origin';
import { readOrigin } from './origin';
import { callerUnknown, engineSkipsLedger, lostInCrash, mayBeRetry, runUnknown } from './refusals';
import type { SavedLedger, SavedWrite } from './saved';
import { readLedger } from './saved';
import type { NewWrite, SubWorkflow } from './subWorkflows';
import { enterSubWorkflow, hostOf } from './subWorkflows';
import { identityOfCall, noteWrite } from './toolCalls';
import type { GivenKey, UsersKey } from './usersKeys';
import { UsersKeys } from './usersKeys';

export interface Intent {
	endpoint: Endpoint;
	ids?: PathIds;
	/** All that it is to store. */
	values: unknown;
	usersKey?: GivenKey;
}

/** Gives each write of a node run a key that its retries share and no other write has. */
export interface WriteLedger {
	open(itemIndex: number, intent: Intent): Promise<ItemWrite>;
	/** Call it when the node run has ended with nothing left to retry. */
	close(): void;
}

function targetOf({ endpoint, ids }: Intent): string[] {
	// A delete has no key, and may still have to find its ids.
	return [endpoint.method, endpoint.method === 'DELETE' ? endpoint.path : pathTo(endpoint, ids)];
}

function updatedRecord({ endpoint, ids }: Intent): string | undefined {
	return endpoint.method === 'PATCH' ? pathTo(endpoint, ids) : undefined;
}

function usersKeyOf(keys: UsersKeys, itemIndex: number, intent: Intent): UsersKey | undefined {
	return intent.usersKey && keys.keyFor(itemIndex, intent.usersKey, targetOf(intent));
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
	private content?: LastingContent;
	private ancestry?: Promise<{ origin: Origin; subWorkflow?: SubWorkflow }>;

	constructor(
		private readonly context: IExecuteFunctions,
		private readonly node: INode,
	) {
		this.saved = readLedger(context.getContext('node'), node);
		this.usersKeys = new UsersKeys(context, this.saved.hasNodeWideKeys);
		const runIndex = runIndexOf(context);
		if (runIndex === undefined || this.saved.runIndex !== runIndex) {
			if (node.onError === 'continueErrorOutput') this.keepLostWrites();
			Object.assign(this.saved, { runIndex, rows: {} });
		}
	}

	async open(itemIndex: number, intent: Intent): Promise<ItemWrite> {
		noteWrite(this.context, intent.endpoint);
		const values = digest(intent.values).slice(0, 16);
		const usersKey = usersKeyOf(this.usersKeys, itemIndex, intent);
		// An item keeps its identity through retries, even if the workflow is edited between them.
		const row = (this.saved.rows[itemIndex] ??= await this.identify(itemIndex, intent, usersKey));
		if (row.isInDoubt && intent.usersKey === undefined) throw mayBeRetry();
		const write = new ItemWrite(row, values, targetOf(intent), usersKey);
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

	private keepLostWrites(): void {
		for (const row of Object.values(this.saved.rows)) {
			if (row.unanswered) ((this.saved.lost ??= {})[String(row.identity[1])] ??= []).push(row);
		}
	}

	/** An item that comes back with the error that n8n added is a retry of the write that it failed at. */
	private takeLostWrite(itemIndex: number, content: string, key?: string): SavedWrite | undefined {
		if (this.context.getInputData()[itemIndex]?.json.error === undefined) return undefined;
		const alike = this.saved.lost?.[content] ?? [];
		// With changing values the key may be one of them, and what else it reads is in the content.
		const at = this.content?.hasChangingValues
			? 0
			: alike.findIndex(({ usersKey }) => usersKey === (key ?? null));
		const [lost] = at < 0 ? [] : alike.splice(at, 1);
		return lost && { ...lost, cameBack: true };
	}

	private async identify(
		itemIndex: number,
		intent: Intent,
		usersKey?: UsersKey,
	): Promise<SavedWrite> {
		const { origin } = await (this.ancestry ??= this.readAncestry());
		// The user's key stops a second write, and a second delete does no harm.
		const mayGoTwice = intent.usersKey !== undefined || intent.endpoint.method === 'DELETE';
		if (!mayGoTwice) this.checkRetryIsRecognizable(origin);

		this.content ??= new LastingContent(this.context);
		const content = this.contentName(intent, await this.content.of(itemIndex, intent.values));
		const lost = this.takeLostWrite(itemIndex, content, usersKey?.key);
		if (lost) return lost;
		const path = updatedRecord(intent);
		const row = await this.count({ content, record: path && digest(path), mayGoTwice });
		const isTraceable = !origin.missing && this.saved.runIndex !== undefined;
		return intent.usersKey && isTraceable ? await this.placeUnderKey(row, intent) : row;
	}

	/**
	 * A retry may bring a row with other values, as when an earlier node adds the time. It is still
	 * the execution's first write with its key, which a different row in a later pass is not.
	 */
	private async placeUnderKey(row: SavedWrite, intent: Intent): Promise<SavedWrite> {
		const content = this.contentName(intent, { usersKey: intent.usersKey?.key });
		const place = await this.count({ content, mayGoTwice: false });
		if (place.isInDoubt || place.mayShareKey) return row;
		const taker = row.sent ? row : (place.taker ?? row);
		Object.assign(place, { taker, sent: true });
		taker.place ??= place.identity;
		return taker;
	}

	private contentName(intent: Intent, content: unknown): string {
		const { id, name } = this.node;
		return digest(this.context.getWorkflow().id, id ?? name, targetOf(intent), content).slice(
			0,
			16,
		);
	}

	/** Gives a write its place among those with the same content. */
	private async count(write: Omit<NewWrite, 'least'>): Promise<SavedWrite> {
		const { saved } = this;
		const { content } = write;
		const { origin, subWorkflow } = await (this.ancestry ??= this.readAncestry());
		const least = saved.counts[content] ?? 0;
		const { ordinal, row } = (await subWorkflow?.identify({ ...write, least })) ?? {
			ordinal: least,
			row: { identity: [(saved.seed ??= origin.seed), content, least] },
		};
		saved.counts[content] = ordinal + 1;
		return row;
	}

	private checkRetryIsRecognizable({ missing }: Origin): void {
		const { runIndex, seed } = this.saved;
		if (runIndex === undefined || (missing === 'first id' && !seed)) throw runUnknown();
		if (missing === 'caller') throw callerUnknown();
		if (missing === 'first start') throw lostInCrash();
	}

	private async readAncestry(): Promise<{ origin: Origin; subWorkflow?: SubWorkflow }> {
		const origin = await readOrigin(this.context);
		if (origin.calls.length === 0) return { origin };
		return { origin, subWorkflow: await enterSubWorkflow(origin, hostOf(this.context)) };
	}
}

/** A write that nothing will retry as a whole. */
export function freshWrite(intent: Intent): ItemWrite {
	return new ItemWrite({ identity: [randomUUID()] }, '', targetOf(intent));
}

/** Only an AI tool may write through n8n's routing engine, where a retry would not be recognized. */
export function checkEngineCanWrite(context: RunContext): void {
	if (!seesAllItems(context) && !isToolType(context.getNode().type)) throw engineSkipsLedger();
}

export function openLedger(context: RunContext): WriteLedger {
	const node = context.getNode();
	if (!isToolType(node.type) && seesAllItems(context)) return new NodeLedger(context, node);
	const usersKeys = new UsersKeys(context);
	return {
		async open(itemIndex, intent) {
			noteWrite(context, intent.endpoint);
			const identity = identityOfCall(context, intent.endpoint, intent.values);
			const usersKey = usersKeyOf(usersKeys, itemIndex, intent);
			return await Promise.resolve(new ItemWrite({ identity }, '', targetOf(intent), usersKey));
		},
		close: () => {},
	};
}
