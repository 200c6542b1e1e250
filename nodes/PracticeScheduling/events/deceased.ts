import type { IDataObject } from 'n8n-workflow';

import type { Sender } from '../../shared/api/client';
import { field } from '../../shared/fields/field';
import { deathQueries, readDeaths } from '../../shared/lookup/deaths';
import { ownerIds } from '../../shared/model/owners';
import type { Booking } from '../../shared/model/records/scheduling';
import type { LookUp } from '../../shared/triggers/event';
import { MINUTE_MS } from '../../shared/triggers/time';

export const leaveOutDeceased = field({
	displayName: 'Leave Out Deceased Patients',
	name: 'leaveOutDeceased',
	type: 'boolean',
	default: true,
	description:
		'Whether to emit nothing for a patient who has a booking that was canceled with the reason Patient Deceased. This takes 9 more requests for each event.',
	wire: { local: true },
});

const RESUMED_WITHIN_MS = 15 * MINUTE_MS;
/** A busy client leaves a poll fewer requests than one patient takes, so the next poll reads on. */
const unfinished = new Map<string, { startedAt: number; unread: IDataObject[] }>();

async function hasDied(api: Sender, id: string): Promise<boolean> {
	for (const [each, { startedAt }] of unfinished)
		if (Date.now() - startedAt > RESUMED_WITHIN_MS) unfinished.delete(each);
	const { startedAt, unread } = unfinished.get(id) ?? {
		startedAt: Date.now(),
		unread: deathQueries(id),
	};

	let isDead = false;
	for (const [index, query] of unread.entries()) {
		unfinished.set(id, { startedAt, unread: unread.slice(index) });
		isDead = (await readDeaths(api, [query])).has(id);
		if (isDead) break;
	}
	unfinished.delete(id);
	return isDead;
}

/** An event waits until its patient's bookings can be read. */
export const onlyLiving: LookUp<Booking> = {
	batchSize: 1,
	async read(hits, api) {
		const [id] = hits.flatMap(({ record }) => ownerIds(record, 'patient'));
		const isInDoubt = id !== undefined && (await hasDied(api, id));
		return hits.map((hit) => ({ ...hit, isInDoubt }));
	},
};

/** A reminder exists to be sent, so only `false` lets one through for the dead. */
export function reminderLookUp(settings: {
	leaveOutDeceased?: boolean;
}): LookUp<Booking> | undefined {
	return settings.leaveOutDeceased === false ? undefined : onlyLiving;
}
