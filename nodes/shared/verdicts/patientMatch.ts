import type { Patient } from '../model/records/people';
import type { Doubtful, Judgement } from './patient';
import { judgePatient } from './patient';
import type { Detail, PatientDetails } from './patientDetails';
import { CONTACTS, holdsWholeName, isAmong, NAMES, NUMBERS } from './patientDetails';

export interface PatientMatch {
	/** One is found, and several are ambiguous. */
	same: Judgement[];
	/** Where nobody is the same, those who may be. Any who has the NHS number comes first. */
	similar: Doubtful[];
}

/** What a job asks of a match besides the verdict, given the details that agree. */
export type Proof = (agrees: Detail[]) => boolean;

export const moreThanName: Proof = (agrees) => agrees.some((detail) => !isAmong(NAMES, detail));

/** A family shares an email, and a last name or a date of birth alone is many people's. */
export const isParticular: Proof = (agrees) =>
	holdsWholeName(agrees) ||
	agrees.some((detail) => isAmong(NUMBERS, detail)) ||
	(agrees.includes('lastName') && agrees.includes('dateOfBirth'));

/** Those who have each of these details that any of `rivals` has. */
function havingAll(some: Judgement[], details: readonly Detail[], rivals = some): Judgement[] {
	const met = details.filter((detail) => rivals.some(({ agrees }) => agrees.includes(detail)));
	return some.filter(({ agrees }) => met.every((detail) => agrees.includes(detail)));
}

/** Who, of all these patients, is the one that the details describe? */
export function matchAmong(
	candidates: Patient[],
	details: PatientDetails,
	isProof: Proof = () => true,
): PatientMatch {
	const judged = candidates.map((patient) => judgePatient(details, patient));
	const alike = judged.filter(({ verdict }) => verdict === 'same');
	// A number that is on someone else's record rules out those who have none.
	const possible = havingAll(alike, NUMBERS, judged).filter(({ agrees }) => isProof(agrees));
	const born = havingAll(possible, ['dateOfBirth']);
	const reachable = havingAll(born, CONTACTS);
	if (born.length > 0) return { same: reachable.length > 0 ? reachable : born, similar: [] };

	const hasNumber = ({ agrees }: Judgement): number => Number(agrees.includes('nhsNumber'));
	const similar = [
		...judged.filter((each) => each.verdict === 'doubtful'),
		...alike.map((each): Doubtful => ({ ...each, verdict: 'doubtful', doubt: 'unproven' })),
	];
	return { same: [], similar: similar.sort((one, other) => hasNumber(other) - hasNumber(one)) };
}

/** Two people never have one NHS number, so Allow Similar leaves that doubt standing. */
export function isWaivable({ agrees }: Doubtful): boolean {
	return !agrees.includes('nhsNumber');
}
