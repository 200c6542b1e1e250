import type { IDataObject } from 'n8n-workflow';

import type { CallOf, Output } from '../../shared/jobs/call';
import { present } from '../../shared/jobs/call';
import { isCanceled } from '../../shared/model/visits';
import { bookingEntries } from '../guard/entries';
import { readForGuard } from '../guard/readDiary';
import { rehearseLeaving } from '../guard/rehearsal';
import { checkStillToCome, PAST_OPTION } from './checks';
import { readBooking, readIfAllowed } from './expectedPatient';
import type { cancelFields } from './fields';

type Cancellation = CallOf<typeof cancelFields>;

/** A day's visits include those that were canceled earlier, and one must not stop the rest. */
export async function alreadyCanceled(call: Cancellation): Promise<Output | undefined> {
	const booking = await readIfAllowed(call);
	if (!booking || !isCanceled(booking)) return undefined;
	return { json: { ...present(call, booking).json, already_canceled: true } };
}

/** It adds nothing to the body, and only refuses. */
export async function completeCancellation(call: Cancellation): Promise<IDataObject> {
	const { settings } = call;
	const booking = await (settings.allowPast
		? readIfAllowed(call)
		: readForGuard(PAST_OPTION, readBooking(call)));
	// This may be the retry of the request that canceled it, which the API answers by its key.
	if (!booking || isCanceled(booking)) return {};
	checkStillToCome(booking, settings);
	for (const entry of bookingEntries(booking)) rehearseLeaving(call, entry);
	return {};
}
