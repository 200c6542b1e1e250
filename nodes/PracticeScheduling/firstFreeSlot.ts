import { DateTime } from 'luxon';
import type { IDataObject } from 'n8n-workflow';

import type { ApiClient } from '../shared/api/client';
import { Failure, settle } from '../shared/api/failure';
import { readLists } from '../shared/api/pages';
import { API } from '../shared/model/api';
import type { Slot } from '../shared/model/records/scheduling';
import { CLINIC_ZONE } from '../shared/values/moments';

async function askNextSlot(api: ApiClient, query: IDataObject): Promise<Slot> {
	const reply = await settle(async () => await api.send({ endpoint: API.slots.next, query }));
	const message = 'No free slot was found';
	const causes =
		'Either there is none in the next 8 months, or the clinician or variant is unknown.';
	if (reply instanceof Failure) {
		if (reply.status !== 404) throw reply;
		throw reply.with({ message, description: `${causes} ${reply.fullText}` });
	}
	if (!reply.body.start_time) throw new Failure(message, causes);
	return reply.body;
}

function startOf({ start_time }: Slot): number {
	return Date.parse(start_time ?? '');
}

/** `notBefore` is a day or a moment. The API takes only a day, so the rest is done here. */
export async function firstFreeSlot(
	api: ApiClient,
	query: IDataObject,
	notBefore?: string,
): Promise<Slot> {
	if (!notBefore) return await askNextSlot(api, query);
	const earliest = DateTime.fromISO(notBefore, { zone: CLINIC_ZONE });
	const isInTime = (slot: Slot): boolean => startOf(slot) >= earliest.toMillis();
	const [day, nextDay] = [earliest, earliest.plus({ days: 1 })].map((each) => each.toISODate());
	const first = await askNextSlot(api, { ...query, from_date: day });
	if (isInTime(first)) return first;

	const thatDay = {
		endpoint: API.slots.list,
		query: { ...query, from_date: undefined, start_date: day, end_date: day },
	};
	const [later] = (await readLists(api, [thatDay]))
		.filter(isInTime)
		.sort((a, b) => startOf(a) - startOf(b));
	const slot = later ?? (await askNextSlot(api, { ...query, from_date: nextDay }));
	if (isInTime(slot)) return slot;
	throw new Failure(
		"The API only offers a slot that is earlier than 'Not Before'",
		'Find a slot with Slot > Get Many, and book it at a set time.',
	);
}
