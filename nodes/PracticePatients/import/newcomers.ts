import type { Group } from '../../shared/jobs/rows/row';
import { groupRows } from '../../shared/jobs/rows/row';
import type { Doubtful } from '../../shared/verdicts/patient';
import { DOUBTS } from '../../shared/verdicts/patient';
import { PatientIndex } from '../../shared/verdicts/patientIndex';
import { matchAmong } from '../../shared/verdicts/patientMatch';
import type { ListedPerson } from './people';

export const IF_DIFFERENT = "If they are different people, switch on the option 'Allow Similar'.";

function endAsPair(
	one: ListedPerson,
	other: ListedPerson,
	problem: (otherRow: string) => string,
): void {
	if (one.row.isOpen) one.row.end('conflict', problem(other.row.nameFor(one.row)));
	if (other.row.isOpen) other.row.end('conflict', problem(one.row.nameFor(other.row)));
}

function fullness({ identity: { dateOfBirth, nhsNumber } }: ListedPerson): number {
	return (dateOfBirth ? 2 : 0) + (nhsNumber ? 1 : 0);
}

/**
 * The rows of each person who is not registered. A row is judged against the others as if they
 * were stored. Of two that may be one person neither is stored, since either may hold the slip.
 */
export function groupNewcomers(
	people: ListedPerson[],
	isInDoubt: (similar: Doubtful) => boolean,
): Array<Group<ListedPerson>> {
	const index = new PatientIndex();
	const byId = new Map(people.map((person) => [person.record.id, person]));
	const repeated = new Map<ListedPerson, string>();
	// A row that says less may fit several, and has to meet them all.
	for (const person of people.toSorted((one, other) => fullness(other) - fullness(one))) {
		const { identity, details, record } = person;
		const { same, similar } = matchAmong(index.candidatesFor(identity), identity);
		const [only, another] = same;
		if (only && !another) {
			repeated.set(person, only.patient.id);
			index.add({ ...details, ...only.patient });
			continue;
		}
		for (const rival of [...same, ...similar.filter(isInDoubt)]) {
			endAsPair(person, byId.get(rival.patient.id) ?? person, (other) =>
				rival.verdict === 'doubtful'
					? `The patient in ${other} has ${DOUBTS[rival.doubt]}. Keep the row that is right. ${IF_DIFFERENT}`
					: `This may be the same person as in ${other}. Give both a date of birth and an NHS number.`,
			);
		}
		index.add(record);
	}
	return groupRows(people, (person) => repeated.get(person) ?? person.record.id);
}
