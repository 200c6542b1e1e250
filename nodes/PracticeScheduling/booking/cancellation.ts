import type { IDataObject } from 'n8n-workflow';

import type { CallOf } from '../../shared/routing/operation';
import { checkStillToCome, PAST_OPTION } from './checks';
import { isCanceled } from './choices';
import { readBooking } from './expectedPatient';
import type { cancelFields } from './fields';
import { readForGuard } from '../guard/reading';
import { rehearseCancellation } from '../guard/rehearsal';

/** It adds nothing to the body, and only refuses. */
export async function completeCancellation(
	call: CallOf<typeof cancelFields>,
): Promise<IDataObject> {
	const { settings, values } = call;
	if (settings.expectedPatientId) await readBooking(call);
	if (!settings.allowPast) {
		const booking = await readForGuard(PAST_OPTION, readBooking(call));
		// This may be the retry of the request that canceled it, which the API answers by its key.
		if (!isCanceled(booking)) checkStillToCome(booking, settings);
	}
	rehearseCancellation(call, values.booking_id.toLowerCase());
	return {};
}
