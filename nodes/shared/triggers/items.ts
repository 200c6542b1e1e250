import type { INodeExecutionData } from 'n8n-workflow';

import { Failure, settle } from '../api/failure';
import { asSent } from '../model/shape';
import { digest } from '../values/digest';
import type { LookUp, Setup } from './event';
import type { Connection } from './feeds/connection';
import type { Hit } from './rules/rule';
import type { PolledRecord } from './sources/source';

type Hits = Array<Hit<PolledRecord>>;

/** The events of each record in turn, with what they gain, as far as this poll can look that up. */
export async function lookUpFor(
	found: Hits[],
	lookUp: LookUp<PolledRecord> | undefined,
	connection: Connection,
): Promise<{ hits: Hits[]; failure?: Failure }> {
	if (!lookUp) return { hits: found };
	const { batchSize = Infinity, fallback } = lookUp;
	const hits: Hits[] = [];
	let failure: Failure | undefined;
	while (hits.length < found.length && (hits.length === 0 || connection.hasTime)) {
		const batch = found.slice(hits.length, hits.length + batchSize);
		const read = await settle(async () => await lookUp.read(batch.flat(), connection.sender()));
		if (read instanceof Failure) {
			// Meeting the rate limit after some progress only ends the poll early.
			if (read.kind === 'throttled' && hits.length > 0) break;
			if (read.kind === 'throttled' || !fallback) return { hits, failure: read };
			failure = read;
		}
		for (const each of batch) {
			const withFallback = (): Hits => each.map((hit) => ({ ...hit, details: fallback }));
			hits.push(read instanceof Failure ? withFallback() : read.splice(0, each.length));
		}
	}
	return { hits, failure };
}

export function toItem(
	{ event, subscription, simplify }: Setup,
	hit: Hit<PolledRecord>,
): INodeExecutionData {
	const { record, changedFields = [] } = hit;
	const whole = subscription.json?.(record) ?? asSent(record);
	const json = { ...((simplify && subscription.simplify?.(record)) || whole) };
	for (const key of changedFields) json[key] ??= whole[key] ?? null;
	return {
		json: {
			...json,
			...subscription.extras?.(hit),
			...hit.details,
			event,
			event_id: digest(event, ...hit.identity).slice(0, 32),
		},
	};
}
