import type { Booking } from '../../shared/model/records/scheduling';
import type { CallOf } from '../../shared/routing/operation';
import type { Contest } from '../../shared/routing/writes';
import { inTurn } from '../../shared/routing/turns';
import { findEarlierBooking } from './earlierBooking';
import { readBooking } from './expectedPatient';
import type { changeFields, createFields } from './fields';
import { isSlotGone } from './nextFreeSlot';
import { clinicianOf, variantOf } from './variants';

// Callers who want a free slot of one clinician take turns, or all would find the same one free.

export function contestForNewBooking(
	call: CallOf<typeof createFields>,
): Contest<Booking> | undefined {
	const { timing, onlyFreeSlot } = call.settings;
	const isNextFree = timing === 'nextFreeSlot';
	// An earlier try of this very item may have taken the slot, while its time was still to come.
	if (!isNextFree && !onlyFreeSlot && !call.write.earlierChoice) return undefined;
	return {
		hold: async (work) => await inTurn(call.api, [(await clinicianOf(call)) ?? ''], work),
		findEarlier: async () => (call.write.mayBeStored ? await findEarlierBooking(call) : undefined),
		isLost: async (refusal) => isNextFree && (await isSlotGone(call, refusal)),
	};
}

export function contestForChange(call: CallOf<typeof changeFields>): Contest<Booking> | undefined {
	if (!call.settings.onlyFreeSlot) return undefined;
	return { hold: async (work) => await inTurn(call.api, [await clinicianAfter(call)], work) };
}

async function clinicianAfter(call: CallOf<typeof changeFields>): Promise<string> {
	const { clinician_id, service_variant_id } = call.values;
	if (clinician_id) return clinician_id;
	const booking = await readBooking(call);
	const isNewVariant = service_variant_id !== variantOf(booking)?.id;
	return (isNewVariant && (await clinicianOf(call))) || (booking.clinician?.id ?? '');
}
