import type { IDataObject } from 'n8n-workflow';

import type { Sender } from '../api/client';
import { readLists } from '../api/pages';
import { startWindows, windowMs } from '../api/windows';
import { API } from '../model/api';
import { ownerIds } from '../model/owners';
import { recordsDeath } from '../model/visits';
import { timestamp } from '../values/dates';

const endpoint = API.bookings.list;
/** About a year, in whole windows of one patient's bookings. */
const REACH_MS = 4 * windowMs(endpoint.windowDaysForPatient);

/**
 * Where a death may be recorded: on a recall, or on a visit within a year of today. That is 9 lists
 * for one patient, and 26 for everyone.
 */
export function deathQueries(patient_id?: string): IDataObject[] {
	const now = Date.now();
	const visits = startWindows(
		timestamp(now - REACH_MS),
		timestamp(now + REACH_MS),
		patient_id ? endpoint.windowDaysForPatient : endpoint.windowDays,
	).map((window) => ({ status: 'canceled', ...window }));
	return [...visits, { status: 'recall_canceled' }].map((query) => ({ ...query, patient_id }));
}

/** The ids of the patients who have died, as far as these lists show. */
export async function readDeaths(api: Sender, queries: IDataObject[]): Promise<Set<string>> {
	const bookings = await readLists(
		api,
		queries.map((query) => ({ endpoint, query })),
	);
	return new Set(bookings.filter(recordsDeath).flatMap((each) => ownerIds(each, 'patient')));
}
