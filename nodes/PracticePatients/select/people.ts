import type { ApiClient } from '../../shared/api/client';
import { inTurns } from '../../shared/api/turns';
import type { Patient } from '../../shared/model/records/people';
import { personKeys } from '../../shared/values/names';
import { judgePatient } from '../../shared/verdicts/patient';
import { detailsInRecord } from '../../shared/verdicts/patientDetails';
import { Grouping } from '../duplicates/groups';
import { isCertain } from '../duplicates/reasons';
import type { History } from './history';

/** A record, with what all of the same person's records say. */
export interface Person {
	patient: Patient;
	/** Their records, this one among them. */
	records: Patient[];
	lastVisit?: number;
	nextVisit?: number;
	hasOptedOut: boolean;
}

function nameKeys({ first_name, last_name }: Patient): string[] {
	const keysOf = (name?: string | null): string[] => (name ? personKeys(name) : ['']);
	const lastNames = keysOf(last_name);
	return keysOf(first_name).flatMap((first) => lastNames.map((last) => `${first} ${last}`));
}

/** Records with different names are never certainly one person's, and grouping them is most of the work. */
async function namesakesAmong(api: ApiClient, patients: Patient[]): Promise<Patient[]> {
	const firstWithName = new Map<string, Patient>();
	const namesakes = new Set<Patient>();
	await inTurns(api, patients, (patient) => {
		for (const key of nameKeys(patient)) {
			const first = firstWithName.get(key);
			if (first) namesakes.add(first).add(patient);
			else firstWithName.set(key, patient);
		}
	});
	return [...namesakes];
}

/** Someone who is registered twice may have been seen, booked or opted out on either record. */
function personOf(patient: Patient, grouping: Grouping, history: History): Person {
	const isSame = (other: Patient): boolean =>
		isCertain({ patient, judgement: judgePatient(detailsInRecord(patient), other) });
	const records = [patient, ...grouping.groupedWith(patient).filter(isSame)];
	const inOrder = (visits: Map<string, number>): number[] =>
		records.flatMap(({ id }) => visits.get(id.toLowerCase()) ?? []).sort((a, b) => a - b);
	return {
		patient,
		records,
		lastVisit: inOrder(history.lastVisits).at(-1),
		nextVisit: inOrder(history.nextVisits).at(0),
		hasOptedOut: records.some(({ is_opted_out_of_sms }) => is_opted_out_of_sms),
	};
}

export async function peopleOf(
	api: ApiClient,
	patients: Patient[],
	history: History,
): Promise<Person[]> {
	const grouping = await Grouping.of(api, await namesakesAmong(api, patients));
	const people: Person[] = [];
	await inTurns(api, patients, (patient) => people.push(personOf(patient, grouping, history)));
	return people;
}
