import type { ApiClient } from '../../shared/api/client';
import { inTurns } from '../../shared/api/turns';
import type { Patient } from '../../shared/model/records/people';
import type { Judgement } from '../../shared/verdicts/patient';
import { judgePatient } from '../../shared/verdicts/patient';
import type { PatientDetails } from '../../shared/verdicts/patientDetails';
import { couldIdentify, detailsInRecord } from '../../shared/verdicts/patientDetails';
import { PatientIndex } from '../../shared/verdicts/patientIndex';

/** A record is compared with this many of a crowd, which keeps the cost linear. */
const MAX_COMPARED = 20;

/** Records of which no two are of different people. */
export interface Group {
	patients: Patient[];
	/** How each record after the first compares with one before it. */
	links: Array<{ patient: Patient; judgement: Judgement }>;
}

/** Compared this way round, a record that says little fits each fuller one that it may be. */
function fullness(patient: Patient): number {
	const { first_name, last_name, date_of_birth, nhs_number, email, phone_number } = patient;
	const essentials = [first_name, last_name, date_of_birth].filter(Boolean).length;
	return 4 * essentials + [nhs_number, email, phone_number].filter(Boolean).length;
}

/**
 * Likeness is never passed along: a bare "John Smith" is in a group with the father and in another
 * with the son, and does not join the two.
 */
export class Grouping {
	readonly groups: Group[] = [];
	private readonly index = new PatientIndex();
	private readonly groupsOf = new Map<Patient, Group[]>();

	static async of(api: ApiClient, patients: Patient[]): Promise<Grouping> {
		const fullestFirst = patients
			.map((patient) => ({ patient, rank: fullness(patient) }))
			.sort((one, other) => other.rank - one.rank);
		const grouping = new Grouping();
		await inTurns(api, fullestFirst, ({ patient }) => grouping.add(patient));
		return grouping;
	}

	/** The other records in this one's groups; of a crowd, only the first few. */
	groupedWith(patient: Patient): Patient[] {
		const groups = this.groupsOf.get(patient)?.slice(0, MAX_COMPARED) ?? [];
		const records = new Set(groups.flatMap(({ patients }) => patients.slice(0, MAX_COMPARED)));
		records.delete(patient);
		return [...records];
	}

	private add(patient: Patient): void {
		const details = detailsInRecord(patient);
		if (!couldIdentify(details)) return;
		const joined: Group[] = [];
		for (const judgement of this.alike(details)) {
			const other = judgement.patient;
			const others = this.groupsOf.get(other)?.slice(-MAX_COMPARED) ?? [];
			if (others.some((group) => joined.includes(group))) continue;
			const group = others.find((each) => fits(details, each)) ?? this.open(other);
			group.patients.push(patient);
			group.links.push({ patient, judgement });
			joined.push(group);
		}
		if (joined.length > 0) this.groupsOf.set(patient, joined);
		if (joined.every(({ patients }) => patients.length <= MAX_COMPARED)) this.index.add(patient);
	}

	private alike(details: PatientDetails): Judgement[] {
		const alike: Judgement[] = [];
		for (const candidate of this.index.candidatesFor(details)) {
			const judgement = judgePatient(details, candidate);
			if (judgement.verdict !== 'different' && alike.push(judgement) === MAX_COMPARED) break;
		}
		return alike;
	}

	private open(first: Patient): Group {
		const group = { patients: [first], links: [] };
		this.groups.push(group);
		if (!this.groupsOf.get(first)?.push(group)) this.groupsOf.set(first, [group]);
		return group;
	}
}

function fits(details: PatientDetails, { patients }: Group): boolean {
	return patients
		.slice(0, MAX_COMPARED)
		.every((each) => judgePatient(details, each).verdict !== 'different');
}
