import { judgePatient } from '../../shared/verdicts/patient';
import type { Detail } from '../../shared/verdicts/patientDetails';
import { detailsInRecord, isAmong, NAMES } from '../../shared/verdicts/patientDetails';
import { isParticular, moreThanName } from '../../shared/verdicts/patientMatch';
import type { Group } from './groups';

type Link = Group['links'][number];

const WORDS: Record<Detail, string> = {
	fullName: 'name',
	firstName: 'first name',
	lastName: 'last name',
	dateOfBirth: 'date of birth',
	nhsNumber: 'NHS number',
	patientNumber: 'patient number',
	email: 'email',
	phoneNumber: 'phone number',
};

const inWords = new Intl.ListFormat('en-GB');

/** Each record must be the same as the other, and by more than a name or a family's contact. */
export function isCertain({ patient, judgement }: Link): boolean {
	const { verdict, agrees, patient: other } = judgement;
	if (verdict !== 'same' || !isParticular(agrees) || !moreThanName(agrees)) return false;
	return judgePatient(detailsInRecord(other), patient).verdict === 'same';
}

/** Such as "Same last name and date of birth. Nearly the same first name." */
export function reasonFor({ patient, judgement }: Link): string {
	const { agrees, differs, lacks, patient: other } = judgement;
	const doubt = judgement.verdict === 'doubtful' ? judgement.doubt : '';
	const near = differs.filter((detail) =>
		doubt.startsWith('similarName')
			? isAmong(NAMES, detail)
			: doubt === 'similarBirth' && detail === 'dateOfBirth',
	);
	const parts: Array<[string, Detail[]]> = [
		['Same', agrees],
		['Nearly the same', near],
		['Another', differs.filter((detail) => !near.includes(detail))],
		['Only one has the', [...lacks, ...judgePatient(detailsInRecord(other), patient).lacks]],
	];
	return parts
		.filter(([, details]) => details.length > 0)
		.map(([start, details]) => `${start} ${inWords.format(details.map((each) => WORDS[each]))}.`)
		.join(' ');
}
