import type { Call, CallOf } from '../../shared/jobs/call';
import { diaryLocks } from '../guard/lock';
import { readIfItMatters, visitAfter } from './change';
import type { changeFields, createFields } from './fields';
import { clinicianOf } from './variants';

/** Even a visit that skips the checks takes them, so that those which do not will see it. */
export async function newBookingLocks(call: CallOf<typeof createFields>): Promise<string[]> {
	return diaryLocks({ ...call.values, clinician_id: await clinicianOf(call) });
}

/** Writes to one booking take turns, so that each reads it as the one before has left it. */
export function bookingLock({ values }: Call<{ booking_id: string }>): string[] {
	return [`booking ${values.booking_id.toLowerCase()}`];
}

/** Whose diary a change touches is known only once the booking has been read. */
export async function changedDiaryLocks(call: CallOf<typeof changeFields>): Promise<string[]> {
	const booking = await readIfItMatters(call);
	return booking ? diaryLocks(await visitAfter(call, booking)) : [];
}
