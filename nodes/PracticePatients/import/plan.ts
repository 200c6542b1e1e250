import type { ApiClient } from '../../shared/api/client';
import { rivalWrites } from '../../shared/jobs/rivals';
import { endAsAmbiguous } from '../../shared/jobs/rows/patients';
import { groupRows } from '../../shared/jobs/rows/row';
import type { PlannedWrite } from '../../shared/jobs/rows/writes';
import { PatientFinder } from '../../shared/lookup/patientFinder';
import { API } from '../../shared/model/api';
import type { Patient } from '../../shared/model/records/people';
import type { Doubtful } from '../../shared/verdicts/patient';
import { DOUBTS, judgePatient, registeredPatient } from '../../shared/verdicts/patient';
import { detailsInRecord } from '../../shared/verdicts/patientDetails';
import type { PatientMatch } from '../../shared/verdicts/patientMatch';
import { isWaivable } from '../../shared/verdicts/patientMatch';
import { differences, differingKeys } from '../differences';
import { learnFromRivals, patientLocks } from '../locks';
import { splitName } from './names';
import { groupNewcomers, IF_DIFFERENT } from './newcomers';
import type { ListedPerson, PatientRow } from './people';
import { merge, peopleIn } from './people';

interface Sought extends ListedPerson {
	match: PatientMatch;
	patient?: Patient;
}

/** What an import has read of the practice, and how it judges a similar patient. */
interface Register {
	api: ApiClient;
	finder: PatientFinder;
	readAt: number;
	isInDoubt: (similar: Doubtful) => boolean;
}

/** Only a reading of every patient shows who has an NHS number. */
async function lookUp(finder: PatientFinder, people: ListedPerson[]): Promise<Sought[]> {
	const sought: Sought[] = [];
	for (const person of people) {
		const match = await finder.match(person.identity, Infinity);
		const [only, another] = match.same;
		if (another) endAsAmbiguous(person.row, match);
		else sought.push({ ...person, match, patient: only?.patient });
	}
	return sought;
}

function endIfInDoubt(row: PatientRow, match: PatientMatch, { isInDoubt }: Register): void {
	const similar = match.similar.find(isInDoubt);
	if (!similar) return;
	const advice = isWaivable(similar) ? ` ${IF_DIFFERENT}` : '';
	row.end(
		'conflict',
		`${registeredPatient(similar.patient)} has ${DOUBTS[similar.doubt]}. Correct the row or that record.${advice}`,
	);
}

function endAsFound({ row, details }: ListedPerson, patient: Patient): void {
	row.ids.patient_id = patient.id;
	const { sentences } = differences(details, patient, false);
	row.end(
		'found',
		...sentences,
		...(sentences.length > 0 ? ["To store the sheet's, switch on 'Update Existing'."] : []),
	);
}

function planUpdate(person: ListedPerson, patient: Patient, register: Register): PlannedWrite {
	const { row, details, identity } = person;
	const { api, readAt } = register;
	const { changes, sentences } = differences(details, patient, true);
	row.ids.patient_id = patient.id;
	row.problems.push(...sentences);
	const ids = { patient_id: patient.id };
	const locks = patientLocks(identity);
	return {
		endpoint: API.patients.update,
		outcome: 'updated',
		records: [{ ids, body: changes, locks, rows: [row] }],
		async lastCheck() {
			const rivals = await rivalWrites(api, locks, readAt);
			if (!rivals.some(({ recordId = patient.id }) => recordId === patient.id)) return;
			const { body: now } = await api.send({ endpoint: API.patients.get, ids });
			if (differingKeys(details, now).length > 0) return;
			row.problems.length = 0;
			row.end('found');
		},
	};
}

function planCreate(person: ListedPerson, register: Register): Array<PlannedWrite<Patient>> {
	const { row, identity, details } = person;
	const { api, finder, readAt } = register;
	const name = row.attempt('The name', () => splitName(identity));
	if (!name) return [];
	const body = { ...name, ...details };
	const locks = patientLocks(detailsInRecord({ ...body, id: '' }));
	const write: PlannedWrite<Patient> = {
		endpoint: API.patients.create,
		outcome: 'created',
		records: [{ body, locks, rows: [row] }],
		async lastCheck() {
			if (await learnFromRivals(api, finder, locks, readAt)) {
				finder.forgetSearches();
				await finder.matchBySearch(identity);
			}
			const match = finder.matchKnown(identity);
			const [only, another] = match.same;
			if (another) endAsAmbiguous(row, match);
			else if (only) endAsFound(person, only.patient);
			else endIfInDoubt(row, match, register);
		},
		// How the API matches is unknown, so whoever it gives back is checked.
		finish({ status, body: patient }) {
			const { verdict, differs } = judgePatient(identity, patient);
			if (status === 201 && (verdict === 'same' || differs.length === 0))
				row.ids.patient_id = patient.id;
			else if (verdict === 'same') endAsFound(person, patient);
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
	const [finder, readAt] = [new PatientFinder(api), Date.now()];
	const { living, dead } = peopleIn(rows);
	const people = await lookUp(finder, living);
	for (const { row, patient } of await lookUp(finder, dead)) {
		if (!patient) continue;
		// A skipped row reaches nobody, and the practice would go on writing to them.
		row.outcome = 'conflict';
		row.problems.push(
			`${registeredPatient(patient)} has these details. Record the death in the practice software.`,
		);
	}
	/** The ids of those whom the sheet lists, and later the NHS numbers of the new ones. */
	const listed = new Set(people.map(({ patient, record }) => (patient ?? record).id));
	const isListed = ({ id, nhs_number }: Patient): boolean =>
		listed.has(id) || listed.has(nhs_number ?? '');
	const isInDoubt = (similar: Doubtful): boolean => {
		// A sheet that lists two namesakes, each with their own NHS number, knows that they are two.
		const isListedApart = similar.doubt === 'otherNhsNumber' && isListed(similar.patient);
		return !(isListedApart || (allowSimilar && isWaivable(similar)));
	};
	const register = { api, finder, readAt, isInDoubt };
	for (const { row, match } of people) endIfInDoubt(row, match, register);

	const newcomers = people.filter(({ row, patient }) => row.isOpen && !patient);
	groupRows(people, ({ patient }) => patient?.id).forEach(merge);
	groupNewcomers(newcomers, isInDoubt).forEach(merge);
	const open = people.filter(({ row }) => row.isOpen);
	// Another upload of the sheet may register them first, under ids that are not known here.
	for (const { patient, record } of open)
		if (!patient && record.nhs_number) listed.add(record.nhs_number);
	return open.flatMap((person) => {
		const { patient } = person;
		if (!patient) return planCreate(person, register);
		if (updateExisting && differingKeys(person.details, patient).length > 0)
			return planUpdate(person, patient, register);
		endAsFound(person, patient);
		return [];
	});
}
