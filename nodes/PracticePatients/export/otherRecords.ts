import type { Sender } from '../../shared/api/client';
import { readLists } from '../../shared/api/pages';
import { firstSearches, furtherSearches } from '../../shared/lookup/patientSearches';
import { API } from '../../shared/model/api';
import type { Patient } from '../../shared/model/records/people';
import { judgePatient } from '../../shared/verdicts/patient';
import { couldIdentify, detailsInRecord } from '../../shared/verdicts/patientDetails';

function mayDescribe(one: Patient, other: Patient): boolean {
	const details = detailsInRecord(one);
	return couldIdentify(details) && judgePatient(details, other).verdict !== 'different';
}

/** How many other records may be this person's. They may also be a twin's, so none is exported. */
export async function countOtherRecords(api: Sender, patient: Patient): Promise<number> {
	const details = detailsInRecord(patient);
	const queries = [...firstSearches(details), ...furtherSearches(details)];
	const found = await readLists(
		api,
		queries.map((query) => ({ endpoint: API.patients.list, query })),
	);
	const alike = found.filter((each) => mayDescribe(patient, each) || mayDescribe(each, patient));
	return new Set(alike.map(({ id }) => id).filter((id) => id !== patient.id)).size;
}
