import type { ApiClient } from '../shared/api/client';
import { rivalWrites } from '../shared/jobs/rivals';
import type { PatientFinder } from '../shared/lookup/patientFinder';
import type { PatientDetails } from '../shared/verdicts/patientDetails';
import { tellingKeys } from '../shared/verdicts/patientIndex';

/** Two who may be one person have one of these in common, so the second sees the first. */
export function patientLocks(details: PatientDetails): string[] {
	return tellingKeys(details).map(([, key]) => `patient ${key}`);
}

/**
 * Tells the finder whom other runs have written under these locks. `true` means that it may still
 * lack someone, and has to search again.
 */
export async function learnFromRivals(
	api: ApiClient,
	finder: PatientFinder,
	locks: string[],
	readAt: number,
): Promise<boolean> {
	const ids = (await rivalWrites(api, locks, readAt)).map(({ recordId }) => recordId);
	for (const id of new Set(ids)) if (id && !finder.knows(id)) await finder.fetch(id);
	return ids.includes(undefined);
}
