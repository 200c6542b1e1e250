import type { IDataObject, INode } from 'n8n-workflow';

import { Failure } from '../api/failure';
import type { EditorRun, NodeContext } from './n8nInternals';
import { executionOf, readEditorRun } from './n8nInternals';

/** A run that began with a trigger's test event. */
export interface TestRun {
	/** The items that the editor brought to it, which may be older than this process. */
	givenItems(): IDataObject[];
	/** What this execution would have changed in each record so far, by the record's id. */
	changes: Map<string, IDataObject>;
}

/** Whatever name the package is installed under. */
const TRIGGER_TYPE = /\.practice[A-Z]\w+Trigger$/;

const verdicts = new WeakMap<object, TestRun | undefined>();

export function isLiveTest({ parameters }: INode): boolean {
	return parameters.liveTest === true;
}

function itemsOf({ runData, pinData }: EditorRun, name: string): IDataObject[] {
	const items = pinData[name] ?? runData[name]?.[0]?.data?.main?.[0] ?? [];
	return items.map(({ json }) => json);
}

function isTestEvent(item: IDataObject | undefined): boolean {
	return item?.is_test === true && 'event_id' in item;
}

/** Where n8n does not say how a run began, it is taken for a test, which is the harmless mistake. */
export function beganWithTestEvent(run: EditorRun): boolean {
	if (!run.nodes) return true;
	const triggers = run.nodes.filter(({ type }) => TRIGGER_TYPE.test(type));
	const began = triggers.filter(({ name }) => run.ran.length === 0 || run.ran.includes(name));
	if (began.length > 0) return !began.every(isLiveTest);
	// A sub-workflow is tried alone with a test event pinned to its own trigger.
	return run.ran.some((name) => name in run.pinData && isTestEvent(itemsOf(run, name)[0]));
}

async function judge(context: NodeContext): Promise<TestRun | undefined> {
	const run = await readEditorRun(context).catch((error: Error) => {
		throw new Failure(
			'n8n does not say which run called this sub-workflow, so nothing was sent',
			`It may be a test. Run the calling workflow on n8n's standard engine. n8n said: ${error.message}`,
		);
	});
	if (!run || !beganWithTestEvent(run)) return undefined;
	const givenItems = (): IDataObject[] =>
		Object.keys({ ...run.pinData, ...run.runData }).flatMap((name) => itemsOf(run, name));
	return { givenItems, changes: new Map() };
}

/** The test run that a node is part of, if it is. All nodes of an execution get one answer. */
export async function testRunOf(context: NodeContext): Promise<TestRun | undefined> {
	const execution = executionOf(context);
	if (!verdicts.has(execution)) verdicts.set(execution, await judge(context));
	return verdicts.get(execution);
}
