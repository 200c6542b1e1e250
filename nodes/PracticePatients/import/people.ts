import type { PatientDetails } from '../../shared/lookup/patientDetails';
import { namesOf } from '../../shared/routing/sheetImport/patients';
import type { Group, ImportRow } from '../../shared/routing/sheetImport/row';
import { endAsConflict, groupRows } from '../../shared/routing/sheetImport/row';
import type { Details } from './details';
import { contradictions, detailsOf } from './details';
import type { PatientValues } from './layout';
import { nameWords, wholeName } from './names';

export type PatientRow = ImportRow<PatientValues>;

/** Someone whom the sheet lists, and the row that reports on them. */
export interface Listed {
	row: PatientRow;
	identity: PatientDetails;
	/** The same for a name however its words are ordered. */
	name: string;
	details: Details;
}

function readRow(row: PatientRow): Listed {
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
	return {
		row,
		identity: { ...names, dateOfBirth, nhsNumber, email },
		name: nameWords(wholeName(names)).sort().join(' '),
		details: row.attempt('The row', () => detailsOf(row.values)) ?? {},
	};
}

function personKey({ name, identity: { dateOfBirth, nhsNumber, email } }: Listed): string {
	return `${name} ${dateOfBirth ?? nhsNumber ?? email?.toLowerCase()}`;
}

function checkNhsNumbers(people: Listed[]): void {
	for (const holders of groupRows(people, ({ identity }) => identity.nhsNumber)) {
		if (groupRows(holders, personKey).length === 1) continue;
		endAsConflict(holders, (other) => `The same NHS number is on a different person in ${other}.`);
	}
}

/** A parent and a child can share a name and an email, and only their dates of birth differ. */
function checkSharedEmails(people: Listed[]): void {
	const key = ({ name, identity: { email } }: Listed): string | undefined =>
		email && `${name} ${email.toLowerCase()}`;
	for (const sharers of groupRows(people, key)) {
		if (
			sharers.every(({ identity }) => identity.dateOfBirth) ||
			groupRows(sharers, personKey).length === 1
		)
			continue;
		endAsConflict(
			sharers,
			(other) => `This may be the same person as in ${other}. Give both a date of birth.`,
		);
	}
}

/** Namesakes are different people only where each has an NHS number of their own. */
function apart(namesakes: Group<Listed>): Array<Group<Listed>> {
	const byNumber = groupRows(namesakes, ({ identity }) => identity.nhsNumber);
	return namesakes.every(({ identity }) => identity.nhsNumber) ? byNumber : [namesakes];
}

/** The first row takes what its repeats add, unless they disagree. */
function merge(same: Group<Listed>): void {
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
	for (const { row, identity } of repeats) {
		first.identity.nhsNumber ??= identity.nhsNumber;
		first.identity.email ??= identity.email;
		row.end('skipped', `The row repeats ${first.row.nameFor(row)}.`);
	}
}

/** Each person of the sheet once. Rows that are wrong, or that disagree, are ended. */
export function peopleIn(rows: PatientRow[]): Listed[] {
	const people = rows.map(readRow);
	const open = (): Listed[] => people.filter(({ row }) => row.isOpen);
	checkNhsNumbers(people);
	checkSharedEmails(open());
	groupRows(open(), personKey).flatMap(apart).forEach(merge);
	return open();
}
