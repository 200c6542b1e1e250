import type { IDataObject } from 'n8n-workflow';

import type { CallOf } from '../../shared/jobs/call';
import type { Slot } from '../../shared/model/records/scheduling';
import { admit, isGuarded } from '../guard';
import { wantedEntry } from '../guard/entries';
import { newVisitId } from '../guard/rehearsal';
import { checkBookableOnline, checkNotice, checkNotPast } from './checks';
import type { createFields } from './fields';
import { nextFreeSlot } from './nextFreeSlot';
import { asMeant } from './ownVariant';
import type { Visit } from './variants';
import { fromVariant, leftOpen } from './variants';

type NewBooking = CallOf<typeof createFields>;

/** Refuses a set time that cannot be booked, and gives the place of its slot if one was asked for. */
async function vetSetTime(call: NewBooking, visit: Visit): Promise<Slot> {
	const { settings, write } = call;
	const { start_time, clinician_id } = visit;
	if (write.mayBeStored) checkNotPast(visit, settings);
	checkNotice(visit, settings);
	const slot = isGuarded(call) ? await admit(call, wantedEntry(newVisitId(call), visit)) : {};
	write.noteChoice({ start_time, clinician_id });
	return { location_id: slot.location_id, room_id: slot.room_id };
}

export async function completeNewBooking(call: NewBooking): Promise<IDataObject> {
	const { api, settings } = call;
	const { timing = 'startTime' } = settings;
	const given = await asMeant(call);
	await checkBookableOnline(call, given);
	const slot = timing === 'nextFreeSlot' ? leftOpen(given, await nextFreeSlot(call)) : {};
	const visit = { ...given, ...slot };

	const variant = await fromVariant(api, visit);
	const place = given.start_time ? await vetSetTime(call, { ...visit, ...variant }) : {};
	return {
		...(timing === 'recall' && { status: 'awaiting_recall' }),
		service_variant_id: given.service_variant_id,
		is_remote: given.is_remote,
		...slot,
		...variant,
		...leftOpen(visit, place),
	};
}
