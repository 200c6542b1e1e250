import type { Sender } from '../api/client';
import { Failure, settle } from '../api/failure';
import type { Narrowing } from '../lookup/byName';
import { stringOf } from '../model/json';
import type { Reading } from './readFields';

/** An action has these under the API's names, and a trigger under their parameter names. */
function narrowingOf({ values, settings }: Reading): Narrowing {
	return {
		serviceId: stringOf(values.service_id ?? settings.serviceId),
		clinicianId: stringOf(values.clinician_id ?? settings.clinicianId),
		locationId: stringOf(values.location_id ?? settings.locationId),
		leadId: stringOf(values.lead_id ?? settings.leadId),
		leadType: stringOf(values.lead_type ?? settings.leadType),
	};
}

/**
 * Puts into a reading the id of each record that was given By Name, or fails naming the field. Each
 * list is read once for `api`, and a reading with no names costs no request.
 */
export async function resolveNames(api: Sender, reading: Reading): Promise<void> {
	const narrowedLast = [...reading.names].sort(
		(a, b) => Number(a.isNarrowed) - Number(b.isNarrowed),
	);
	for (const name of narrowedLast) {
		const failure = await settle(async () => await name.resolve(api, narrowingOf(reading)));
		// A look-up changes nothing, whatever became of its request.
		if (failure instanceof Failure) throw failure.with({ outcomeUnknown: false });
	}
}
