import type { ApiClient } from '../../shared/api/client';
import { endAsAmbiguous } from '../../shared/jobs/rows/patients';
import { groupRows } from '../../shared/jobs/rows/row';
import type { PlannedWrite } from '../../shared/jobs/rows/writes';
import { PatientFinder } from '../../shared/lookup/patientFinder';
import { API } from '../../shared/model/api';
import type { Patient } from '../../shared/model/records/people';
import type { Doubtful } from '../../shared/verdicts/patient';
import { DOUBTS, judgePatient } from '../../shared/verdicts/patient';
import type { PatientMatch } from '../../shared/verdicts/patientMatch';
import { isWaivable } from '../../shared/verdicts/patientMatch';
import { differences } from '../differences';
import { splitName } from './names';
import { groupNewcomers, IF_DIFFERENT } from './newcomers';
import type { ListedPerson, PatientRow } from './people';
import { merge, peopleIn } from './people';

interface Sought extends ListedPerson {
	match: PatientMatch;
	patient?: Patient;
}

/** Only a reading of every patient shows who has an NHS number. */
async function lookUp(api: ApiClient, people: ListedPerson[]): Promise<Sought[]> {
	const finder = new PatientFinder(api);
	const sought: Sought[] = [];
	for (const person of people) {
		const match = await finder.match(person.identity, Infinity);
		const [only, another] = match.same;
		if (another) endAsAmbiguous(person.row, match);
		else sought.push({ ...person, match, patient: only?.patient });
	}
	return sought;
}

function doubtInWords(similar: Doubtful): string {
	const advice = isWaivable(similar) ? ` ${IF_DIFFERENT}` : '';
	return `A registered patient has ${DOUBTS[similar.doubt]}. Correct the row or that record.${advice}`;
}

function planUpdate(
	{ row, details }: ListedPerson,
	patient: Patient,
	mayUpdate: boolean,
): PlannedWrite[] {
	const { changes, sentences } = differences(details, patient, mayUpdate);
	row.ids.patient_id = patient.id;
	row.problems.push(...sentences);
	if (!mayUpdate || sentences.length === 0) {
		row.end('found');
		return [];
	}
	const request = { endpoint: API.patients.update, ids: { patient_id: patient.id }, body: changes };
	return [{ request, rows: [row], outcome: 'updated' }];
}

function planCreate(person: ListedPerson): Array<PlannedWrite<Patient>> {
	const { row, identity, details } = person;
	const name = row.attempt('The name', () => splitName(identity));
	if (!name) return [];
	const write: PlannedWrite<Patient> = {
		request: { endpoint: API.patients.create, body: { ...name, ...details } },
		rows: [row],
		outcome: 'created',
		// How the API matches is unknown, so whoever it gives back is checked.
		finish({ status, body: patient }) {
			const { verdict, differs } = judgePatient(identity, patient);
			if (status === 201 && (verdict === 'same' || differs.length === 0))
				row.ids.patient_id = patient.id;
			else if (verdict === 'same') planUpdate(person, patient, false);
			else {
				row.end(
					'conflict',
					'The practice software took this person for another patient, and did not add them. Add them there by hand.',
				);
			}
		},
	};
	return [write];
}

export async function planPatients(
	api: ApiClient,
	rows: PatientRow[],
	{ updateExisting, allowSimilar }: { updateExisting: boolean; allowSimilar?: boolean },
): Promise<PlannedWrite[]> {
	const people = await lookUp(api, peopleIn(rows));
	const listedIds = new Set(people.map(({ patient, record }) => (patient ?? record).id));
	const isInDoubt = (similar: Doubtful): boolean => {
		// A sheet that lists two namesakes, each with their own NHS number, knows that they are two.
		const isListedApart = similar.doubt === 'otherNhsNumber' && listedIds.has(similar.patient.id);
		return !(isListedApart || (allowSimilar && isWaivable(similar)));
	};
	for (const { row, match } of people) {
		const similar = match.similar.find(isInDoubt);
		if (similar) row.end('conflict', doubtInWords(similar));
	}

	const newcomers = people.filter(({ row, patient }) => row.isOpen && !patient);
	groupRows(people, ({ patient }) => patient?.id).forEach(merge);
	groupNewcomers(newcomers, isInDoubt).forEach(merge);
	return people
		.filter(({ row }) => row.isOpen)
		.flatMap((person) =>
			person.patient ? planUpdate(person, person.patient, updateExisting) : planCreate(person),
		);
}
