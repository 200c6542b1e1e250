import type { IDataObject, INode, IPollFunctions, Workflow } from 'n8n-workflow';

import { recordOf } from '../../model/json';
import type { Checkpoint } from '../checkpoint';
import { upgrade } from '../migrations';

/**
 * n8n files static data under a node's name, and leaves it there when the node is renamed. So it is
 * moved to the node whose id it bears. A context's `workflow` is a private detail of n8n: without
 * it, only this process's memory carries a trigger over a new name.
 */
export function followRenames(context: IPollFunctions): void {
	const { nodes = {}, staticData = {} } = (context as { workflow?: Workflow }).workflow ?? {};
	const keys = new Map<unknown, string>(
		Object.values(nodes).map(({ id, name }) => [id, `node:${name}`]),
	);
	const moves = Object.entries(staticData).flatMap(([from, data]) => {
		const to = keys.get(recordOf(data).checkpointOf);
		return to && to !== from ? [{ from, to, data }] : [];
	});
	// Two nodes may have swapped their names.
	for (const { from } of moves) Reflect.deleteProperty(staticData, from);
	for (const { to, data } of moves) staticData[to] = data;
}

/** A copy of what n8n holds for the node. */
export function readCheckpoint({ checkpoint: saved }: IDataObject): Checkpoint | undefined {
	return saved === undefined ? undefined : upgrade(JSON.parse(JSON.stringify(saved)));
}

/** Whole keys are assigned, since n8n may not notice a change further in. */
export function writeCheckpoint(
	staticData: IDataObject,
	checkpoint: Checkpoint,
	{ id }: INode,
): void {
	staticData.checkpointOf = id;
	staticData.checkpoint = JSON.parse(JSON.stringify(checkpoint)) as IDataObject;
}

export function clearCheckpoint(staticData: IDataObject): void {
	delete staticData.checkpoint;
}

/** n8n watches static data for changes, and hands a durable cursor over as a plain object. */
export function isDurableCursor(staticData: IDataObject): boolean {
	return !('__dataChanged' in staticData);
}
