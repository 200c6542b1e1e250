import type { Booking } from '../../shared/model/records/scheduling';
import type { CallOf } from '../../shared/routing/operation';
import type { Contest } from '../../shared/routing/writes';
import { findEarlierBooking } from './earlierBooking';
import { readBooking } from './expectedPatient';
import type { changeFields, createFields } from './fields';
import { isSlotGone } from './nextFreeSlot';
import { clinicianOf, variantOf } from './variants';

// Callers who want a free slot of one clinician take turns, or all would find the same one free.

export async function contestForNewBooking(
	call: CallOf<typeof createFields>,
): Promise<Contest<Booking> | undefined> {
	const { timing, onlyFreeSlot } = call.settings;
	const isNextFree = timing === 'nextFreeSlot';
	// An earlier try of this very item may have taken the slot, while its time was still to come.
	if (!isNextFree && !onlyFreeSlot && !call.write.earlierChoice) return undefined;
	return {
		queue: (await clinicianOf(call)) ?? '',
		findEarlier: async () => await findEarlierBooking(call),
		isLost: async (refusal) => isNextFree && (await isSlotGone(call, refusal)),
	};
}

export async function contestForChange(
	call: CallOf<typeof changeFields>,
): Promise<Contest<Booking> | undefined> {
	if (!call.settings.onlyFreeSlot) return undefined;
	const { clinician_id, service_variant_id } = call.values;
	if (clinician_id) return { queue: clinician_id };
	// Only a new variant brings its clinician.
	const booking = await readBooking(call);
	const isNewVariant = service_variant_id !== variantOf(booking)?.id;
	return { queue: (isNewVariant && (await clinicianOf(call))) || (booking.clinician?.id ?? '') };
}
