import type { IDataObject } from 'n8n-workflow';

import { Failure } from '../api/failure';
import { isRecord, recordOf } from '../model/json';
import type { Checkpoint } from './checkpoint';
import { VERSION } from './checkpoint';
import { shortHash } from './hashes';
import type { SeenGroup } from './seenRecords';

interface Version1 {
	watch: string;
	firstLane: number;
	ledger: SeenGroup[];
	lanes: Record<string, { settledAt: number; lastPassAt?: number }>;
	patients?: { awaited: string[] };
	batches?: unknown[];
}

/** Places in lists were ids in plain text. Each pass that was under way begins again. */
function fromVersion1(saved: IDataObject): IDataObject | undefined {
	if (!isRecord(saved.lanes)) return undefined;
	const { watch, ledger, lanes, patients, batches, ...rest } = saved as unknown as Version1;
	const walks = Object.entries(lanes).map(([name, { settledAt, lastPassAt }]) => [
		name === 'results' ? 'new' : name,
		// The roster's last pass counted as done while its patients were still waiting their turn.
		name === 'roster' ? { settledAt } : { settledAt, lastPassAt },
	]);
	return {
		...rest,
		firstLane: undefined,
		version: 2,
		settings: watch,
		seen: ledger,
		source: {
			lanes: Object.fromEntries(walks) as IDataObject,
			awaited: patients?.awaited.map((id) => shortHash(id)).join(''),
			...(batches && { batches, finished: ledger }),
		},
	};
}

/** A pass that was under way begins again, since the windows of bookings have changed. */
function fromVersion2(saved: IDataObject): IDataObject {
	const { lanes, ...source } = recordOf(saved.source);
	const tracks = Object.entries(recordOf(lanes)).map(([name, lane]) => {
		const { settledAt, lastPassAt } = recordOf(lane);
		return [name, { settledAt, lastPassAt }] as const;
	});
	const searchedTo = Math.min(...tracks.map(([, { settledAt }]) => Number(settledAt)));
	const place = tracks.length > 0 ? { searchedTo, lanes: Object.fromEntries(tracks), source } : {};
	return { ...saved, ...place, version: 3, polledAt: saved.savedAt };
}

/** Each takes a checkpoint of one version to the next, or gives nothing for a damaged one. */
const MIGRATIONS: Record<number, (saved: IDataObject) => IDataObject | undefined> = {
	1: fromVersion1,
	2: fromVersion2,
};

function isGroup(group: unknown): boolean {
	return Array.isArray(group) && group.length >= 4 && typeof group[3] === 'string';
}

function isWhole(saved: IDataObject): boolean {
	const numbers = ['startedAt', 'clockOffsetMs', 'polls', 'polledAt', 'saves', 'savedAt', 'floor'];
	return (
		saved.version === VERSION &&
		typeof saved.settings === 'string' &&
		numbers.every((key) => typeof saved[key] === 'number') &&
		Array.isArray(saved.seen) &&
		saved.seen.every(isGroup)
	);
}

/** A checkpoint of any version, as today's. What cannot be understood is refused, never guessed at. */
export function upgrade(saved: unknown): Checkpoint {
	const afresh = 'switch the workflow off and on, which starts the trigger afresh from now.';
	let state = isRecord(saved) ? saved : undefined;
	if (Number(state?.version) > VERSION) {
		throw new Failure(
			"The trigger's progress was saved by a newer version of this package",
			`Install that version again to carry on, or ${afresh}`,
		);
	}
	while (state && state.version !== VERSION) state = MIGRATIONS[Number(state.version)]?.(state);
	if (state && isWhole(state)) return state as unknown as Checkpoint;
	throw new Failure("The trigger's saved progress is damaged", `Restore a backup, or ${afresh}`);
}
