import { parseDateOfBirth } from '../values/birthDates';
import { parseNhsNumber } from '../values/ids';
import { InvalidValue } from '../values/invalidValue';
import { parseEmail, parseLine } from '../values/text';
import type { Columns } from './layout';
import { personal } from './layout';

/** What any kind of sheet may say about whose row it is. */
export interface PatientCells {
	fullName: string;
	firstName: string;
	lastName: string;
	dateOfBirth: string;
	nhsNumber: string;
	email: string;
}

function parseName(text: string): string {
	if (text.includes('?')) {
		throw new InvalidValue(
			'has a question mark, which may stand for a letter that was lost',
			'Type the name again, and save the file as xlsx or CSV UTF-8.',
		);
	}
	return parseLine(text).replace(/\s+/g, ' ');
}

export const patientColumns: Columns<PatientCells> = personal<PatientCells>({
	fullName: {
		label: 'Full Name',
		headings: ['Name', 'Patient', 'Client'],
		parse: parseName,
	},
	firstName: {
		label: 'First Name',
		headings: [
			'First Names',
			'First',
			'Forename',
			'Forenames',
			'Given Name',
			'Given Names',
			'Christian Name',
			'FName',
		],
		parse: parseName,
	},
	lastName: {
		label: 'Last Name',
		headings: ['Last', 'Surname', 'Family Name', 'LName'],
		parse: parseName,
	},
	dateOfBirth: {
		label: 'Date of Birth',
		headings: ['DOB', 'Birth Date', 'Birthday', 'Born'],
		parse: parseDateOfBirth,
		holds: 'dates',
	},
	nhsNumber: { label: 'NHS Number', headings: ['NHS', 'NHS ID'], parse: parseNhsNumber },
	email: { label: 'Email', headings: ['Email Address', 'Contact Email'], parse: parseEmail },
});

/** A registered patient also has the practice's own number. */
export interface KnownPatientCells extends PatientCells {
	patientNumber: string;
}

export const knownPatientColumns: Columns<KnownPatientCells> = {
	...patientColumns,
	patientNumber: { label: 'Patient Number', headings: ['Patient Ref'], parse: parseLine },
};
