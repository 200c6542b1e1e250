import type { ApiClient } from '../../api/client';
import { countSearches, PatientFinder } from '../../lookup/patientFinder';
import type { Patient } from '../../model/records/people';
import type { KnownPatientCells } from '../../sheets/patientColumns';
import { DOUBTS, registeredPatient } from '../../verdicts/patient';
import type { Detail, PatientDetails } from '../../verdicts/patientDetails';
import {
	detailsGiven,
	holdsWholeName,
	isAmong,
	NAMES,
	NUMBERS,
} from '../../verdicts/patientDetails';
import type { PatientMatch, Proof } from '../../verdicts/patientMatch';
import { isParticular, moreThanName } from '../../verdicts/patientMatch';
import type { ImportRow } from './row';

const BESIDES_NAME = ['dateOfBirth', 'email', ...NUMBERS] as const;

/** Beside a surname, a column called "Name" may hold the first name alone. */
export function namesOf({ fullName, firstName, lastName }: PatientDetails): PatientDetails {
	if (firstName && lastName) return { firstName, lastName };
	if (
		fullName &&
		lastName &&
		!fullName
			.toLowerCase()
			.split(/[ ,]/)
			.includes(lastName.toLowerCase().split(' ').at(-1) ?? '')
	) {
		return { firstName: fullName, lastName };
	}
	return fullName ? { fullName } : { firstName, lastName };
}

function detailsOf(values: Partial<KnownPatientCells>): PatientDetails {
	const { dateOfBirth, nhsNumber, patientNumber, email } = values;
	return { ...namesOf(values), dateOfBirth, nhsNumber, patientNumber, email };
}

const TWO_IDENTIFIERS: Proof = (details) => {
	const others = details.filter((detail) => isAmong(['dateOfBirth', ...NUMBERS], detail));
	return others.length + Number(holdsWholeName(details)) >= 2;
};

const NEEDS = {
	1: {
		isProof: isParticular,
		advice:
			'Give the whole name, NHS number or patient number, or the last name and date of birth.',
	},
	2: {
		isProof: TWO_IDENTIFIERS,
		advice: 'Give two of the whole name, date of birth, NHS number and patient number.',
	},
};

export function endAsAmbiguous<Values>(row: ImportRow<Values>, { same }: PatientMatch): void {
	row.end(
		'conflict',
		`${same.length} registered patients have these details. Add one that tells them apart, such as the NHS number.`,
	);
}

function notFound({ similar: [nearest] }: PatientMatch): string {
	const start = 'No registered patient has these details.';
	if (!nearest) return `${start} Check them, or register the patient first.`;
	return `${start} ${registeredPatient(nearest.patient)} has ${DOUBTS[nearest.doubt]}. Correct or complete the row or that record.`;
}

/**
 * The one registered patient who is the same as each row's. A row that has none, or fewer than
 * `identifiers` details to agree on, is ended.
 */
export async function identifyPatients<Values extends KnownPatientCells>(
	api: ApiClient,
	rows: Array<ImportRow<Values>>,
	{ identifiers }: { identifiers: 1 | 2 },
): Promise<Map<ImportRow<Values>, Patient>> {
	const { isProof, advice } = NEEDS[identifiers];
	const sought = rows
		.filter((row) => row.canRead(...NAMES, 'dateOfBirth', ...NUMBERS))
		.flatMap((row) => {
			const details = detailsOf(row.values);
			if (isProof(detailsGiven(details))) return { row, details };
			row.end('rejected', `The row does not say enough about whose it is. ${advice}`);
			return [];
		});

	const finder = new PatientFinder(api);
	const searchCount = countSearches(sought.map(({ details }) => details));
	const found = new Map<ImportRow<Values>, Patient>();
	for (const { row, details } of sought) {
		// Where the sheet has a column for more, a name alone may be that of a namesake.
		const hasMore = BESIDES_NAME.some((detail) => row.entry.fields.includes(detail));
		const isEnough = (agrees: Detail[]): boolean =>
			isProof(agrees) && (!hasMore || moreThanName(agrees));
		const match = await finder.match(details, searchCount, isEnough);
		const [only, another] = match.same;
		if (!only) row.end('rejected', notFound(match));
		else if (another) endAsAmbiguous(row, match);
		else {
			row.ids.patient_id = only.patient.id;
			found.set(row, only.patient);
		}
	}
	return found;
}
