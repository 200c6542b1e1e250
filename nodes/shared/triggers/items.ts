import type { INodeExecutionData } from 'n8n-workflow';

import { Failure, settle } from '../api/failure';
import { asSent } from '../model/shape';
import { digest } from '../values/digest';
import type { LookUp, Setup } from './event';
import type { Connection } from './feeds/connection';
import type { PolledRecord } from './feeds/source';
import type { Hit } from './rules/rule';

/** An event on its way to becoming an item. */
export interface Found {
	hit: Hit<PolledRecord>;
	isLookedUp?: boolean;
}

/** Looks up what is missing, as far as this poll can. What it has done stays done. */
export async function lookUpFor(
	found: Found[],
	lookUp: LookUp<PolledRecord> | undefined,
	connection: Connection,
): Promise<{ isComplete: boolean; failure?: Failure }> {
	const missing = found.filter(({ isLookedUp }) => !isLookedUp);
	let failure: Failure | undefined;
	while (lookUp && missing.length > 0) {
		const batch = missing.splice(0, lookUp.batchSize ?? Infinity);
		const hits = batch.map(({ hit }) => hit);
		const read = await settle(async () => await lookUp.read(hits, connection.sender()));
		if (read instanceof Failure) {
			if (read.kind === 'throttled' || !lookUp.fallback)
				return { isComplete: false, failure: read };
			failure = read;
		}
		for (const [index, each] of batch.entries()) {
			const hit = read instanceof Failure ? undefined : read[index];
			Object.assign(each, {
				hit: hit ?? { ...each.hit, details: lookUp.fallback },
				isLookedUp: true,
			});
		}
		if (missing.length > 0 && !connection.hasTime) return { isComplete: false };
	}
	return { isComplete: true, failure };
}

export function toItem(
	{ event, subscription, simplify }: Setup,
	{ hit }: Found,
): INodeExecutionData {
	const { record } = hit;
	const simplified = simplify ? subscription.simplify?.(record) : undefined;
	return {
		json: {
			...(simplified ?? subscription.json?.(record) ?? asSent(record)),
			...subscription.extras?.(hit),
			...hit.details,
			event,
			event_id: digest(event, ...hit.identity).slice(0, 32),
		},
	};
}
