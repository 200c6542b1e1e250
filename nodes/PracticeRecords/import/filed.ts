import type { Sender } from '../../shared/api/client';
import { readLists, walkPages } from '../../shared/api/pages';
import { DAY_MS } from '../../shared/api/windows';
import { indexRows } from '../../shared/jobs/rows/row';
import { API } from '../../shared/model/api';
import { ownerIds } from '../../shared/model/owners';
import type { TestResult } from '../../shared/model/records/documents';
import { timestamp } from '../../shared/values/dates';

const endpoint = API.testResults.list;
/** Up to this many patients, a request for each is quick enough, and assumes nothing about dates. */
const FEW_PATIENTS = 20;

/** The results that could hold a sample of `earliest` or later, unless that takes over `maxPages` requests. */
export async function resultsSince(
	api: Sender,
	earliest: number,
	maxPages: number = Infinity,
): Promise<TestResult[] | undefined> {
	// No result is filed before its sample is taken. The day allows for clocks and zones.
	const since = Math.min(earliest, Date.now()) - DAY_MS;
	const request = { endpoint, query: { created_since: timestamp(since) } };
	const results = new Map<string, TestResult>();
	let pages = 0;
	for await (const { records, isLast } of walkPages(api, request)) {
		for (const result of records) results.set(result.id, result);
		if (!isLast && ++pages >= maxPages) return undefined;
	}
	return [...results.values()];
}

/** Each patient's results that could hold a sample collected at `earliest` or later. */
export async function filedResults(
	api: Sender,
	patientIds: string[],
	earliest: number,
	{ fewPatients = FEW_PATIENTS, everyones }: { fewPatients?: number; everyones?: TestResult[] },
): Promise<Map<string, TestResult[]>> {
	const recent =
		patientIds.length > fewPatients &&
		(everyones ?? (await resultsSince(api, earliest, patientIds.length / 2)));
	if (recent) return indexRows(recent, (result) => ownerIds(result, 'patient')[0]);
	const filed = new Map<string, TestResult[]>();
	for (const patient_id of patientIds) {
		filed.set(patient_id, await readLists(api, [{ endpoint, query: { patient_id } }]));
	}
	return filed;
}
