import type { IExecuteFunctions, IExecuteSingleFunctions, INodeExecutionData } from 'n8n-workflow';

import { Failure, settle } from '../api/failure';
import { planRequests } from '../jobs/batches';
import type { Progress } from '../jobs/call';
import { isPendingUpload } from '../jobs/call';
import { ImportBatchWatch } from '../jobs/importBatches/watch';
import type { InputItem } from '../jobs/inputItem';
import { allItems, singleItem } from '../jobs/inputItem';
import { expectSummary } from '../jobs/summary';
import type { NodeRun } from './nodeRun';
import { outputsFailures } from './onError';
import type { ItemsOf } from './operation';
import type { ItemResult } from './runOutput';
import { RunOutput } from './runOutput';

type ItemProgress = Omit<ItemResult, 'outcomes'> & { outcomes: Progress[] };

const CONCURRENT_READS = 4;

async function prepare(run: NodeRun, item: InputItem): Promise<ItemResult> {
	const call = await settle(async () => await run.prepare(item));
	return call instanceof Failure ? { item, outcomes: [call] } : { item, call, outcomes: [] };
}

async function carryOut(run: NodeRun, prepared: ItemResult): Promise<ItemProgress> {
	const { call } = prepared;
	if (!call) return prepared;
	return {
		...prepared,
		outcomes: [await settle(async () => await run.operation.run(call))].flat(),
	};
}

function isEnded(progress: ItemProgress): progress is ItemResult {
	return !progress.outcomes.some(isPendingUpload);
}

function stopsRun({ context }: NodeRun, { outcomes }: ItemProgress): boolean {
	return outcomes.some(
		(each) => each instanceof Failure && (each.kind === 'canceled' || !outputsFailures(context)),
	);
}

/**
 * Outputs the items of each request in turn. From the first upload on they are held back, so that
 * all is sent before any import is waited for. What was sent is waited for even if a failure stops
 * the run, since nobody would otherwise hear of a file that failed.
 */
async function outputOf(
	run: NodeRun,
	output: RunOutput,
	requests: AsyncIterable<ItemProgress[]> | Iterable<ItemProgress[]>,
): Promise<INodeExecutionData[]> {
	const produced: INodeExecutionData[][] = [];
	const held: ItemProgress[] = [];
	const imports = new ImportBatchWatch();
	for await (const together of requests) {
		if (held.length === 0 && together.every(isEnded)) {
			produced.push(output.items(together));
			continue;
		}
		held.push(...together);
		imports.add(together.flatMap(({ outcomes }) => outcomes.filter(isPendingUpload)));
		if (together.some((each) => stopsRun(run, each))) break;
		await imports.catchUp();
	}
	const outcomeOf = await imports.finish();
	const ended = held.map((each) => ({ ...each, outcomes: each.outcomes.map(outcomeOf) }));
	return [...produced, output.items(ended)].flat();
}

/** Under Stop Workflow it stops here if any item is bad, so that a sheet is not half stored. */
async function prepareAll(
	run: NodeRun,
	items: InputItem[],
	output: RunOutput,
): Promise<ItemResult[]> {
	const prepared: ItemResult[] = [];
	for (const item of items) prepared.push(await prepare(run, item));
	output.stopIfAnyIsBad(prepared);
	for (const { call } of prepared) if (call?.settings.dryRun) expectSummary(call, call.values);
	return prepared;
}

async function runTogether(run: NodeRun, items: InputItem[]): Promise<INodeExecutionData[]> {
	const output = new RunOutput(run);
	const prepared = await prepareAll(run, items, output);
	async function* requests(): AsyncIterable<ItemProgress[]> {
		yield prepared.filter(({ call }) => !call);
		for (const together of planRequests(prepared.flatMap(({ call }) => call ?? []))) {
			const outcomes = (await run.operation.runTogether?.(together)) ?? [];
			yield together.map((call, at) => ({
				item: call.item,
				call,
				outcomes: outcomes.slice(at, at + 1),
			}));
		}
	}
	const inputIndex = ({ pairedItem }: INodeExecutionData): number =>
		(pairedItem as { item: number }).item;
	return (await outputOf(run, output, requests())).sort((a, b) => inputIndex(a) - inputIndex(b));
}

async function runAll(run: NodeRun, items: InputItem[]): Promise<INodeExecutionData[]> {
	const output = new RunOutput(run);
	const prepared = await prepareAll(run, items, output);
	const failed = output.items(prepared.filter(({ call }) => !call));
	const calls = prepared.flatMap(({ call }) => call ?? []);
	const itemsOf: ItemsOf = (call, outcomes) => output.items([{ item: call.item, call, outcomes }]);
	return failed.concat((await run.operation.runAll?.(calls, itemsOf)) ?? []);
}

async function runOneByOne(run: NodeRun, items: InputItem[]): Promise<INodeExecutionData[]> {
	const output = new RunOutput(run);
	const isLazy = outputsFailures(run.context) && !run.operation.beforeItems;
	const prepared = isLazy ? [] : await prepareAll(run, items, output);
	run.operation.beforeItems?.(prepared.flatMap(({ call }) => call ?? []));
	async function* requests(): AsyncIterable<ItemProgress[]> {
		for (const item of items) {
			await run.pauseBetweenBatches(item);
			yield [await carryOut(run, prepared[item.index] ?? (await prepare(run, item)))];
		}
	}
	return await outputOf(run, output, requests());
}

/** All of a node's items in one loop: in input order, and no further than a failure that stops it. */
export async function runInOrder(
	context: IExecuteFunctions,
	run: NodeRun,
): Promise<INodeExecutionData[]> {
	const { operation } = run;
	const inOrder = operation.runAll ? runAll : operation.runTogether ? runTogether : runOneByOne;
	const produced = await inOrder(run, allItems(context));
	// Retry On Fail also runs the node again when its first item holds an error.
	if (!produced[0]?.json.error) run.ledger.close();
	return produced;
}

/** n8n's routing engine starts all items at once. This lets them go a few at a time, as they came. */
export class RoutedRun {
	private readonly output: RunOutput;
	private readonly waiting: Array<() => void> = [];
	private unfinished = 0;
	private stop?: Error;

	constructor(private readonly run: NodeRun) {
		this.output = new RunOutput(run);
	}

	get isFinished(): boolean {
		return this.unfinished === 0;
	}

	async submit(context: IExecuteSingleFunctions): Promise<INodeExecutionData[]> {
		const width = this.run.isWrite ? 1 : CONCURRENT_READS;
		if (++this.unfinished > width) await new Promise<void>((go) => this.waiting.push(go));
		return await this.take(singleItem(context))
			.catch((error: Error) => {
				this.stop ??= error;
				throw error;
			})
			.finally(() => {
				this.unfinished--;
				this.waiting.shift()?.();
			});
	}

	private async take(item: InputItem): Promise<INodeExecutionData[]> {
		if (this.stop) throw this.stop;
		const progress = await carryOut(this.run, await prepare(this.run, item));
		return await outputOf(this.run, this.output, [[progress]]);
	}
}
