import type { ApiClient } from '../../shared/api/client';
import { Failure } from '../../shared/api/failure';
import { readLists } from '../../shared/api/pages';
import { DAY_MS } from '../../shared/api/windows';
import { API } from '../../shared/model/api';
import type { Slot } from '../../shared/model/records/scheduling';
import { timestamp } from '../../shared/values/dates';
import type { Entry, Span } from '../../shared/verdicts/diary';
import { spanOf } from './entries';
import { daysOf } from './readDiary';

/** In order of time. */
export async function readSlots(api: ApiClient, visit: Entry, days: Span): Promise<Slot[]> {
	const { clinicianId: clinician_id, variantIds: [service_variant_id] = [] } = visit;
	if (!clinician_id || !service_variant_id) {
		throw new Failure(
			"'Only a Free Slot' needs a clinician and a service variant, and this visit lacks one",
			"Add 'Clinician' or 'Service Variant' to the node's fields.",
		);
	}
	const query = { clinician_id, service_variant_id, ...daysOf(days) };
	const slots = await readLists(api, [{ endpoint: API.slots.list, query }]);
	return slots.sort((a, b) => spanOf(a).start - spanOf(b).start);
}

/** The times of the clinician's canceled visits around this one. They need not be on the slots' grid. */
export async function readFreedTimes(api: ApiClient, visit: Entry): Promise<Span[]> {
	const query = {
		clinician_id: visit.clinicianId,
		status: 'canceled',
		start_time_from: timestamp(visit.start - DAY_MS),
		start_time_to: timestamp(Math.min(visit.end, visit.start + DAY_MS)),
	};
	const canceled = await readLists(api, [{ endpoint: API.bookings.list, query }]);
	return canceled.map(({ start_time, end_time }) => spanOf({ start_time, end_time }));
}
