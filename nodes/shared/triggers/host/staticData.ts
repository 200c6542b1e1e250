import type { IDataObject } from 'n8n-workflow';

import type { Checkpoint } from '../checkpoint';
import { upgrade } from '../migrations';

/** A copy of what n8n holds for the node. */
export function readCheckpoint({ checkpoint: saved }: IDataObject): Checkpoint | undefined {
	return saved === undefined ? undefined : upgrade(JSON.parse(JSON.stringify(saved)));
}

/** One assignment to one key, since n8n may not notice a change further in. */
export function writeCheckpoint(staticData: IDataObject, checkpoint: Checkpoint): void {
	staticData.checkpoint = JSON.parse(JSON.stringify(checkpoint)) as IDataObject;
}

export function clearCheckpoint(staticData: IDataObject): void {
	delete staticData.checkpoint;
}

/** n8n watches static data for changes, and hands a durable cursor over as a plain object. */
export function isDurableCursor(staticData: IDataObject): boolean {
	return !('__dataChanged' in staticData);
}
