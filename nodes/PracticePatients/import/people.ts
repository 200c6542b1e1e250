import { namesOf } from '../../shared/jobs/rows/patients';
import type { Group, ImportRow } from '../../shared/jobs/rows/row';
import { endAsConflict, groupRows } from '../../shared/jobs/rows/row';
import type { Patient } from '../../shared/model/records/people';
import { DEATH } from '../../shared/sheets/stateColumns';
import { judgePatient } from '../../shared/verdicts/patient';
import type { PatientDetails } from '../../shared/verdicts/patientDetails';
import { detailsInRecord } from '../../shared/verdicts/patientDetails';
import { PatientIndex } from '../../shared/verdicts/patientIndex';
import { matchAmong } from '../../shared/verdicts/patientMatch';
import type { Details } from '../differences';
import { contradictions } from '../differences';
import { detailsOf } from './details';
import type { PatientValues } from './layout';
import { splitName } from './names';

export type PatientRow = ImportRow<PatientValues>;

/** Someone whom the sheet lists, and the row that reports on them. */
export interface ListedPerson {
	row: PatientRow;
	identity: PatientDetails;
	details: Details;
	/** The record that the row would become, under an id that only this import knows. */
	record: Patient;
}

/** A name that cannot be split is refused only if the patient has to be registered. */
function nameInRecord(names: PatientDetails): Partial<Patient> {
	try {
		return splitName(names);
	} catch {
		return { name: names.fullName };
	}
}

function readRow(row: PatientRow, index: number): ListedPerson {
	const { dateOfBirth, nhsNumber, email } = row.values;
	const names = namesOf(row.values);
	if (
		!names.fullName &&
		!(names.firstName && names.lastName) &&
		row.canRead('fullName', 'firstName', 'lastName')
	) {
		row.end('rejected', 'The name is not whole. Give both a first name and a last name.');
	}
	if (!(dateOfBirth ?? nhsNumber ?? email) && row.canRead('dateOfBirth', 'nhsNumber', 'email')) {
		row.end(
			'rejected',
			'This patient could never be told from a namesake. Give a date of birth, an NHS number or an email.',
		);
	}
	const details = row.attempt('The row', () => detailsOf(row.values)) ?? {};
	const identity = { ...detailsInRecord({ ...details, id: '' }), ...names };
	return {
		row,
		identity,
		details,
		record: { ...nameInRecord(names), ...details, id: `row ${index}` },
	};
}

/** Either row may have the wrong number, even where one of them is rejected or is registered. */
function checkNhsNumbers(people: ListedPerson[]): void {
	for (const holders of groupRows(people, ({ row }) => row.values.nhsNumber)) {
		const [{ record }, ...others] = holders;
		if (others.every(({ identity }) => judgePatient(identity, record).verdict === 'same')) continue;
		endAsConflict(holders, (other) => `The same NHS number is on a different person in ${other}.`);
	}
}

/** The rows of one person. The first takes what its repeats add, unless they disagree. */
export function merge(same: Group<ListedPerson>): void {
	const [first, ...repeats] = same;
	for (const { details } of repeats) {
		const disputed = contradictions(first.details, details).join(' and ');
		if (disputed) {
			endAsConflict(
				same,
				(other) =>
					`The same name is in ${other} too, with another ${disputed}. Keep one row, or give each person their NHS number.`,
			);
			return;
		}
		first.details = { ...details, ...first.details };
	}
	// One row in doubt leaves the person in doubt, whichever of their rows it is.
	const inDoubt = same.find(({ row }) => !row.isOpen)?.row;
	for (const { row } of inDoubt ? same.filter((each) => each.row.isOpen) : repeats)
		row.end(
			inDoubt ? 'conflict' : 'skipped',
			`The row repeats ${(inDoubt ?? first.row).nameFor(row)}.`,
		);
}

/** Either row may be out of date. */
function checkNotAlsoDead(living: ListedPerson[], dead: ListedPerson[]): void {
	if (dead.length === 0) return;
	const index = new PatientIndex();
	const rows = new Map(dead.map(({ record, row }) => [record.id, row]));
	for (const { record } of dead) index.add(record);
	for (const { row, identity } of living) {
		const [same] = matchAmong(index.candidatesFor(identity), identity).same;
		const other = same && rows.get(same.patient.id)?.nameFor(row);
		if (other)
			row.end(
				'conflict',
				`This patient has died, according to ${other}. Keep the row that is right.`,
			);
	}
}

/** The person of each row that is not wrong in itself, and of each that says the patient has died. */
export function peopleIn(rows: PatientRow[]): Record<'living' | 'dead', ListedPerson[]> {
	const people = rows.filter(({ outcome }) => outcome !== 'skipped').map(readRow);
	const dead = rows
		.filter(({ entry }) => DEATH.test(entry.quotes.isGone ?? ''))
		.map((row, index) => ({ ...readRow(row.scratchCopy(), index), row }));
	checkNhsNumbers(people);
	checkNotAlsoDead(people, dead);
	return { living: people.filter(({ row }) => row.isOpen), dead };
}
