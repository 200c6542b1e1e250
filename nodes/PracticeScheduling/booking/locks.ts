import type { Contest } from '../../shared/actions/writes';
import { withLock } from '../../shared/api/locks';
import type { Call, CallOf } from '../../shared/jobs/call';
import type { Booking } from '../../shared/model/records/scheduling';
import { withDiaryLock } from '../guard/lock';
import { readIfItMatters, visitAfter } from './change';
import { findEarlierBooking } from './earlierBooking';
import type { changeFields, createFields } from './fields';
import { isSlotGone } from './nextFreeSlot';
import { clinicianOf } from './variants';

export function contestForNewBooking(call: CallOf<typeof createFields>): Contest<Booking> {
	const { api, values, settings } = call;
	const isNextFree = settings.timing === 'nextFreeSlot';
	return {
		// Even a visit that skips the checks takes the lock, so that those which do not will see it.
		hold: async (work) =>
			await withDiaryLock(api, { ...values, clinician_id: await clinicianOf(call) }, work),
		findEarlier: async () => await findEarlierBooking(call),
		isLost: async (refusal) => isNextFree && (await isSlotGone(call, refusal)),
	};
}

/** Writes to one booking take turns, so that each reads it as the one before has left it. */
async function withBookingLock<T>(
	{ api, values }: Call<{ booking_id: string }>,
	work: () => Promise<T>,
): Promise<T> {
	await api.waitForRoomToWrite();
	return await withLock(api, [values.booking_id.toLowerCase()], work);
}

export function contestForCancellation(call: Call<{ booking_id: string }>): Contest<Booking> {
	return { hold: async (work) => await withBookingLock(call, work) };
}

/** The booking's lock always comes before the diary's, so no two writers wait for each other. */
export function contestForChange(call: CallOf<typeof changeFields>): Contest<Booking> {
	return {
		hold: async (work) =>
			await withBookingLock(call, async () => {
				const booking = await readIfItMatters(call);
				if (!booking) return await work();
				return await withDiaryLock(call.api, await visitAfter(call, booking), work);
			}),
	};
}
