import type { IDataObject } from 'n8n-workflow';

import { DAY_MS } from '../api/windows';
import type { Vault } from '../values/vault';
import type { Checkpoint, FormerSettings } from './checkpoint';
import type { Setup, Subscription } from './event';
import { LATE_MS } from './feeds/track';
import { shortHash } from './hashes';
import type { Hit, Situation } from './rules/rule';
import type { PolledRecord } from './sources/source';

/** Beyond so many, the oldest that is kept speaks for the time before it too. */
const MAX_FORMER = 20;

function subjectOf({ subscription }: Setup): string {
	return shortHash(subscription.source.subject);
}

/** An edit has turned the trigger to other records, of which it knows nothing. */
export function hasOtherSubject({ inForce }: Checkpoint, setup: Setup): boolean {
	return inForce !== undefined && inForce.subject !== subjectOf(setup);
}

/** Another delay moves the time of every event, so what was forgotten, seen and read moves too. */
function shifted(checkpoint: Checkpoint, byMs: number): Checkpoint {
	const { floor, seen, lanes = {} } = checkpoint;
	if (byMs === 0) return checkpoint;
	const moved = { ...checkpoint, floor: floor + byMs };
	if (byMs > 0) {
		const days = Math.ceil(byMs / DAY_MS);
		return { ...moved, seen: seen.map(([day, ...rest]) => [day + days, ...rest]) };
	}
	const tracks = Object.entries(lanes).map(
		([name, { settledAt, lastPassAt }]) =>
			[name, { settledAt: settledAt + byMs, lastPassAt }] as const,
	);
	return { ...moved, lanes: Object.fromEntries(tracks) };
}

/** Puts a poll's settings in force, and keeps those that they replace for as long as they matter. */
export function withSettings(checkpoint: Checkpoint, setup: Setup, vault: Vault): Checkpoint {
	const { editedAt, clockOffsetMs, searchedTo = 0, floor, inForce } = checkpoint;
	const former = (checkpoint.former ?? []).filter(({ until }) => until > floor);
	if (editedAt !== undefined && inForce) {
		former.push({ until: editedAt + clockOffsetMs, searchedTo, sealed: inForce.sealed });
	}
	const { delayMs } = setup.subscription;
	const sealed = vault.seal(JSON.stringify(setup.settings));
	return {
		...shifted(checkpoint, (delayMs ?? 0) - (inForce?.delayMs ?? delayMs ?? 0)),
		settings: setup.key,
		inForce: { sealed, subject: subjectOf(setup), delayMs },
		former: former.length > 0 ? former.slice(-MAX_FORMER) : undefined,
		editedAt: undefined,
	};
}

/** Tells which events an edit would turn from history into news. */
export class Edits {
	private readonly former: Array<
		FormerSettings & { subscription?: Subscription; canTell: boolean }
	>;

	constructor({ former = [] }: Checkpoint, setup: Setup, vault: Vault) {
		this.former = former.map((each) => {
			const opened = each.sealed && vault.open(each.sealed);
			const subscription = opened ? setup.asBefore(JSON.parse(opened) as IDataObject) : undefined;
			const source = subscription?.source;
			const canTell = !!source?.covers || source?.list === setup.subscription.source.list;
			return { ...each, subscription, canTell };
		});
	}

	/** Whether the settings of the event's own time would have let it through too. */
	allow({ record, at }: Hit<PolledRecord>, situation: Situation): boolean {
		// Records are stamped to the second.
		const former = this.former.find(({ until }) => at < Math.floor(until / 1000) * 1000);
		if (!former) return true;
		// Where they cannot tell which records they read, it is enough that they had not looked that far.
		const { subscription, canTell, searchedTo } = former;
		if (!canTell && at < searchedTo - LATE_MS) return false;
		if (!subscription) return true;

		if (subscription.source.covers?.(record, at) === false) return false;
		const isWanted = subscription.matches?.(record) ?? true;
		const { hits = [] } = subscription.rule.judge(record, { ...situation, isWanted });
		return hits.length > 0;
	}
}
