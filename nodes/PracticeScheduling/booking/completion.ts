import type { IDataObject } from 'n8n-workflow';

import { Failure, settle } from '../../shared/api/failure';
import type { Slot } from '../../shared/model/records/scheduling';
import type { CallOf } from '../../shared/routing/operation';
import { londonTime } from '../../shared/values/dates';
import { checkNotPast } from './checks';
import { bookingAt } from './earlierBooking';
import type { createFields } from './fields';
import { fromNextSlot } from './nextFreeSlot';
import { requireFreeSlot } from './onlyFreeSlot';
import type { Visit } from './variants';
import { fromVariant, leftOpen } from './variants';

type NewBooking = CallOf<typeof createFields>;

/** Refuses a set time that cannot be booked, and gives the place of its slot if one was asked for. */
async function vetSetTime(call: NewBooking, visit: Visit): Promise<Slot> {
	const { settings, write } = call;
	const { start_time, clinician_id } = visit;
	if (write.mayBeStored) checkNotPast(visit, settings);

	const slot: Slot | Failure = settings.onlyFreeSlot
		? await settle(async () => await requireFreeSlot(call, visit))
		: {};
	if (slot instanceof Failure) {
		// Offered other times, a caller who only repeated a request would book a second visit.
		if (slot.kind !== 'refused' || !(await bookingAt(call, visit))) throw slot;
		throw new Failure(
			`The patient is already booked with this clinician on ${londonTime(start_time)}`,
			'Nothing more was booked.',
		);
	}
	write.noteChoice({ start_time, clinician_id });
	return { location_id: slot.location_id, room_id: slot.room_id };
}

export async function completeNewBooking(call: NewBooking): Promise<IDataObject> {
	const { api, values, settings } = call;
	const { timing = 'startTime' } = settings;
	const slot = timing === 'nextFreeSlot' ? ((await fromNextSlot(call)) as Visit) : {};
	const visit = { ...values, ...slot };

	const variant = await fromVariant(api, visit);
	const place = timing === 'startTime' ? await vetSetTime(call, { ...visit, ...variant }) : {};
	return {
		...(timing === 'recall' && { status: 'awaiting_recall' }),
		...slot,
		...variant,
		...leftOpen(visit, place),
	};
}
