import type { ApiClient } from '../../api/client';
import type { Comparison, Detail, PatientDetails } from '../../lookup/patientDetails';
import { matchPatients } from '../../lookup/patientMatcher';
import type { Patient } from '../../model/records/people';
import type { KnownPatientCells } from '../../sheets/patientColumns';
import type { ImportRow } from './row';

const LABELS: Record<Detail, string> = {
	fullName: 'name',
	firstName: 'first name',
	lastName: 'last name',
	dateOfBirth: 'date of birth',
	email: 'email',
	phoneNumber: 'phone number',
	nhsNumber: 'NHS number',
	patientNumber: 'patient number',
};

const IDENTIFIERS = [
	'fullName',
	'firstName',
	'lastName',
	'dateOfBirth',
	'nhsNumber',
	'patientNumber',
] as const;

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

/** An email changes, so it counts only where the row has nothing better. */
function detailsOf(values: Partial<KnownPatientCells>): PatientDetails {
	const { dateOfBirth, nhsNumber, patientNumber, email } = values;
	const lasting = { dateOfBirth, nhsNumber, patientNumber };
	return { ...namesOf(values), ...(Object.values(lasting).some(Boolean) ? lasting : { email }) };
}

function countIdentifiers({ fullName, firstName, lastName, ...others }: PatientDetails): number {
	return [fullName ?? (firstName && lastName), ...Object.values(others)].filter(Boolean).length;
}

function inWords(details: Detail[]): string {
	return details.map((detail) => LABELS[detail]).join(' and ');
}

function notFound([nearest]: Comparison[]): string {
	const start = 'No registered patient has these details.';
	if (!nearest) return `${start} Check them, or register the patient first.`;
	const { agrees, differs, lacks } = nearest;
	const difference =
		differs.length > 0 ? `another ${inWords(differs)}` : `no ${inWords(lacks)} on record`;
	return `${start} One has the same ${inWords(agrees)}, but ${difference}.`;
}

/**
 * The one registered patient with whom all that a row says agrees. A row that has none, or fewer
 * than `identifiers` details to agree on, is ended.
 */
export async function identifyPatients<Values extends KnownPatientCells>(
	api: ApiClient,
	rows: Array<ImportRow<Values>>,
	{ identifiers }: { identifiers: 1 | 2 },
): Promise<Map<ImportRow<Values>, Patient>> {
	const sought = rows
		.filter((row) => row.canRead(...IDENTIFIERS))
		.filter((row) => {
			const details = detailsOf(row.values);
			// A family shares an email, and a surname or a date of birth alone is many people's.
			const isParticular =
				details.fullName ??
				(details.firstName && details.lastName) ??
				details.nhsNumber ??
				details.patientNumber;
			if (isParticular && countIdentifiers(details) >= identifiers) return true;
			const howMany =
				identifiers === 2
					? 'two of the whole name, date of birth, NHS number and'
					: 'the whole name, NHS number or';
			row.end(
				'rejected',
				`The row does not say enough about whose it is. Give ${howMany} patient number.`,
			);
			return false;
		});
	const matches = await matchPatients(
		api,
		sought.map(({ values }) => detailsOf(values)),
	);

	const found = new Map<ImportRow<Values>, Patient>();
	sought.forEach((row, at) => {
		const { patients = [], nearMatches = [] } = matches[at] ?? {};
		const [patient, another] = patients;
		if (!patient) row.end('rejected', notFound(nearMatches));
		else if (another) {
			row.end(
				'conflict',
				`${patients.length} registered patients have these details. Add one that tells them apart, such as the NHS number.`,
			);
		} else {
			row.ids.patient_id = patient.id;
			found.set(row, patient);
		}
	});
	return found;
}
