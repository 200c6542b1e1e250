import type { ApiClient } from '../../shared/api/client';
import { withLock } from '../../shared/api/locks';
import type { Visit } from '../booking/variants';
import { idOf } from './entries';

/** Writers for one clinician or one patient take turns, or each would find the same time free. */
export async function withDiaryLock<T>(
	api: ApiClient,
	{ clinician_id, patient_id }: Visit,
	work: () => Promise<T>,
): Promise<T> {
	// A bulk job that waited for the rate limit inside the lock would hold up a live caller.
	await api.waitForRoomToWrite();
	const owners = [clinician_id, patient_id].flatMap((id) => idOf(id) ?? []);
	return await withLock(api, owners, work);
}
